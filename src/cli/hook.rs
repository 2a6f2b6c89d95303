//! `fieldbook hook`, and `context` where a host runs it as a hook.

use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use clap::{Arg, ArgMatches};
use serde_json::{Map, Value, json};

use super::extras::Extra;
use super::output;
use crate::commands::{Fieldbook, Group, Options, Reply};
use crate::format::hook::{Dialect, HookEvent};
use crate::git;
use crate::model::{Code, Error, Result};

/// The agent waits for a hook, so one that takes longer gives up.
const DEADLINE: Duration = Duration::from_secs(5);

/// A host writes its event at once. Any other caller of `context` may leave stdin open and unused.
const EVENT_TIMEOUT: Duration = Duration::from_millis(200);

pub const HOOK: Extra = Extra {
    verb: "hook",
    group: Group::SetUp,
    summary: "Answer one event of an agent's host, read from stdin. `install` has the host run this.",
    example: r#"echo '{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "src/cache.rs"}}' | fieldbook hook"#,
    flags,
    run,
};

fn flags(command: clap::Command) -> clap::Command {
    let hosts = ["claude", "codex", "vscode", "cursor"];
    command.arg(Arg::new("host").value_parser(hosts).help("The host whose form of reply is wanted"))
}

/// Whatever goes wrong is a note on stderr, because hosts take a hook's failure for a verdict on the tool.
fn run(matches: &ArgMatches, options: Options) -> Result<ExitCode> {
    if io::stdin().is_terminal() {
        let hint = format!("For example: {}", HOOK.example);
        return Err(Error::new(
            Code::Usage,
            "`hook` reads a host's event from stdin, and there is none",
            hint,
        ));
    }
    let dialect = match matches.get_one::<String>("host").map(String::as_str) {
        Some("vscode") => Dialect::VsCode,
        Some("cursor") => Dialect::Cursor,
        _ => Dialect::Claude,
    };
    // The work stays on the main thread: glibc grows another thread's heap with a system call for each page.
    let _ = std::thread::Builder::new().spawn(give_up_at_deadline);
    match catch_unwind(AssertUnwindSafe(|| answer(dialect, options))) {
        Ok(Ok(Some(reply))) => drop(output::print(&reply.to_string())),
        Ok(Err(error)) => output::diagnostic("note", &format!("{error}. {}", error.hint())),
        // A panic has printed its own message.
        Ok(Ok(None)) | Err(_) => {}
    }
    Ok(ExitCode::SUCCESS)
}

fn give_up_at_deadline() {
    std::thread::sleep(DEADLINE);
    // A reply that is being printed is not cut short.
    let _stdout = io::stdout().lock();
    git::stop_all();
    output::diagnostic("note", "The hook did not finish in time. `fieldbook doctor` checks the base.");
    std::process::exit(0)
}

fn answer(dialect: Dialect, mut options: Options) -> Result<Option<Value>> {
    let mut event = HookEvent::read(io::stdin().lock())
        .ok_or_else(|| Error::invalid("stdin holds no event of a host", "Give one JSON object."))?;
    event.installed_for = dialect;
    options.directory = event.directory().unwrap_or(options.directory);
    options.is_hook = true;
    Fieldbook::bound(options, false, None)?.answer_hook(&event)
}

/// The event that the host gives to its start-up hook, if this call is one.
pub fn start_up_event(tool: &str, arguments: &Map<String, Value>) -> Option<HookEvent> {
    let is_hook = tool == "kb_context" && arguments.get("format").is_some_and(|format| format == "json");
    (is_hook && !io::stdin().is_terminal())
        .then(|| within(EVENT_TIMEOUT, || HookEvent::read(io::stdin().lock())))??
}

/// The start-up block, unless it would be a repeat. The editors run Claude Code's hooks beside their own, and
/// VS Code ignores their matchers.
pub fn start_up_block(
    event: &HookEvent,
    mut arguments: Map<String, Value>,
    mut options: Options,
) -> Result<Option<Reply>> {
    let is_for_compaction = arguments.get("profile").is_some_and(|profile| profile == "compact");
    if event.dialect() != Dialect::Claude && is_for_compaction && !event.follows_compaction() {
        return Ok(None);
    }
    if event.dialect() == Dialect::Cursor {
        arguments.insert("event".into(), "sessionStart".into());
        options.directory = event.directory().unwrap_or(options.directory);
    }
    // The installed command has no flag for this, as a teammate's earlier release would refuse it.
    arguments.insert("ranked".into(), true.into());
    let fieldbook = Fieldbook::bound(options, false, None)?;
    let reply = fieldbook.call("kb_context", arguments.into())?;
    Ok(fieldbook.is_start_up_block_new(event, reply.text().unwrap_or_default()).then_some(reply))
}

/// Has the host show the user why there is no start-up block. The installed command drops the exit status.
pub fn tell_user(error: &Error) {
    let message = format!("Fieldbook gave no start-up block: {error}. {}", error.hint());
    drop(output::print(&json!({"systemMessage": message}).to_string()));
}

/// `None` if `work` takes longer, or panics.
fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (done, outcome) = mpsc::channel();
    // As much stack as the main thread has, so that the same input is safe on both.
    std::thread::Builder::new().stack_size(8 << 20).spawn(move || drop(done.send(work()))).ok()?;
    outcome.recv_timeout(limit).ok()
}
