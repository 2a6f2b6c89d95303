//! The hosts, and where each keeps the parts of its set-up.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::PROGRAM_NAME;
use super::plan::File;
use super::{Machine, Mended, hook, instructions, server, skipped};
use crate::model::{Code, Error, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::is_full_path;
use crate::platform::user;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Claude,
    Codex,
    VsCode,
    Cursor,
}

impl Host {
    pub const ALL: [Host; 4] = [Host::Claude, Host::Codex, Host::VsCode, Host::Cursor];

    pub fn as_str(self) -> &'static str {
        match self {
            Host::Claude => "claude",
            Host::Codex => "codex",
            Host::VsCode => "vscode",
            Host::Cursor => "cursor",
        }
    }

    pub fn product(self) -> &'static str {
        match self {
            Host::Claude => "Claude Code",
            Host::Codex => "Codex",
            Host::VsCode => "VS Code",
            Host::Cursor => "Cursor",
        }
    }

    /// What is left for a person to do, because no host runs new configuration unasked.
    pub fn next_step(self) -> &'static str {
        match self {
            Host::Claude => "Start Claude Code, and approve the `fieldbook` server if it asks.",
            Host::Codex => "Start Codex, trust the project if it asks, and approve the hooks under `/hooks`.",
            Host::VsCode => "Open the chat in VS Code, and trust the `fieldbook` server when it asks.",
            Host::Cursor => "Switch the `fieldbook` server on in Cursor's settings, and open a new chat.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// In the repository, for everyone who clones it.
    Project,
    /// In the home folder, for every project.
    User,
}

impl Scope {
    pub fn as_str(self) -> &'static str {
        match self {
            Scope::Project => "project",
            Scope::User => "user",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Server,
    Hook,
    Skill,
    Instructions,
}

impl Part {
    pub fn label(self) -> &'static str {
        match self {
            Part::Server => "MCP server",
            Part::Hook => "hooks",
            Part::Skill => "agent guide",
            Part::Instructions => "short instructions",
        }
    }

    pub(super) fn mend(self, target: &Target, file: &File) -> Result<Mended> {
        match self {
            Part::Server => server::mend(target, file),
            Part::Hook => hook::mend(target, file),
            Part::Skill => instructions::mend_skill(file),
            Part::Instructions => instructions::mend_block(file),
        }
    }

    /// The file's text without this part. What is not ours stays.
    pub(super) fn strip(self, target: &Target, file: &File) -> Result<String> {
        match self {
            Part::Server => server::strip(target, file),
            Part::Hook => hook::strip(target, file),
            Part::Skill => Ok(instructions::strip_skill(file)),
            Part::Instructions => instructions::strip_block(file),
        }
    }
}

/// One host in one scope.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub machine: &'a Machine,
    pub host: Host,
    pub scope: Scope,
    /// The project's root or the home folder.
    pub root: &'a Path,
    /// Whether this is `doctor`, which accepts any working copy of the program but no second server entry.
    pub is_check: bool,
}

impl<'a> Target<'a> {
    pub fn new(machine: &'a Machine, host: Host, scope: Scope) -> Result<Self> {
        let root = match (scope, &machine.home) {
            (Scope::Project, Some(home)) if home.real_path().is_ok_and(|home| home == machine.project) => {
                return Err(Error::invalid(
                    "this is the home folder, not a project",
                    "Run the command inside a project, or add `--user` to mean every project.",
                ));
            }
            (Scope::Project, _) => &machine.project,
            (Scope::User, Some(home)) => home,
            (Scope::User, None) => {
                return Err(Error::invalid(
                    "the home folder is not known",
                    "Set `HOME`, or leave out `--user`.",
                ));
            }
        };
        Ok(Self { machine, host, scope, root, is_check: false })
    }

    /// Each part with its file. The instructions go to the first file of the host's that exists, so that a
    /// new `CLAUDE.md` never takes the place of an `AGENTS.md`. They also go to a personal file that the
    /// host reads instead.
    pub fn parts(&self) -> Vec<(Part, PathBuf)> {
        let (mut parts, choices) = self.layout();
        let chosen = choices.iter().find(|path| path.symlink_metadata().is_ok()).or(choices.first());
        let instead = chosen.and_then(|shared| skipped::read_instead(self, shared));
        parts.extend(chosen.cloned().into_iter().chain(instead).map(|path| (Part::Instructions, path)));
        parts
    }

    /// Every file that may hold a part.
    pub fn all_places(&self) -> Vec<(Part, PathBuf)> {
        let (mut parts, choices) = self.layout();
        let personal = choices.first().and_then(|shared| skipped::personal_file(self, shared));
        parts.extend(choices.into_iter().chain(personal).map(|path| (Part::Instructions, path)));
        parts
    }

