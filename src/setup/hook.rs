//! The hooks: `context` when a session starts or is compacted, and `hook` around tools and at the end of a turn.

use serde_json::{Value, json};

use super::config::{Config, Json};
use super::hook_line::{Line, Syntax};
use super::host::Target;
use super::plan::File;
use super::{Fault, Host, Mended, Scope};
use crate::model::Result;
use crate::platform::user::SHELL_IS_POWERSHELL;

const START_PROFILE: &str = "session-start";

/// One hook that a host should have.
#[derive(Clone, Copy)]
struct Wanted {
    event: &'static str,
    /// The profile of `context`. With `None` it runs `hook`.
    profile: Option<&'static str>,
    /// The tools, or the causes of a session's start, for which it runs. Empty for all.
    matcher: &'static str,
}

impl Wanted {
    fn name(self) -> &'static str {
        self.profile.unwrap_or(self.event)
    }

    /// Only at the start of a session may the shell say that Fieldbook is missing.
    fn is_quiet(self) -> bool {
        self.profile != Some(START_PROFILE)
    }
}

/// The editors give no context after a compaction, and Cursor none to a subagent at its start.
fn wanted(host: Host) -> Vec<Wanted> {
    let context = |event, profile, matcher| Wanted { event, profile: Some(profile), matcher };
    let hook = |event, matcher| Wanted { event, profile: None, matcher };
    let (before, after) = match host {
        Host::Claude => (
            "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__fieldbook__.*",
            "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
        ),
        Host::Codex => ("Bash|apply_patch", "Bash|apply_patch"),
        Host::VsCode => ("", ""),
        Host::Cursor => {
            let hooks = ["preToolUse", "postToolUse", "preCompact", "stop"].map(|event| hook(event, ""));
            return [&[context("sessionStart", START_PROFILE, "")], &hooks[..]].concat();
        }
    };
    let mut all = vec![context("SessionStart", START_PROFILE, "startup|resume|clear")];
    all.extend((host != Host::VsCode).then(|| context("SessionStart", "compact", "compact")));
    all.extend([hook("PreToolUse", before), hook("PostToolUse", after)]);
    all.extend(["PreCompact", "Stop", "SubagentStart", "SubagentStop"].map(|event| hook(event, "")));
    all
}

/// A hook in the file that runs our `context` or `hook`.
struct Found {
    /// Where its item lies, below the event's list.
    path: Vec<String>,
    /// Where the object with its command lies, from the same list.
    holder: Vec<String>,
    command: String,
    line: Line,
}

impl Found {
    fn profile(&self, wanted: Wanted) -> Option<&str> {
        wanted.profile.map(|_| self.line.option("--profile").unwrap_or(START_PROFILE))
    }

    /// Whether it runs in the project, and prints what the host reads.
    fn is_heard(&self, target: &Target, wanted: Wanted) -> bool {
        let is_json = self.line.option("--format") == Some("json");
        wanted.profile.is_none()
            || (self.line.enters_project || !must_enter_project(target))
                && match target.host {
                    Host::Claude | Host::Codex => true,
                    Host::VsCode => is_json,
                    Host::Cursor => is_json && self.line.option("--event") == Some(wanted.event),
                }
    }

    /// The shared syntax fails nowhere, so it stays in a project once a teammate on Windows has written it.
    fn never_fails(&self, target: &Target, wanted: Wanted) -> bool {
        let is_in = |syntax| self.command == self.line.write(syntax, wanted.is_quiet());
        is_in(syntax(target)) || target.scope == Scope::Project && is_in(Syntax::Shared)
    }
}

/// `hook` need not, since the event says where the project is. On Windows `context` relies on that too.
fn must_enter_project(target: &Target) -> bool {
    (target.host, target.scope) == (Host::Cursor, Scope::User) && !SHELL_IS_POWERSHELL
}

/// On Windows, Claude Code has Git Bash, and Cursor itself puts `&` before a command.
fn syntax(target: &Target) -> Syntax {
    match (target.host, target.scope) {
        (Host::Cursor, _) if !SHELL_IS_POWERSHELL => Syntax::Group,
        (Host::Codex | Host::VsCode, Scope::User) if SHELL_IS_POWERSHELL => Syntax::PowerShell,
        _ => Syntax::Shared,
    }
}

fn item(target: &Target, wanted: Wanted) -> Value {
    let Wanted { event, profile, matcher } = wanted;
    let arguments = match (profile, target.host) {
        (None, host) => format!("hook {}", host.as_str()),
        (Some(profile), Host::Cursor) => format!("context --profile {profile} --format json --event {event}"),
        (Some(profile), _) => format!("context --profile {profile} --format json"),
    };
    let enters_project = profile.is_some() && must_enter_project(target);
    let line = Line { enters_project, program: target.program(), arguments };
    let command = line.write(syntax(target), wanted.is_quiet());
    match target.host {
        Host::Claude | Host::Codex if matcher.is_empty() => {
            json!({"hooks": [{"type": "command", "command": command}]})
        }
        Host::Claude | Host::Codex => {
            json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
        }
        Host::VsCode => json!({"type": "command", "command": command}),
        Host::Cursor => json!({"command": command}),
    }
}

