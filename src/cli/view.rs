//! `fieldbook view`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, value_parser};
use serde_json::{Value, json};

use super::extras::Extra;
use super::output;
use crate::commands::{Context, Fieldbook, Group, Options};
use crate::knowledge::Knowledge;
use crate::model::Result;
use crate::view::{self, Server};

pub const VIEW: Extra = Extra {
    verb: "view",
    group: Group::Ask,
    summary: "Show the base as a site: served on this machine, or written as static files.",
    example: "fieldbook view\nfieldbook view --out site",
    flags,
    run,
};

fn flags(command: clap::Command) -> clap::Command {
    command.args([
        Arg::new("out")
            .long("out")
            .value_name("DIR")
            .value_parser(value_parser!(PathBuf))
            .help("Write the site into this folder, which is new, empty or an earlier site"),
        Arg::new("port")
            .long("port")
            .value_name("N")
            .value_parser(value_parser!(u16))
            .conflicts_with("out")
            .help("The port to serve on; 0 takes any free one"),
    ])
}

fn run(matches: &ArgMatches, options: Options) -> Result<ExitCode> {
    let out = matches.get_one::<PathBuf>("out").map(|dir| options.directory.join(dir));
    let fieldbook = super::open(options, out.is_none())?;
    if let Some(dir) = out {
        let (index, pages) = in_one_call(&fieldbook, |cx| view::export(&*cx.base()?, &dir))?;
        let index = index.display().to_string();
        announce(
            &format!("Wrote {pages} pages. Open {index}"),
            json!({"ok": true, "index": index, "pages": pages}),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    // A base that cannot be opened is an error now, not on the first page.
    let (opened, notes) = fieldbook.with_context(|cx| cx.base().map(drop));
    opened?;
    let server = Server::bind(matches.get_one::<u16>("port").copied())?;
    announce(
        &format!("Serving {} (Ctrl-C stops it)", server.url()),
        json!({"ok": true, "url": server.url()}),
    )?;
    show(&notes);
    server.run(|page| {
        in_one_call(&fieldbook, |cx| page(Knowledge::with_pinned(&*cx.base()?, &cx.pinned_bases()?)))
    });
    Ok(ExitCode::SUCCESS)
}

/// Runs `read` on the base as it is now, and shows the notes.
fn in_one_call<T>(fieldbook: &Fieldbook, read: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    let (outcome, notes) = fieldbook.with_context(read);
    show(&notes);
    outcome
}

fn show(notes: &[String]) {
    notes.iter().for_each(|note| output::diagnostic("note", note));
}

/// One line, so that a program that starts the server can read it and go on.
fn announce(for_people: &str, for_programs: Value) -> Result<()> {
    output::print(&if io::stdout().is_terminal() { for_people.to_owned() } else { for_programs.to_string() })
}
