//! This process, and those that started it.

use std::fs;
use std::path::PathBuf;

/// A process above this one.
pub struct Ancestor {
    /// The program's name comes first.
    pub arguments: Vec<String>,
    /// Empty if it is not known.
    pub directory: PathBuf,
}

/// The parent, its parent and so on. Only Linux tells; elsewhere there are none.
pub fn ancestors() -> impl Iterator<Item = Ancestor> {
    // The name in brackets may hold anything; the state and the parent follow it.
    let parent_of = |pid: &u32| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
    };
    std::iter::successors(parent_of(&std::process::id()), parent_of).filter_map(|pid| {
        let line = fs::read_to_string(format!("/proc/{pid}/cmdline")).ok()?;
        let directory = fs::read_link(format!("/proc/{pid}/cwd")).unwrap_or_default();
        Some(Ancestor { arguments: line.split('\0').map(str::to_owned).collect(), directory })
    })
}

/// Ends this process as a crash would, with no clean-up.
#[cfg(all(debug_assertions, windows))]
pub fn kill_self() -> std::io::Result<()> {
    // Aborting would open a dialog. This is the status that a shell reports for a killed process.
    std::process::exit(137)
}

/// Ends this process as a crash would, with no clean-up.
#[cfg(all(debug_assertions, unix))]
pub fn kill_self() -> std::io::Result<()> {
    use rustix::process::{Signal, getpid, kill_process};
    Ok(kill_process(getpid(), Signal::KILL)?)
}
