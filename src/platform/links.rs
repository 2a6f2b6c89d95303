//! Following links, and refusing to.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub trait RealPath {
    /// The absolute path with no link in it, spelt as other programs, such as git, spell it.
    fn real_path(&self) -> io::Result<PathBuf>;

    /// The same, for a path or a link's target that may not exist yet.
    fn real_path_to_be(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    #[cfg(unix)]
    fn real_path(&self) -> io::Result<PathBuf> {
        self.canonicalize()
    }

    /// The standard library would give `\\?\C:\a`, which git does not take.
    #[cfg(windows)]
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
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

/// As [`OpenOptions`], but it refuses to open a link, and does not hang on a named pipe.
pub struct NoFollow(OpenOptions);

pub fn no_follow() -> NoFollow {
    NoFollow(File::options())
}

macro_rules! options {
    ($($option:ident)*) => {$(
        pub fn $option(mut self, is_set: bool) -> Self {
            self.0.$option(is_set);
            self
        }
    )*};
}

impl NoFollow {
    options!(read write append truncate create create_new);

    #[cfg(unix)]
    pub fn open(mut self, path: impl AsRef<Path>) -> io::Result<File> {
        use std::os::unix::fs::OpenOptionsExt;

        use rustix::fs::OFlags;
        self.0.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed()).open(path)
    }

    /// The flag that follows no link would also keep OneDrive from fetching a file, so this looks first.
    #[cfg(windows)]
    pub fn open(self, path: impl AsRef<Path>) -> io::Result<File> {
        super::paths::check_name(path.as_ref())?;
        if path.as_ref().is_symlink() {
            return Err(io::Error::other("it is a symbolic link"));
        }
        self.0.open(path)
    }
}