/// Our hooks under the event of `wanted`, whatever their profile.
fn find(target: &Target, config: &Json, wanted: Wanted) -> Vec<Found> {
    let items = config.value()["hooks"][wanted.event].take();
    let mut found = Vec::new();
    for (index, item) in items.as_array().into_iter().flatten().enumerate() {
        let group = item["hooks"].as_array().map_or(std::slice::from_ref(item), Vec::as_slice);
        for (place, hook) in group.iter().enumerate() {
            let Some(command) = hook["command"].as_str() else { continue };
            let line = Line::read(command, if wanted.profile.is_some() { "context" } else { "hook" });
            let Some(line) = line.filter(|line| target.machine.is_our_program(&line.program)) else {
                continue;
            };
            let mut holder = vec![index.to_string()];
            if item["hooks"].is_array() {
                holder.extend(["hooks".to_owned(), place.to_string()]);
            }
            let path = if group.len() > 1 { holder.clone() } else { vec![index.to_string()] };
            found.push(Found { path, holder, command: command.to_owned(), line });
        }
    }
    found
}

/// Removes the chosen hooks one at a time, because each removal moves the others.
fn remove(target: &Target, config: &mut Json, wanted: Wanted, chosen: impl Fn(&Found) -> bool) {
    for _ in find(target, config, wanted) {
        let Some(hook) = find(target, config, wanted).into_iter().rfind(&chosen) else { return };
        let below = hook.path.iter().map(String::as_str);
        config.remove(&["hooks", wanted.event].into_iter().chain(below).collect::<Vec<_>>());
    }
}

pub fn mend(target: &Target, file: &File) -> Result<Mended> {
    let unreadable = |defect| file.unreadable(defect);
    let mut config = Json::parse(file.text()).map_err(unreadable)?;
    // The names of the hooks that have each fault, so that an earlier set-up is one problem and not six.
    let mut faults: Vec<(Fault, String, Vec<&str>)> = Vec::new();
    for wanted in wanted(target.host) {
        let is_it = |hook: &Found| hook.profile(wanted) == wanted.profile;
        let found: Vec<Found> = find(target, &config, wanted).into_iter().filter(is_it).collect();
        // A hook that works is rewritten where it is, so that its options and its other keys stay.
        let mut kept = None;
        let (fault, what) = match found.as_slice() {
            [] => (Fault::Missing, "has no hook".to_owned()),
            [hook] => match target.objection(&hook.line.program) {
                Some(why) => (Fault::Stale, format!("has a hook that {why},")),
                None if !hook.is_heard(target, wanted) => {
                    (Fault::Stale, "has a hook whose output the host does not read".to_owned())
                }
                None if hook.never_fails(target, wanted) => continue,
                None => {
                    kept = Some(hook);
                    (Fault::Stale, "has a hook that fails in some shells or without Fieldbook,".to_owned())
                }
            },
            several => (Fault::Duplicate, format!("has {} hooks", several.len())),
        };
        match faults
            .iter_mut()
            .find(|(_, known, _)| *known == what && (wanted.profile.is_none() || kept.is_some()))
        {
            Some((.., names)) => names.push(wanted.name()),
            None => faults.push((fault, what, vec![wanted.name()])),
        }
        if let Some(Found { holder, line, .. }) = kept {
            let path: Vec<&str> =
                ["hooks", wanted.event].into_iter().chain(holder.iter().map(String::as_str)).collect();
            config.replace(&path, "command", &json!(line.write(syntax(target), wanted.is_quiet())));
            continue;
        }
        remove(target, &mut config, wanted, is_it);
        if target.host == Host::Cursor && config.value()["version"].is_null() {
            config.set(&["version"], &json!(1)).map_err(unreadable)?;
        }
        config.push(&["hooks", wanted.event], &item(target, wanted)).map_err(unreadable)?;
    }
    let describe = |(fault, what, names): (Fault, String, Vec<&str>)| {
        (fault, format!("{what} for {}", names.join(", ")))
    };
    Ok(Mended { text: config.text(), faults: faults.into_iter().map(describe).collect() })
}

pub fn strip(target: &Target, file: &File) -> Result<String> {
    let mut config = Json::parse(file.text()).map_err(|defect| file.unreadable(defect))?;
    let all = wanted(target.host);
    if all.iter().all(|wanted| find(target, &config, *wanted).is_empty()) {
        return Ok(file.text().to_owned());
    }
    all.into_iter().rev().for_each(|wanted| remove(target, &mut config, wanted, |_| true));
    if target.host == Host::Cursor && config.value() == json!({"version": 1}) {
        config.remove(&["version"]);
    }
    Ok(config.text())
}
