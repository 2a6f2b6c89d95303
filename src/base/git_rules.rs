//! The base's `.gitattributes` and `.gitignore`, and how they combine with the user's own rules and settings.

use std::fs;
use std::path::Path;

use super::disk;
use super::folder::{Durability, Folder};
use super::location::Location;
use super::names::{ATTRIBUTES, LOG, LogLayout};
use super::repository::Repository;
use super::request::Request;
use crate::format::gitattributes::{self, OuterRules};
use crate::git::{Git, split_entries};
use crate::model::{IoContext, Result};
use crate::platform::paths::PortablePath;

/// What must be appended to the base's `.gitattributes`, which holds `existing`.
pub fn missing_attributes(base: &Location, existing: &str) -> String {
    let folders = base.dir.ancestors().skip(1);
    let outer = folders.take_while(|folder| folder.starts_with(&base.root) && !base.is_independent());
    let outer = outer.filter_map(|folder| {
        let path = Some(folder.join(ATTRIBUTES)).filter(|path| !path.is_symlink())?;
        Some(OuterRules { base: base.path_from(folder)?, text: fs::read_to_string(path).ok()? })
    });
    gitattributes::missing_attributes(existing, outer)
}

/// Makes sure of the merge rules in `.gitattributes`, and says whether any was missing.
pub fn ensure_attributes(base: &Folder, request: &Request) -> bool {
    let path = base.dir().join(ATTRIBUTES);
    disk::complete(&path, |found| missing_attributes(base.location(), found)).unwrap_or_else(|cause| {
        request.note(format!(
            "{} is left untouched ({cause}), so the log may not merge cleanly.",
            path.display()
        ));
        false
    })
}

/// Whether git tracks the base's folder, yet ignores its log.
pub fn is_log_ignored(base: &Folder) -> Result<bool> {
    let Ok(Repository { git, folder, .. }) = Repository::of(base) else { return Ok(false) };
    let paths = [".gitattributes", LOG, "log/event.jsonl"]
        .map(|name| Path::new(&folder).join(name).to_portable_lossy());
    let paths = paths.each_ref().map(String::as_str);
    Ok(git.ignored_among(&paths)?.first().is_some_and(|first| first != paths[0]))
}

/// Takes the log out from under an ignore rule of the project's, and says whether it had to.
pub fn ensure_log_is_not_ignored(base: &Folder, request: &Request) -> bool {
    let path = base.dir().join(".gitignore");
    let except = || disk::complete(&path, gitattributes::missing_log_exceptions).context("write", &path);
    is_log_ignored(base).and_then(|is_ignored| if is_ignored { except() } else { Ok(false) }).unwrap_or_else(
        |error| {
            request.note(format!("Git may be ignoring the log, and that cannot be put right: {error}."));
            false
        },
    )
}

/// The log's merge rule, if it is the user's own and the log depends on one.
pub fn other_merge_rule(base: &Folder) -> Result<Option<String>> {
    let Ok(Repository { git, folder, .. }) = Repository::of(base) else { return Ok(None) };
    let rule = attribute(&git, "merge", &folder, LOG)?;
    let is_other = !matches!(&*rule, "union" | "unspecified");
    Ok((is_other && LogLayout::of(base.dir()) == LogLayout::Single).then_some(rule))
}

/// Whether `git add` refuses the files that we write, because a checkout would turn their LF into CRLF.
pub fn are_line_ends_refused(base: &Folder) -> Result<bool> {
    let Ok(Repository { git, folder, .. }) = Repository::of(base) else { return Ok(false) };
    let is_on = |key| -> Result<bool> {
        Ok(git.try_run(&["config", "--type=bool", "--get", key], &[])?.stdout.trim_ascii() == b"true")
    };
    if !is_on("core.safecrlf")? {
        return Ok(false);
    }
    let of_record = |name| attribute(&git, name, &folder, "fact.any.md");
    Ok(match (&*of_record("text")?, &*of_record("eol")?) {
        ("unset", _) | (_, "lf") => false,
        (_, "crlf") => true,
        ("unspecified", _) => is_on("core.autocrlf")?,
        _ => is_on("core.autocrlf")? || git.setting("core.eol")?.is_some_and(|eol| eol == "crlf"),
    })
}

/// Has git keep LF in the base where it would otherwise refuse our files, and says whether it had to.
pub fn ensure_line_ends(base: &Folder, request: &Request) -> bool {
    let ensure = || -> Result<bool> {
        if !are_line_ends_refused(base).unwrap_or(false) {
            return Ok(false);
        }
        let path = base.dir().join(ATTRIBUTES);
        let found = disk::read(&path, 0).context("read", &path)?;
        let missing = gitattributes::missing_line_end_rules(&String::from_utf8_lossy(&found));
        // The new rules cover this file too, so it must lose the CRs of its own checkout.
        let mut text = [&found, missing.as_bytes()].concat();
        text.retain(|byte| *byte != b'\r');
        Ok(!missing.is_empty() && base.replace(ATTRIBUTES, &text, Durability::Synced).map(|_| true)?)
    };
    ensure().unwrap_or_else(|error| {
        request.note(format!(
            "`git add` may refuse the base's line ends, and that cannot be put right: {error}."
        ));
        false
    })
}

/// What git makes of one attribute for a file of the base: its value, `set`, `unset` or `unspecified`.
fn attribute(git: &Git, name: &str, folder: &str, file: &str) -> Result<String> {
    let path = Path::new(folder).join(file);
    let answer = git.run(&["check-attr", "-z", name, "--", &path.to_portable_lossy()])?;
    Ok(split_entries(&answer).nth(2).unwrap_or("unspecified").to_owned())
}
