//! Anchors that only say where a record applies: a folder, a glob, or a file with `watch: false`.

use super::workspace::Workspace;
use crate::model::anchor::Anchor;
use crate::model::cited::{Drift, DriftState, Location};
use crate::model::paths::{PathPattern, fixed_part, has_wildcard};
use crate::model::{Result, Warning};

impl Workspace {
    /// A file with a name like `[id].ts` is no glob.
    pub fn is_scope(&self, anchor: &Anchor) -> bool {
        let is_many = || has_wildcard(&anchor.file) || self.is_folder(&fixed_part(&anchor.file));
        anchor.watch == Some(false)
            || (PathPattern::new(&anchor.file).is_ok() && is_many() && !self.is_file(&anchor.file))
    }

    /// What its writer should know: that it covers nothing, or that a part of it has no effect.
    pub(super) fn scope_warning(&self, anchor: &Anchor) -> Option<Warning> {
        let drift = self.judge_scope(anchor);
        let (reason, hint) = if !drift.state.is_fresh() {
            (
                drift.reason?,
                "Give a file, a folder or a glob from the project's root. Only `**` crosses folders.",
            )
        } else if !self.is_file(&anchor.file) && (anchor.symbol.is_some() || anchor.has_lines()) {
            (
                format!("{} is a folder or a glob, so no code in it is watched", anchor.file),
                "Name one file for a `symbol`, `line_range` or `excerpt`, or use a check.",
            )
        } else {
            return None;
        };
        Some(Warning::UnresolvedAnchor { anchor: anchor.label(), reason, hint: hint.to_owned() })
    }

    /// It is `gone` once it covers nothing, and otherwise `intact`.
    pub(super) fn judge_scope(&self, anchor: &Anchor) -> Drift {
        let file = &anchor.file;
        if self.is_file(file) {
            return Drift::at(DriftState::Intact, Location { file_path: file.clone(), line_range: None });
        }
        match self.covers_any(file) {
            Ok(true) => {
                Drift::nowhere(DriftState::Intact, "it says where the record applies, and watches no code")
            }
            Ok(false) => Drift::nowhere(DriftState::Gone, format!("{file} covers no file")),
            Err(cause) => Drift::nowhere(DriftState::Unknown, cause.message()),
        }
    }

    /// An error if the files that it may cover are not checked out.
    fn covers_any(&self, typed: &str) -> Result<bool> {
        let (pattern, fixed) = (PathPattern::new(typed)?, fixed_part(typed));
        // A folder needs no listing from git, and may be one that git ignores.
        if !has_wildcard(typed) && self.is_folder(&fixed) {
            return Ok(self.is_pinned()
                || super::walk::holds_a_file(&self.root().join(&fixed))
                || self.is_left_out(&fixed)?);
        }
        let covers = |files: &[String]| {
            let is_there = |path: &String| self.is_file(path) || self.is_left_out(path).unwrap_or(false);
            pattern.positions(files).any(|position| is_there(&files[position]))
        };
        if covers(&self.files()?) || covers(&self.files_with_submodules()?) {
            return Ok(true);
        }
        let is_absent = !fixed.is_empty() && !self.is_folder(&fixed);
        if is_absent { self.require_checked_out(&fixed).map(|()| false) } else { Ok(false) }
    }
}
