//! The commands that belong to a terminal alone, and so are not in the command table.

use std::process::ExitCode;

use clap::ArgMatches;

use crate::commands::{Group, Options};
use crate::model::Result;

pub struct Extra {
    pub verb: &'static str,
    pub group: Group,
    pub summary: &'static str,
    pub example: &'static str,
    pub flags: fn(clap::Command) -> clap::Command,
    pub run: fn(&ArgMatches, Options) -> Result<ExitCode>,
}

pub const ALL: &[Extra] =
    &[super::view::VIEW, super::serve::MCP, super::hook::HOOK, super::completions::COMPLETIONS];
