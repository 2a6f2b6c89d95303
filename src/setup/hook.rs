//! The hooks: `context` when a session starts or is compacted, and `hook` around tools and at the end of a turn.

use serde_json::{Value, json};

use super::config::{Config, Json};
use super::host::Target;
use super::plan::File;
use super::{Fault, Host, Mended, Scope};
use crate::model::Result;

/// Cursor runs a user's hooks in `~/.cursor`.
const ENTER_PROJECT: &str = "cd \"$CURSOR_PROJECT_DIR\" && ";

/// A teammate may have no Fieldbook, or one without `hook`. Its status of 2 would block the agent's tool.
const NEVER_FAIL: &str = " || exit 0";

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
}

/// The editors give no context after a compaction, and Cursor none to a subagent at its start.
fn wanted(host: Host) -> Vec<Wanted> {
    let context = |event, profile, matcher| Wanted { event, profile: Some(profile), matcher };
    let hook = |event, matcher| Wanted { event, profile: None, matcher };
    let (before, after) = match host {
        Host::Claude => (
            "Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__fieldbook__.*",
            "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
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
    program: String,
    profile: Option<String>,
    /// Whether it runs in the project, and prints what the host reads.
    is_heard: bool,
}

/// `hook` needs none, since the event says where the project is.
fn prefix(target: &Target) -> &'static str {
    if (target.host, target.scope) == (Host::Cursor, Scope::User) { ENTER_PROJECT } else { "" }
}

fn item(target: &Target, Wanted { event, profile, matcher }: Wanted) -> Value {
    let program = quote(&target.program());
    let command = match profile {
        Some(profile) => format!("{}{program} context --profile {profile} --format json", prefix(target)),
        None => format!("{program} hook {}{NEVER_FAIL}", target.host.as_str()),
    };
    match target.host {
        Host::Claude | Host::Codex if matcher.is_empty() => {
            json!({"hooks": [{"type": "command", "command": command}]})
        }
        Host::Claude | Host::Codex => {
            json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
        }
        Host::VsCode => json!({"type": "command", "command": command}),
        Host::Cursor if profile.is_some() => json!({"command": format!("{command} --event {event}")}),
        Host::Cursor => json!({"command": command}),
    }
}

fn quote(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Our hook, if `command` is one. A command that goes on to do anything else is the user's own.
fn read(target: &Target, wanted: Wanted, path: Vec<String>, command: &str) -> Option<Found> {
    let (program, options) = match wanted.profile {
        Some(_) => command.strip_prefix(ENTER_PROJECT).unwrap_or(command).rsplit_once(" context")?,
        None => command.strip_suffix(NEVER_FAIL).unwrap_or(command).rsplit_once(" hook")?,
    };
    let program = match program.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => quoted.replace(r"'\''", "'"),
        None if program.contains(' ') => return None,
        None => program.to_owned(),
    };
    let words: Vec<&str> = options.split([' ', '=']).collect();
    let option = |flag: &str| words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
    let is_heard = wanted.profile.is_none()
        || command.starts_with(prefix(target))
            && match target.host {
                Host::Claude | Host::Codex => true,
                Host::VsCode => option("--format") == Some("json"),
                Host::Cursor => option("--format") == Some("json") && option("--event") == Some(wanted.event),
            };
    let profile = wanted.profile.map(|_| option("--profile").unwrap_or(START_PROFILE).to_owned());
    let is_ours = target.machine.is_our_program(&program) && !options.contains([';', '|', '&', '>']);
    is_ours.then_some(Found { path, program, profile, is_heard })
}

/// Our hooks under the event of `wanted`, whatever their profile.
fn find(target: &Target, config: &Json, wanted: Wanted) -> Vec<Found> {
    let items = config.value()["hooks"][wanted.event].take();
    let mut found = Vec::new();
    for (index, item) in items.as_array().into_iter().flatten().enumerate() {
        let group = item["hooks"].as_array().map_or(std::slice::from_ref(item), Vec::as_slice);
        for (place, hook) in group.iter().enumerate() {
            let mut path = vec![index.to_string()];
            if group.len() > 1 {
                path.extend(["hooks".to_owned(), place.to_string()]);
            }
            found.extend(hook["command"].as_str().and_then(|command| read(target, wanted, path, command)));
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
        let is_it = |hook: &Found| hook.profile.as_deref() == wanted.profile;
        let found: Vec<Found> = find(target, &config, wanted).into_iter().filter(is_it).collect();
        let (fault, what) = match found.as_slice() {
            [] => (Fault::Missing, "has no hook".to_owned()),
            [hook] => match target.objection(&hook.program) {
                Some(why) => (Fault::Stale, format!("has a hook that {why},")),
                None if hook.is_heard => continue,
                None => (Fault::Stale, "has a hook whose output the host does not read".to_owned()),
            },
            several => (Fault::Duplicate, format!("has {} hooks", several.len())),
        };
        match faults.iter_mut().find(|(_, known, _)| *known == what && wanted.profile.is_none()) {
            Some((.., names)) => names.push(wanted.name()),
            None => faults.push((fault, what, vec![wanted.name()])),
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
