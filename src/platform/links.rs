//! Following links, and refusing to.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::OFlags;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub trait RealPath {
    /// The absolute path with no link in it, spelt as other programs, such as git, spell it.
    fn real_path(&self) -> io::Result<PathBuf>;

    /// The same, for a path or a link's target that may not exist yet.
    fn real_path_to_be(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        self.canonicalize()
    }

    fn real_path_to_be(&self) -> io::Result<PathBuf> {
        resolve(self, MAX_LINKS)
    }
}

fn resolve(path: &Path, links_left: usize) -> io::Result<PathBuf> {
    let error = match path.real_path() {
        Err(error) if error.kind() == io::ErrorKind::NotFound && links_left > 0 => error,
        other => return other,
    };
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Err(error) };
    match fs::read_link(path) {
        Ok(target) => resolve(&parent.join(target), links_left - 1),
        Err(_) => Ok(resolve(parent, links_left)?.join(name)),
    }
}

/// Options that refuse to open a link, and do not hang on a named pipe.
pub fn no_follow() -> OpenOptions {
    let mut options = File::options();
    options.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed());
    options
}
