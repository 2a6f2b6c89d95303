//! The entry that tells a host how to start the MCP server. Options that a user added to it stay.

use std::path::Path;

use serde_json::{Value, json};

use super::config::{Config, Json, Toml};
use super::host::Target;
use super::plan::File;
use super::{Fault, Host, Machine, Mended, Scope};
use crate::model::Result;
use crate::platform::paths::is_full_path;

/// The entry's name, which hosts put before each tool's name.
const NAME: &str = "fieldbook";
/// The arguments of a new entry. An earlier one keeps its tool list, which permissions may name.
const NEW_ARGS: [&str; 3] = ["mcp", "--tools", "compact"];
const WORKSPACE_FLAG: &str = "--workspace";
const WORKSPACE_VARIABLE: &str = "FIELDBOOK_WORKSPACE";

/// An entry that starts our server.
struct ServerEntry<'a> {
    command: &'a str,
    /// The arguments other than the workspace.
    args: Vec<&'a str>,
    workspace: Option<&'a str>,
}

impl<'a> ServerEntry<'a> {
    fn read(machine: &Machine, entry: &'a Value) -> Option<Self> {
        let command = entry["command"].as_str().filter(|command| machine.is_our_program(command))?;
        let mut given = entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let (mut args, mut workspace) = (Vec::new(), None);
        while let Some(arg) = given.next() {
            match arg.split_once('=') {
                Some((WORKSPACE_FLAG, path)) => workspace = Some(path),
                _ if arg == WORKSPACE_FLAG => workspace = given.next(),
                _ => args.push(arg),
            }
        }
        Some(Self { command, args, workspace })
    }

    /// Whether this entry offers nothing beyond `main`. One with other options or another project is meant.
    fn repeats(&self, main: &[&str], project: &Path) -> bool {
        let is_here = |path: &str| path.starts_with("${") || project.join(path) == project;
        self.workspace.is_none_or(is_here)
            && (self.args == main || self.args == ["mcp"] || self.args == NEW_ARGS)
    }
}

fn parse(target: &Target, file: &File) -> Result<(Box<dyn Config>, &'static str)> {
    let json = || Json::parse(file.text()).map_err(|defect| file.unreadable(defect));
    Ok(match target.host {
        Host::Claude | Host::Cursor => (Box::new(json()?), "mcpServers"),
        Host::VsCode => (Box::new(json()?), "servers"),
        Host::Codex => {
            (Box::new(Toml::parse(file.text()).map_err(|defect| file.unreadable(defect))?), "mcp_servers")
        }
    })
}

/// `args` with the binding that this host needs. Claude Code and Codex start the server in the project. The
/// editors expand a variable in a project's file, and otherwise offer their folders as MCP roots.
fn bound<'a>(target: &Target, args: &[&'a str]) -> Vec<&'a str> {
    let binding: &[&str] = match (target.host, target.scope) {
        (Host::VsCode | Host::Cursor, Scope::Project) => &[WORKSPACE_FLAG, "${workspaceFolder}"],
        _ => &[],
    };
    [args, binding].concat()
}

/// Why the server may not be tied to `path`, if it may not.
fn misbinding(target: &Target, path: &str) -> Option<String> {
    let is_fixed = is_full_path(path) || path.starts_with('~');
    let expands = !path.contains("${workspaceFolder}") || matches!(target.host, Host::VsCode | Host::Cursor);
    let why = match target.scope {
        _ if !expands => "a variable that this host does not expand",
        Scope::User if is_fixed => "whichever project is open",
        Scope::Project if Path::new(path) == target.root => "a path of one machine",
        Scope::Project if is_fixed || path.starts_with("..") => "which is not this project",
        _ => return None,
    };
    Some(format!("is bound to {path}, {why}"))
}

