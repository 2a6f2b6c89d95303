//! Where hosts find the program when it came from npm or PyPI.
//!
//! `npx` and `uvx` run it from a cache that may be emptied, and npm puts a launcher before it. Hosts must start
//! the binary itself, from a place that lasts, so `install` copies it to one.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::machine::PROGRAM_NAME;
use super::{Action, Machine, Scope};
use crate::model::{IoContext, Result};
use crate::platform::links::RealPath;
use crate::platform::replace::copy_program;

/// The user's own programs, from the home folder. uv and pipx use it on every system.
const USER_PROGRAMS: &str = ".local/bin";

/// Whether a folder of `PATH` is there only while a package runner runs its command.
pub(super) fn is_lent(folder: &Path) -> bool {
    let is_cache = |above: &Path| above.join("CACHEDIR.TAG").is_file();
    let is_cached_environment =
        |root: &Path| root.join("pyvenv.cfg").is_file() && root.ancestors().skip(1).any(is_cache);
    folder.ends_with("node_modules/.bin") || folder.parent().is_some_and(is_cached_environment)
}

/// Where the running program is to be kept, if it cannot be named where it is.
pub(super) fn keeping_place(machine: &Machine) -> Option<PathBuf> {
    let program = &machine.program;
    let is_borrowed =
        program.iter().any(|name| name == "node_modules") || program.parent().is_some_and(is_lent);
    let folder = machine.home.as_ref()?.join(USER_PROGRAMS);
    (is_borrowed && machine.link_on_path().is_none()).then(|| Machine::program_in(&folder))
}

/// A copy of the running program that the set-up depends on.
#[derive(Debug)]
pub struct ProgramCopy {
    /// How messages name it.
    pub name: String,
    pub action: Action,
    from: PathBuf,
    to: PathBuf,
}

impl ProgramCopy {
    /// A link in that place belongs to a package manager, and stays.
    pub(super) fn plan(machine: &Machine) -> Option<Self> {
        let (from, to) = (machine.program.clone(), keeping_place(machine)?);
        let action = match fs::read(&to) {
            Err(_) => Action::Create,
            Ok(_) if to.is_symlink() => Action::Keep,
            Ok(kept) if fs::read(&from).is_ok_and(|running| running == kept) => Action::Keep,
            Ok(_) => Action::Update,
        };
        Some(Self { name: machine.name(&to), action, from, to })
    }

    pub(super) fn apply(&self) -> Result<()> {
        if self.action == Action::Keep {
            return Ok(());
        }
        copy_program(&self.from, &self.to).context("write", &self.to)
    }
}

/// What stands between a host and the binary, as a sentence with its remedy.
pub(super) fn obstacle(machine: &Machine, scope: Scope, copy: Option<&ProgramCopy>) -> Option<String> {
    if scope == Scope::User {
        return None;
    }
    let is_in = |copy: &ProgramCopy, folder: &Path| {
        let found = Machine::program_in(folder);
        found == copy.to || found.real_path_to_be().is_ok_and(|real| real == copy.to)
    };
    let first = machine.lasting_path().find_map(|folder| match copy {
        Some(copy) if is_in(copy, folder) => Some(copy.from.clone()),
        // On Windows, npm's launchers include a script without an extension, for Git Bash.
        _ => [Machine::program_in(folder), folder.join(PROGRAM_NAME)].into_iter().find(|path| path.is_file()),
    });
    match (first, copy) {
        (None, None) => Some("`fieldbook` is not on your PATH, where the host will look for it.".to_owned()),
        (None, Some(_)) => Some(format!(
            "~/{USER_PROGRAMS} is not on your PATH, where the host will look for `fieldbook`. Add it, or use `--user`."
        )),
        (Some(first), Some(_)) if is_script(&first) => Some(format!(
            "The first `fieldbook` on your PATH is a launcher, {}, which slows every hook. Put ~/{USER_PROGRAMS} \
             before it, or use `--user`.",
            machine.name(&first)
        )),
        _ => None,
    }
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}
