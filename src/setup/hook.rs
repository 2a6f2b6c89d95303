//! The hooks that put `context` before the agent when a session starts and after it is compacted.

use serde_json::{Value, json};

use super::config::{Config, Json};
use super::host::Target;
use super::plan::File;
use super::{Fault, Host, Mended, Scope};
use crate::model::Result;

/// Cursor runs a user's hooks in `~/.cursor`.
const ENTER_PROJECT: &str = "cd \"$CURSOR_PROJECT_DIR\" && ";

/// Each profile of `context`, with the causes of a session's start that it serves.
const PROFILES: [(&str, &str); 2] = [("session-start", "startup|resume|clear"), ("compact", "compact")];

/// A hook in the file that runs our `context`.
struct Found {
    /// Where its item lies, below the event's list.
    path: Vec<String>,
    program: String,
    profile: String,
    /// Whether it runs in the project, and prints what the host reads.
    is_heard: bool,
}

fn event(host: Host) -> &'static str {
    if host == Host::Cursor { "sessionStart" } else { "SessionStart" }
}

/// The editors do not tell a hook about compaction.
fn profiles(host: Host) -> &'static [(&'static str, &'static str)] {
    if matches!(host, Host::Claude | Host::Codex) { &PROFILES } else { &PROFILES[..1] }
}

fn prefix(target: &Target) -> &'static str {
    if (target.host, target.scope) == (Host::Cursor, Scope::User) { ENTER_PROJECT } else { "" }
}

fn item(target: &Target, profile: &str, matcher: &str) -> Value {
    let program = quote(&target.program());
    let command = format!("{}{program} context --profile {profile} --format json", prefix(target));
    match target.host {
        Host::Claude | Host::Codex => {
            json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
        }
        Host::VsCode => json!({"type": "command", "command": command}),
        Host::Cursor => json!({"command": format!("{command} --event {}", event(Host::Cursor))}),
    }
}

fn quote(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Our hook, if `command` is one. A command that goes on to do anything else is the user's own.
fn read(target: &Target, path: Vec<String>, command: &str) -> Option<Found> {
    let (program, options) =
        command.strip_prefix(ENTER_PROJECT).unwrap_or(command).rsplit_once(" context")?;
    let program = match program.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => quoted.replace(r"'\''", "'"),
        None if program.contains(' ') => return None,
        None => program.to_owned(),
    };
    let words: Vec<&str> = options.split([' ', '=']).collect();
    let option = |flag: &str| words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
    let is_heard = command.starts_with(prefix(target))
        && match target.host {
            Host::Claude | Host::Codex => true,
            Host::VsCode => option("--format") == Some("json"),
            Host::Cursor => {
                option("--format") == Some("json") && option("--event") == Some(event(Host::Cursor))
            }
        };
    let profile = option("--profile").unwrap_or(PROFILES[0].0).to_owned();
    let is_ours = target.machine.is_our_program(&program) && !options.contains([';', '|', '&', '>']);
    is_ours.then_some(Found { path, program, profile, is_heard })
}

fn find(target: &Target, config: &Json) -> Vec<Found> {
    let items = config.value()["hooks"][event(target.host)].take();
    let mut found = Vec::new();
    for (index, item) in items.as_array().into_iter().flatten().enumerate() {
        let group = item["hooks"].as_array().map_or(std::slice::from_ref(item), Vec::as_slice);
        for (place, hook) in group.iter().enumerate() {
            let mut path = vec![index.to_string()];
            if group.len() > 1 {
                path.extend(["hooks".to_owned(), place.to_string()]);
            }
            found.extend(hook["command"].as_str().and_then(|command| read(target, path, command)));
        }
    }
    found
}

/// Removes the chosen hooks one at a time, because each removal moves the others.
fn remove(target: &Target, config: &mut Json, chosen: impl Fn(&Found) -> bool) {
    for _ in find(target, config) {
        let Some(hook) = find(target, config).into_iter().rfind(&chosen) else { return };
        let below = hook.path.iter().map(String::as_str);
        config.remove(&["hooks", event(target.host)].into_iter().chain(below).collect::<Vec<_>>());
    }
}

pub fn mend(target: &Target, file: &File) -> Result<Mended> {
    let unreadable = |defect| file.unreadable(defect);
    let mut config = Json::parse(file.text()).map_err(unreadable)?;
    let mut faults = Vec::new();
    for (profile, matcher) in profiles(target.host) {
        let found: Vec<Found> =
            find(target, &config).into_iter().filter(|hook| hook.profile == *profile).collect();
        faults.push(match found.as_slice() {
            [] => (Fault::Missing, format!("has no {profile} hook")),
            [hook] => match target.objection(&hook.program) {
                Some(why) => (Fault::Stale, format!("has a {profile} hook that {why}")),
                None if hook.is_heard => continue,
                None => (Fault::Stale, format!("has a {profile} hook whose output the host does not read")),
            },
            several => (Fault::Duplicate, format!("has {} {profile} hooks", several.len())),
        });
        remove(target, &mut config, |hook| hook.profile == *profile);
        if target.host == Host::Cursor && config.value()["version"].is_null() {
            config.set(&["version"], &json!(1)).map_err(unreadable)?;
        }
        config.push(&["hooks", event(target.host)], &item(target, profile, matcher)).map_err(unreadable)?;
    }
    Ok(Mended { text: config.text(), faults })
}

pub fn strip(target: &Target, file: &File) -> Result<String> {
    let mut config = Json::parse(file.text()).map_err(|defect| file.unreadable(defect))?;
    if find(target, &config).is_empty() {
        return Ok(file.text().to_owned());
    }
    remove(target, &mut config, |_| true);
    if target.host == Host::Cursor && config.value() == json!({"version": 1}) {
        config.remove(&["version"]);
    }
    Ok(config.text())
}