    /// The parts that are this host's alone, and the instruction files that it reads.
    fn layout(&self) -> (Vec<(Part, PathBuf)>, Vec<PathBuf>) {
        let at = |path: &str| self.root.join(path);
        let Machine { claude_dir, codex_dir, config_dir, .. } = self.machine;
        let (server, hook, skills, instructions) = match (self.host, self.scope) {
            (Host::Claude, Scope::Project) => {
                let instructions = vec![at("CLAUDE.md"), at(".claude/CLAUDE.md"), at("AGENTS.md")];
                (at(".mcp.json"), at(".claude/settings.json"), at(".claude"), instructions)
            }
            (Host::Claude, Scope::User) => {
                let server = claude_dir.as_deref().unwrap_or(self.root).join(".claude.json");
                let dir = claude_dir.clone().unwrap_or_else(|| at(".claude"));
                (server, dir.join("settings.json"), dir.clone(), vec![dir.join("CLAUDE.md")])
            }
            (Host::Codex, Scope::Project) => {
                (at(".codex/config.toml"), at(".codex/hooks.json"), at(".agents"), vec![at("AGENTS.md")])
            }
            (Host::Codex, Scope::User) => {
                let dir = codex_dir.clone().unwrap_or_else(|| at(".codex"));
                (dir.join("config.toml"), dir.join("hooks.json"), at(".agents"), vec![dir.join("AGENTS.md")])
            }
            (Host::VsCode, Scope::Project) => {
                let instructions = vec![at(".github/copilot-instructions.md"), at("AGENTS.md")];
                (at(".vscode/mcp.json"), at(".github/hooks/fieldbook.json"), at(".github"), instructions)
            }
            (Host::VsCode, Scope::User) => {
                let dir = config_dir.clone().unwrap_or_else(|| at(user::SETTINGS_FOLDER.1));
                (dir.join("Code/User/mcp.json"), at(".copilot/hooks/fieldbook.json"), at(".copilot"), vec![])
            }
            (Host::Cursor, scope) => {
                let instructions = Vec::from_iter((scope == Scope::Project).then(|| at("AGENTS.md")));
                (at(".cursor/mcp.json"), at(".cursor/hooks.json"), at(".cursor"), instructions)
            }
        };
        let skill = skills.join("skills/fieldbook/SKILL.md");
        (vec![(Part::Server, server), (Part::Hook, hook), (Part::Skill, skill)], instructions)
    }

    /// Reads a file through any links. A clone could plant one, so in a project none may lead out of it.
    pub fn open(&self, path: &Path) -> Result<File> {
        let file = File::read(path, self.machine.name(path))?;
        let is_inside = file.real.strip_prefix(self.root).is_ok_and(|inside| !inside.starts_with(".git"));
        if self.scope == Scope::Project && !is_inside {
            return Err(Error::new(
                Code::PathRefused,
                format!("{} is a link to {}, outside the project's files", file.name, file.real.display()),
                "Replace the link with a file, or use `--user`. Nothing was written.",
            ));
        }
        Ok(file)
    }

    /// The other hosts, in the same scope.
    pub fn others(self) -> impl Iterator<Item = Self> {
        Host::ALL.into_iter().filter(move |host| *host != self.host).map(move |host| Self { host, ..self })
    }

    /// Whether any part is in place that is this host's alone. Links often give hosts one folder of skills.
    pub fn is_set_up(&self) -> bool {
        let is_shared = |file: &File| {
            let mut theirs = self.others().flat_map(|other| other.layout().0);
            theirs.any(|(_, path)| path.real_path().is_ok_and(|real| real == file.real))
        };
        let holds = |(part, path): &(Part, PathBuf)| {
            let is_there = |file: &File| part.strip(self, file).is_ok_and(|rest| rest != file.text());
            self.open(path).is_ok_and(|file| is_there(&file) && (*part != Part::Skill || !is_shared(&file)))
        };
        self.layout().0.iter().any(holds)
    }

    /// The program as new configuration names it. An editor started from a desktop may not have the shell's
    /// `PATH`, so the user's own files get the full path.
    pub fn program(&self) -> String {
        match self.scope {
            Scope::Project => PROGRAM_NAME.to_owned(),
            Scope::User => self.machine.lasting_program(),
        }
    }

    /// Why configuration may not go on naming our program as `command`, if it may not.
    pub fn objection(&self, command: &str) -> Option<String> {
        match self.scope {
            _ if command == self.program() => None,
            Scope::Project if is_full_path(command) => Some(format!("runs {command}, a path of one machine")),
            Scope::User if is_full_path(command) && !Path::new(command).is_file() => {
                Some(format!("runs {command}, which is gone"))
            }
            Scope::User if !self.is_check => Some(format!("runs {command}, not this program")),
            _ => None,
        }
    }

    /// The command that sets this target up, or with `uninstall` as the verb takes it down.
    pub fn command(&self, verb: &str) -> String {
        let flag = if self.scope == Scope::User { " --user" } else { "" };
        format!("fieldbook {verb} {}{flag}", self.host.as_str())
    }
}
