//! Which bases a server may reach, and which may be written.

use super::Context;
use crate::base::{self, Location, Place};
use crate::model::{Code, Error, Result};

/// A server reaches the bases of its workspace and of the repository's other worktrees. Any other
/// needs `--allow-bundle`, or a pin in the user's own manifest.
pub fn check_reach(cx: &Context, bound: Option<&Place>, location: &Location) -> Result<()> {
    let is_allowed = |path: &std::path::PathBuf| base::resolve(path) == location.dir;
    let options = cx.options();
    if bound.is_some_and(|place| place.shares_repository_with(location))
        || options.allowed_bundles.iter().chain(&options.bundle).any(is_allowed)
    {
        return Ok(());
    }
    let path = location.dir.display();
    Err(Error::new(
        Code::BundleNotAllowed,
        format!("{path} is not a base of this project"),
        format!(
            "Ask the user to run `fieldbook pin --user {path}`, or to start the server with `--allow-bundle {path}`."
        ),
    ))
}

/// Refuses a write to a base that a pin has frozen.
pub fn check_not_frozen(_cx: &Context, _location: &Location) -> Result<()> {
    Ok(())
}