pub fn mend(target: &Target, file: &File) -> Result<Mended> {
    let (mut config, servers) = parse(target, file)?;
    let all = config.value()[servers].take();
    let mut faults = Vec::new();
    let mut main = NEW_ARGS.to_vec();
    // A `null` removes its key.
    let mut edits: Vec<(Vec<&str>, Value)> = Vec::new();
    match all.get(NAME) {
        None => {
            let mut entry =
                json!({"type": "stdio", "command": target.program(), "args": bound(target, &main)});
            if let (Host::Codex, Some(entry)) = (target.host, entry.as_object_mut()) {
                entry.shift_remove("type");
            }
            faults.push((Fault::Missing, format!("has no `{NAME}` server")));
            edits.push((vec![NAME], entry));
        }
        Some(value) => {
            let entry = ServerEntry::read(target.machine, value).ok_or_else(|| {
                file.conflict(format!("has a server named `{NAME}` that runs something else"))
            })?;
            let mut fault = |fault, why: String, keys: &[&'static str], value| {
                faults.push((fault, format!("has a server that {why}")));
                edits.push(([&[NAME], keys].concat(), value));
            };
            if let Some(why) = target.objection(entry.command) {
                fault(Fault::Stale, why, &["command"], json!(target.program()));
            }
            if entry.args.contains(&"mcp") {
                main = entry.args;
            } else {
                fault(Fault::Stale, "does not run `mcp`".into(), &["args"], json!(bound(target, &main)));
            }
            let bindings = [
                (entry.workspace, &["args"][..], json!(bound(target, &main))),
                (value["env"][WORKSPACE_VARIABLE].as_str(), &["env", WORKSPACE_VARIABLE], Value::Null),
                (value["cwd"].as_str(), &["cwd"], Value::Null),
            ];
            for (path, keys, repair) in bindings {
                if let Some(why) = path.and_then(|path| misbinding(target, path)) {
                    fault(Fault::WronglyBound, why, keys, repair);
                }
            }
        }
    }
    for (name, value) in all.as_object().into_iter().flatten().filter(|(name, _)| *name != NAME) {
        let repeats = |entry: ServerEntry| entry.repeats(&main, &target.machine.project);
        if target.is_check && ServerEntry::read(target.machine, value).is_some_and(repeats) {
            faults.push((Fault::Duplicate, format!("starts the same server under the name `{name}`")));
            edits.push((vec![name], Value::Null));
        }
    }
    for (keys, value) in edits {
        let path = [&[servers], keys.as_slice()].concat();
        match value {
            Value::Null => config.remove(&path),
            value => config.set(&path, &value).map_err(|defect| file.unreadable(defect))?,
        }
    }
    Ok(Mended { text: config.text(), faults })
}

pub fn strip(target: &Target, file: &File) -> Result<String> {
    let (mut config, servers) = parse(target, file)?;
    if ServerEntry::read(target.machine, &config.value()[servers][NAME]).is_none() {
        return Ok(file.text().to_owned());
    }
    config.remove(&[servers, NAME]);
    Ok(config.text())
}

/// Claude Code's own file without the entries that `claude mcp add` made for this project alone. Those hide or
/// repeat the one that we install.
pub fn strip_local(machine: &Machine, file: &File) -> Result<Mended> {
    let mut config = Json::parse(file.text()).map_err(|defect| file.unreadable(defect))?;
    let (projects, mut faults) = (config.value()["projects"].take(), Vec::new());
    // On Windows the key comes with either slash, and with the drive in either case.
    let here =
        projects.as_object().into_iter().flatten().filter(|(key, _)| Path::new(key) == machine.project);
    for (project, local) in here {
        for (name, value) in local["mcpServers"].as_object().into_iter().flatten() {
            let is_second = |entry: ServerEntry| name == NAME || entry.repeats(&[], &machine.project);
            if ServerEntry::read(machine, value).is_some_and(is_second) {
                faults.push((Fault::Duplicate, format!("has a second entry for this project, `{name}`")));
                config.remove(&["projects", project, "mcpServers", name]);
            }
        }
    }
    Ok(Mended { text: config.text(), faults })
}
