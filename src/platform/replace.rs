//! Putting a file in another's place, so that a reader sees the old one or the new one whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::links::no_follow;
use super::paths::check_name;
use super::permissions::{self, Readers};
use super::sync::sync_with_metadata;

/// Whether other programs cannot delete or move a file while SQLite or git has it open.
pub const OPEN_FILES_ARE_HELD: bool = cfg!(windows);

/// Long enough for a virus scanner or an editor to read a file.
const HELD_FILE_TIMEOUT: Duration = Duration::from_secs(2);

/// Moves a file or folder. A file at `to` is replaced, even while it is open. On Windows a program that has it
/// open can forbid that, and is waited for briefly.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    check_name(to)?;
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) && started.elapsed() < HELD_FILE_TIMEOUT => {
                std::thread::sleep(Duration::from_millis(10));
            }
            renamed => return renamed,
        }
    }
}

/// Whether the cause may be that another program has the file open.
pub fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Takes back what was appended to `file`, which is open at `path`, past `len`.
pub fn cut_back(file: &File, path: &Path, len: u64) -> io::Result<()> {
    // Windows does not shorten a file through a handle that is for appending.
    if cfg!(windows) { no_follow().write(true).open(path)?.set_len(len) } else { file.set_len(len) }
}

fn put_in_place(staged: NamedTempFile, path: &Path) -> io::Result<()> {
    let staged = staged.into_temp_path().keep()?;
    rename(&staged, path).inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// Writes the file at `path`, which has no link in it, and makes its folders. A file that is there keeps
/// its permissions, and a new one is for `readers`.
pub fn replace_file(path: &Path, content: &[u8], readers: Readers) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut staged = permissions::temporary_file(folder, readers)?;
    permissions::copy(path, staged.as_file())?;
    staged.write_all(content)?;
    sync_with_metadata(staged.as_file())?;
    put_in_place(staged, path)
}

/// Puts a copy of a program at `to`, and makes its folders. Processes that run the old one go on, except on
/// Windows, where they make this fail.
pub fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    let mut staged = permissions::temporary_file(folder, Readers::Default)?;
    io::copy(&mut fs::File::open(from)?, &mut staged)?;
    permissions::copy(from, staged.as_file())?;
    sync_with_metadata(staged.as_file())?;
    // Windows replaces no program that is running, but lets it be moved. The next copy removes what is left.
    let aside = to.with_extension("old");
    let is_aside = OPEN_FILES_ARE_HELD && fs::rename(to, &aside).is_ok();
    let copied = put_in_place(staged, to);
    if is_aside {
        let _ = if copied.is_ok() { fs::remove_file(&aside) } else { fs::rename(&aside, to) };
    }
    copied
}

/// Writes a file that can be made again, and so does not wait for the disk. Its folder must exist.
pub fn replace_cache_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut staged = permissions::temporary_file(path.parent().unwrap_or(path), Readers::Default)?;
    staged.write_all(content)?;
    put_in_place(staged, path)
}
