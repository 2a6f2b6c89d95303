//! The repositories inside a worktree. Git knows nothing of their files, so each is asked itself.

use std::sync::Arc;

use super::{Git, Layout};

impl Git {
    /// The repository that is checked out in exactly this folder.
    pub fn submodule(&self, folder: &str) -> Option<Arc<Git>> {
        if let Some(known) = self.seen().submodules.get(folder) {
            return known.clone();
        }
        let layout = Layout::at(&self.root().join(folder)).ok().flatten();
        let inner = layout.map(|layout| Arc::new(Git::new(layout, &self.settings)));
        self.seen().submodules.insert(folder.to_owned(), inner.clone());
        inner
    }

    /// The innermost checked-out repository that holds `path`, and the path from its root.
    pub fn innermost<'a>(self: &Arc<Self>, path: &'a str) -> (Arc<Git>, &'a str) {
        let mut slashes = path.match_indices('/').map(|(slash, _)| slash);
        let inner = slashes.find_map(|slash| Some((self.submodule(&path[..slash])?, &path[slash + 1..])));
        inner.map_or((self.clone(), path), |(inner, rest)| inner.innermost(rest))
    }
}
