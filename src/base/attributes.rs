//! The base's `.gitattributes`, and how it stands to the user's own rules and settings.

use std::fs;

use super::disk::{self, Durability};
use super::scan::LOG;
use super::{Base, Location, LogLayout};
use crate::format::gitattributes::{self, OuterRules};
use crate::git::{Git, split_entries};
use crate::model::{IoContext, Result};

const ATTRIBUTES: &str = ".gitattributes";

impl Location {
    /// What must be appended to this base's `.gitattributes`, which holds `existing`.
    pub(super) fn missing_attributes(&self, existing: &str) -> String {
        let folders = self.dir.ancestors().skip(1);
        let outer = folders.take_while(|folder| folder.starts_with(&self.root) && !self.is_independent());
        let outer = outer.filter_map(|folder| {
            let path = Some(folder.join(ATTRIBUTES)).filter(|path| !path.is_symlink())?;
            Some(OuterRules { base: self.path_from(folder)?, text: fs::read_to_string(path).ok()? })
        });
        gitattributes::missing_attributes(existing, outer)
    }
}

impl Base {
    /// The log's merge rule, if it is the user's own and the log depends on one.
    pub(super) fn other_merge_rule(&self) -> Result<Option<String>> {
        let Ok((git, folder)) = self.storage_repository() else { return Ok(None) };
        let rule = attribute(&git, "merge", &folder, LOG)?;
        let is_other = !matches!(&*rule, "union" | "unspecified");
        Ok((is_other && LogLayout::of(self.dir()) == LogLayout::Single).then_some(rule))
    }

    /// Whether `git add` refuses the files that we write, because a checkout would turn their LF into CRLF.
    pub(super) fn are_line_ends_refused(&self) -> Result<bool> {
        let Ok((git, folder)) = self.storage_repository() else { return Ok(false) };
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
    pub(super) fn ensure_line_ends(&self) -> bool {
        let ensure = || -> Result<bool> {
            if !self.are_line_ends_refused().unwrap_or(false) {
                return Ok(false);
            }
            let path = self.dir().join(ATTRIBUTES);
            let found = disk::read(&path, 0).context("read", &path)?;
            let missing = gitattributes::missing_line_end_rules(&String::from_utf8_lossy(&found));
            // The new rules cover this file too, so it must lose the CRs of its own checkout.
            let mut text = [&found, missing.as_bytes()].concat();
            text.retain(|byte| *byte != b'\r');
            Ok(!missing.is_empty() && self.replace(ATTRIBUTES, &text, Durability::Synced).map(|_| true)?)
        };
        ensure().unwrap_or_else(|error| {
            self.note(format!(
                "`git add` may refuse the base's line ends, and that cannot be put right: {error}."
            ));
            false
        })
    }
}

/// What git makes of one attribute for a file of the base: its value, `set`, `unset` or `unspecified`.
fn attribute(git: &Git, name: &str, folder: &str, file: &str) -> Result<String> {
    let path = std::path::Path::new(folder).join(file);
    let answer = git.run(&["check-attr", "-z", name, "--", &path.to_string_lossy()])?;
    Ok(split_entries(&answer).nth(2).unwrap_or("unspecified").to_owned())
}
