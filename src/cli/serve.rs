//! `fieldbook mcp`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::environment;
use super::extras::Extra;
use crate::commands::{Group, Options};
use crate::mcp::{self, ToolSet};
use crate::model::Result;

pub const MCP: Extra = Extra {
    verb: "mcp",
    group: Group::SetUp,
    summary: "Serve the tools to an agent, over MCP on stdio.",
    example: "fieldbook mcp --tools compact",
    flags,
    run,
};

fn flags(command: clap::Command) -> clap::Command {
    let path = |name: &'static str| {
        Arg::new(name).long(name).value_name("PATH").value_parser(value_parser!(PathBuf))
    };
    command.args_override_self(true).args([
        path("workspace").help("The project to serve, if not the one around the working directory"),
        Arg::new("tools")
            .long("tools")
            .value_name("SET")
            .value_parser(["all", "compact", "core", "records", "survey"])
            .help("List the everyday tools and a way to all others (compact), only the everyday ones (core), or those of the records or of the survey"),
        path("allow-bundle")
            .action(ArgAction::Append)
            .help("Let calls name this base, although it is outside the project"),
    ])
}

fn run(matches: &ArgMatches, mut options: Options) -> Result<ExitCode> {
    let allowed = matches.get_many::<PathBuf>("allow-bundle").into_iter().flatten();
    options.allowed_bundles = allowed.map(|path| options.directory.join(path)).collect();
    options.bundle = options.bundle.map(|path| options.directory.join(path));
    let tools = match matches.get_one::<String>("tools").map(String::as_str) {
        Some("compact") => ToolSet::Compact,
        Some("core") => ToolSet::Core,
        Some("records") => ToolSet::Records,
        Some("survey") => ToolSet::Survey,
        _ => ToolSet::All,
    };
    // A host that does not know a variable passes it on unexpanded.
    let is_usable = |path: &PathBuf| !path.as_os_str().is_empty() && !path.to_string_lossy().contains("${");
    let flag = matches.get_one::<PathBuf>("workspace").cloned();
    let named = flag.into_iter().chain(environment::named_workspace()).find(is_usable);
    mcp::serve(mcp::Launch {
        options,
        is_workspace_fixed: named.is_some(),
        workspace: named.or_else(|| environment::host_workspaces().find(is_usable)),
        tools,
        has_named_actor: environment::actor().is_some(),
    })?;
    Ok(ExitCode::SUCCESS)
}
