//! The command line. Its verbs and flags come from the command table; a few more belong to it alone.

mod completions;
mod environment;
mod extras;
mod flags;
mod help;
mod hook;
mod output;
mod progress;
mod serve;
mod stdin;
mod view;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgMatches;
use serde_json::Value;

use crate::commands::{self, Caller, Definition, Effect, Fieldbook, Form, Options};
use crate::model::{Code, Error, Result};

/// Runs the `fieldbook` command with the arguments and the environment of this process, which should end
/// when this returns.
pub fn run_command_line() -> ExitCode {
    environment::install_fault_points();
    let words = words(std::env::args_os().collect());
    let matches = match flags::parser(Some(&words)).try_get_matches_from(&words) {
        Ok(matches) => matches,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(u8::try_from(usage.exit_code()).unwrap_or(2));
        }
    };
    let (verb, matches) = flags::chosen(&matches);
    run(&verb, matches).unwrap_or_else(|error| {
        output::error(&error, matches.get_flag("json"));
        ExitCode::from(if error.code() == Code::Usage { 2 } else { 1 })
    })
}

/// Linked as `strauss-kb-mcp`, this program is that server.
fn words(mut words: Vec<OsString>) -> Vec<OsString> {
    if environment::program_name() == "strauss-kb-mcp" {
        words.splice(1..1, ["mcp", "--tools", "records"].map(OsString::from));
    }
    flags::join_values(words)
}

fn run(verb: &str, matches: &ArgMatches) -> Result<ExitCode> {
    let mut options = environment::options()?;
    options.bundle = matches.get_one::<PathBuf>("bundle").cloned();
    let definition = commands::table().find(|definition| definition.spec.verb == verb);
    if matches.get_flag("json") && definition.is_none_or(|definition| definition.spec.form != Form::Json) {
        let message = format!("`{verb}` has only one form of output, so `--json` does not apply");
        return Err(Error::new(Code::Usage, message, "Leave the flag out."));
    }
    match (definition, extras::ALL.iter().find(|extra| extra.verb == verb)) {
        (Some(definition), _) => call(definition, matches, options),
        (None, Some(extra)) => (extra.run)(matches, options),
        (None, None) => {
            Err(Error::new(Code::Usage, "no command was given", "`fieldbook --help` lists them."))
        }
    }
}

fn call(definition: &Definition, matches: &ArgMatches, mut options: Options) -> Result<ExitCode> {
    let mut arguments = flags::arguments(definition, matches);
    let has_read_stdin = stdin::complete(definition, &mut arguments)?;
    if !has_read_stdin && let Err(error) = commands::check_arguments(definition, arguments.clone().into()) {
        output::error(&error, matches.get_flag("json"));
        return Ok(ExitCode::from(if error.code() == Code::InvalidInput { 2 } else { 1 }));
    }
    if let Some(event) = hook::start_up_event(definition.spec.tool, &arguments) {
        let block = hook::start_up_block(&event, arguments, options).inspect_err(hook::tell_user)?;
        block.map_or(Ok(()), |block| output::reply(&definition.spec, &block, false))?;
        return Ok(ExitCode::SUCCESS);
    }
    let is_terminal = io::stdout().is_terminal();
    if is_terminal && definition.spec.effect == Effect::WritesEvents && environment::actor().is_none() {
        options.actor = environment::person(&options);
    }
    let caller = if is_terminal { Caller::person } else { Caller::program }(options.actor.clone());
    let reply = open(options, false)?.call_as(caller, definition.spec.tool, Value::Object(arguments))?;
    output::reply(&definition.spec, &reply, matches.get_flag("json"))?;
    Ok(ExitCode::from(u8::from(reply.has_failed())))
}

/// The project around the working directory, with a progress bar for long work.
fn open(options: Options, is_long_lived: bool) -> Result<Fieldbook> {
    Fieldbook::bound(options, is_long_lived, progress::bar())
}
