//! The cited files that a change renamed, so that it does not read as a deletion and an addition.

use crate::base::Snapshot;
use crate::code::{Cited, Workspace};

/// For each citation whose file the change removed: that file, and the one that has the code now.
pub struct Renames(Vec<(String, Option<String>)>);

impl Renames {
    /// From the commit `from` to the commit `to`, or else to the working tree.
    pub fn between(base: &Snapshot, from: Option<&str>, to: Option<&str>, citations: &[Cited]) -> Self {
        let (before, after) = (from.map(|from| base.workspace().at(Some(from))), base.workspace().at(to));
        let file_in =
            |tree: &Workspace, cited: &Cited| tree.judge(cited).location.map(|place| place.file_path);
        let removed = |cited: &Cited| {
            let old = file_in(before.as_ref()?, cited).unwrap_or_else(|| cited.file_path.clone());
            let is_there = after.is_file(&old) || after.is_left_out(&old).unwrap_or(false);
            (!is_there).then(|| (old, file_in(&after, cited)))
        };
        Self(citations.iter().filter_map(removed).collect())
    }

    /// Whether `path` was removed, and all that was cited in it lives on elsewhere.
    pub fn has_left(&self, path: &str) -> bool {
        let mut own = self.0.iter().filter(|(old, _)| old == path).peekable();
        own.peek().is_some() && own.all(|(_, new)| new.is_some())
    }

    /// What `path` was called before the change.
    pub fn earlier_name<'a>(&'a self, path: &'a str) -> &'a str {
        self.0.iter().find(|(_, new)| new.as_deref() == Some(path)).map_or(path, |(old, _)| old)
    }

    pub fn new_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(_, new)| new.as_deref())
    }
}
