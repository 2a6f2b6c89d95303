//! The part of `doctor` that checks git itself.

use std::time::Duration;

use crate::base::{Location, Problem, Settings, Severity};
use crate::git::{Git, Layout};

/// The first git that has `--end-of-options`, the newest thing that we ask of it.
const LEAST_VERSION: (u32, u32) = (2, 24);

/// An editor's `git status` holds the index for less than this.
const BRIEF_LOCK: Duration = Duration::from_secs(3);

pub fn check(location: &Location, settings: &Settings) -> Vec<Problem> {
    let storage = location.storage().ok().flatten();
    let git = storage.as_ref().or(location.layout()).map(|layout| Git::new(layout.clone(), &settings.git));
    let lock = storage.as_ref().filter(|_| !settings.is_inside_git_commit).and_then(check_index_lock);
    git.as_ref().and_then(check_version).into_iter().chain(lock).collect()
}

fn check_version(git: &Git) -> Option<Problem> {
    let said = match git.run(&["--version"]) {
        Ok(said) => String::from_utf8_lossy(&said).trim().to_owned(),
        Err(error) => return Some(Problem::new("git", Severity::Warning, error.message(), error.hint())),
    };
    let mut numbers = said.strip_prefix("git version ")?.split(['.', ' ']).map(str::parse::<u32>);
    let (major, minor) = LEAST_VERSION;
    ((numbers.next()?.ok()?, numbers.next()?.ok()?) < LEAST_VERSION).then(|| {
        let problem = format!("this is {said}, and `review` and citations at a commit need {major}.{minor}");
        Problem::new("git", Severity::Warning, problem, format!("Install git {major}.{minor} or later."))
    })
}

fn check_index_lock(layout: &Layout) -> Option<Problem> {
    std::thread::sleep(BRIEF_LOCK.saturating_sub(layout.index_lock_age()?));
    let age = layout.index_lock_age().filter(|age| *age >= BRIEF_LOCK)?.as_secs();
    let age = match age {
        ..120 => format!("{age} seconds"),
        120..7_200 => format!("{} minutes", age / 60),
        7_200..172_800 => format!("{} hours", age / 3_600),
        _ => format!("{} days", age / 86_400),
    };
    let stopped = if layout.is_index_locked() { "every write and commit" } else { "every commit" };
    let problem = format!("{} has been there for {age}, and stops {stopped}", layout.index_lock().display());
    Some(Problem::new("git", Severity::Warning, problem, "If no git is running, remove that file."))
}
