//! Lists the files of a project that is in no repository.

use std::fs;
use std::path::Path;

/// Folders that a walk outside git leaves out, where no ignore file says so.
const BUILD_FOLDERS: [&str; 4] = ["node_modules", "target", "__pycache__", "venv"];
const MAX_WALKED_FILES: usize = 100_000;

/// The regular files under `root`, sorted.
pub fn walk(root: &Path) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop().filter(|_| files.len() < MAX_WALKED_FILES) {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            if kind.is_file() {
                files.push(format!("{folder}{name}"));
            } else if kind.is_dir() && !name.starts_with('.') && !BUILD_FOLDERS.contains(&name.as_str()) {
                folders.push(format!("{folder}{name}/"));
            }
        }
    }
    files.sort_unstable();
    files
}
