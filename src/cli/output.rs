//! Results to stdout, diagnostics to stderr.

use std::io::{self, Write};
use std::path::Path;

use super::environment;
use crate::commands::{Form, Reply, Spec};
use crate::format::escape;
use crate::model::{Error, IoContext, Result};
use crate::platform::stdio::Stream;
use crate::render::terminal::{self, Screen};

/// Lines longer than this are hard to read, however wide the window.
const WIDEST: usize = 120;

/// `None` unless the stream is a terminal.
fn screen(stream: Stream) -> Option<Screen> {
    let width = stream.terminal_width()?.min(WIDEST);
    Some(Screen { width, colour: environment::allows_colour() })
}

pub fn reply(spec: &Spec, reply: &Reply, wants_json: bool) -> Result<()> {
    let for_person = screen(Stream::Stdout).filter(|_| !wants_json && spec.form != Form::Document);
    let json = reply.json().filter(|_| wants_json || reply.text().is_none());
    let text = match (for_person, json, reply.text().unwrap_or_default()) {
        (Some(screen), ..) => reply.for_terminal(screen),
        (None, Some(json), _) => escape::json_for_terminal(&format!("{json:#}\n")),
        (None, None, text) if screen(Stream::Stdout).is_some() => escape::terminal(text).into_owned(),
        (None, None, text) => text.to_owned(),
    };
    print(&text)?;
    reply.notes().iter().for_each(|note| diagnostic("note", note));
    Ok(())
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    match write!(stdout, "{text}{line_end}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("write to", Path::new("stdout")),
    }
}

pub fn error(error: &Error, as_json: bool) {
    if as_json {
        let _ = writeln!(io::stderr(), "{}", error.to_json());
    } else {
        diagnostic(&format!("error[{}]", error.code().as_str()), error.message());
        diagnostic("hint", error.hint());
    }
}

pub fn diagnostic(label: &str, text: &str) {
    let _ = match screen(Stream::Stderr) {
        Some(screen) => write!(io::stderr(), "{}", terminal::diagnostic(label, text, screen)),
        None => writeln!(io::stderr(), "{label}: {}", escape::terminal(text)),
    };
}
