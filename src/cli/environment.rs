//! All that is read from the process's environment.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::commands::Options;
use crate::git::{self, Git};
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::RealPath;
use crate::platform::process;
use crate::platform::user;
use crate::setup::Machine;

fn text(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub fn path(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn options() -> Result<Options> {
    let mut options = Options::new(env::current_dir().context("enter", Path::new("the working directory"))?);
    options.actor = actor().unwrap_or(options.actor);
    options.home =
        user::HOME_VARIABLES.iter().find_map(|name| path(name)).map(|home| home.real_path().unwrap_or(home));
    options.user_root = path("STRAUSS_KB_USER_ROOT");
    options.machine = Machine {
        program: env::current_exe().unwrap_or_default(),
        search_path: env::var_os("PATH").map(|all| env::split_paths(&all).collect()).unwrap_or_default(),
        claude_dir: path("CLAUDE_CONFIG_DIR"),
        codex_dir: path("CODEX_HOME"),
        config_dir: user::SETTINGS_FOLDER.0.and_then(path),
        ..Machine::default()
    };
    options.is_inside_git_commit = text(Git::INSIDE_COMMIT).is_some()
        || path("GIT_INDEX_FILE").is_some_and(|index| index.extension().is_some_and(|e| e == "lock"));
    if program_name().starts_with("strauss-kb") {
        options.new_base = crate::base::STRAUSS_FOLDER;
    }
    if let Some(seconds) = text("FIELDBOOK_GIT_TIMEOUT") {
        let timeout = seconds.trim().parse().ok().filter(|seconds| *seconds > 0.0 && *seconds < 1e6);
        options.git_timeout = timeout.map(Duration::from_secs_f64).ok_or_else(|| {
            Error::new(
                Code::Usage,
                format!("FIELDBOOK_GIT_TIMEOUT cannot be {seconds:?}"),
                "Set it to a number of seconds.",
            )
        })?;
    }
    #[cfg(debug_assertions)]
    if let Some(now) = text("FIELDBOOK_TEST_NOW").and_then(|now| crate::model::time::parse(&now)) {
        options.now =
            Some(std::time::UNIX_EPOCH + Duration::from_millis(now.as_millisecond().unsigned_abs()));
    }
    Ok(options)
}

/// The name under which this program was started, which a link may have changed.
pub fn program_name() -> String {
    let program = PathBuf::from(env::args_os().next().unwrap_or_default());
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn allows_colour() -> bool {
    path("NO_COLOR").is_none() && text("TERM").is_none_or(|terminal| terminal != "dumb")
}

pub fn actor() -> Option<String> {
    text("FIELDBOOK_ACTOR").or_else(|| text("STRAUSS_KB_ACTOR"))
}

/// The actor for someone at a terminal.
pub fn person(options: &Options) -> String {
    let git =
        Git::discover(&options.directory, &git::Settings { timeout: options.git_timeout }).ok().flatten();
    let name = git.and_then(|git| git.setting("user.name").ok()?).or_else(|| text(user::NAME_VARIABLE));
    name.map_or_else(|| options.actor.clone(), |name| format!("human:{name}"))
}

/// The project that the user has named for a server.
pub fn named_workspace() -> Option<PathBuf> {
    path("FIELDBOOK_WORKSPACE")
}

/// The projects that the agent's host was started in, likeliest first.
pub fn host_workspaces() -> impl Iterator<Item = PathBuf> {
    path("CLAUDE_PROJECT_DIR").into_iter().chain(std::iter::once_with(codex_directory).flatten())
}

/// Codex starts its servers in its own directory, even when it was told to work in another.
fn codex_directory() -> Option<PathBuf> {
    process::ancestors().take(3).find_map(|ancestor| {
        let arguments: Vec<&str> = ancestor.arguments.iter().map(String::as_str).collect();
        Some(ancestor.directory.join(codex_cd(&arguments)?))
    })
}

fn codex_cd<'a>(words: &[&'a str]) -> Option<&'a str> {
    let is_codex = |word: &&str| word.rsplit('/').next().is_some_and(|name| name.starts_with("codex"));
    words.iter().take(2).copied().find(is_codex)?;
    words.iter().enumerate().find_map(|(index, word)| match *word {
        "--cd" | "-C" => words.get(index + 1).copied(),
        word => word.strip_prefix("--cd="),
    })
}

/// `FIELDBOOK_TEST_FAULT=<kill|fail|pause>@<point>[#<nth time>]` stops this process at a fault point,
/// fails the I/O there, or waits there while the file `FIELDBOOK_TEST_PAUSE` exists. Every point that is
/// passed is appended to the file `FIELDBOOK_TEST_TRACE`.
#[cfg(debug_assertions)]
pub fn install_fault_points() {
    use std::io::Write;
    use std::sync::atomic::{AtomicUsize, Ordering};

    let (order, trace) = (text("FIELDBOOK_TEST_FAULT").unwrap_or_default(), path("FIELDBOOK_TEST_TRACE"));
    let passes = AtomicUsize::new(0);
    crate::model::fault::install(Box::new(move |point| {
        if let Some(trace) = &trace {
            std::fs::File::options()
                .append(true)
                .create(true)
                .open(trace)?
                .write_all(format!("{point}\n").as_bytes())?;
        }
        let Some((action, place)) = order.split_once('@') else { return Ok(()) };
        let (name, nth) = place.split_once('#').unwrap_or((place, "1"));
        if name != point || (passes.fetch_add(1, Ordering::SeqCst) + 1).to_string() != nth {
            return Ok(());
        }
        match action {
            "kill" => process::kill_self(),
            "fail" => Err(std::io::ErrorKind::StorageFull.into()),
            _ => {
                while path("FIELDBOOK_TEST_PAUSE").is_some_and(|gate| gate.exists()) {
                    std::thread::sleep(Duration::from_millis(5));
                }
                Ok(())
            }
        }
    }));
}

#[cfg(not(debug_assertions))]
pub fn install_fault_points() {}

#[cfg(test)]
mod tests {
    use super::codex_cd;

    #[test]
    fn only_codex_is_asked_for_its_directory() {
        assert_eq!(codex_cd(&["/opt/codex", "exec", "--cd", "/app"]), Some("/app"));
        assert_eq!(codex_cd(&["node", "/opt/codex.js", "--cd=app"]), Some("app"));
        assert_eq!(codex_cd(&["git", "-C", "/app"]), None);
    }
}
