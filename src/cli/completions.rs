//! `fieldbook completions`.

use std::process::ExitCode;

use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;

use super::extras::Extra;
use super::{flags, output};
use crate::commands::{Group, Options};
use crate::model::Result;

pub const COMPLETIONS: Extra = Extra {
    verb: "completions",
    group: Group::SetUp,
    summary: "Print the script that completes commands and flags in a shell.",
    example: "fieldbook completions bash > ~/.local/share/bash-completion/completions/fieldbook",
    flags: |command| command.arg(Arg::new("shell").required(true).value_parser(value_parser!(Shell))),
    run,
};

fn run(matches: &ArgMatches, _: Options) -> Result<ExitCode> {
    let shell = matches.get_one::<Shell>("shell").copied().unwrap_or(Shell::Bash);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut flags::parser(None), "fieldbook", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
}
