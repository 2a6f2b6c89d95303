//! Lists the files of a project that is in no repository.

use std::path::Path;

use ignore::{DirEntry, WalkBuilder};

use crate::platform::paths::PortablePath;

/// Folders that a walk outside git leaves out, where no ignore file says so.
const BUILD_FOLDERS: [&str; 4] = ["node_modules", "target", "__pycache__", "venv"];
pub const MAX_WALKED_FILES: usize = 100_000;

/// Whether there is anything but folders under `folder`.
pub fn holds_a_file(folder: &Path) -> bool {
    let mut entries = WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.any(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
}

/// The regular files under `root`, sorted.
pub fn walk(root: &Path) -> Vec<String> {
    let is_left_out = |entry: &DirEntry| {
        let is_listed = |name: &str| name.starts_with('.') || BUILD_FOLDERS.contains(&name);
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && entry.file_name().to_str().is_none_or(is_listed)
    };
    let from_root = |entry: DirEntry| {
        entry.file_type().filter(|kind| kind.is_file())?;
        entry.path().strip_prefix(root).ok()?.to_portable()
    };
    let entries =
        WalkBuilder::new(root).standard_filters(false).filter_entry(move |entry| !is_left_out(entry)).build();
    let mut files: Vec<String> = entries.flatten().filter_map(from_root).take(MAX_WALKED_FILES).collect();
    files.sort_unstable();
    files
}
