//! Telling, without reading a file, whether it is the same one and whether it has changed.

use std::fs::Metadata;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Tells one file from another that later stands at its path.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Identity(Option<(u64, u64, Option<SystemTime>)>);

impl Identity {
    #[cfg(unix)]
    pub fn of(path: &Path) -> Self {
        Self(path.symlink_metadata().ok().map(|about| (about.dev(), about.ino(), about.created().ok())))
    }

    #[cfg(windows)]
    pub fn of(path: &Path) -> Self {
        use std::os::windows::fs::OpenOptionsExt;
        // With no access asked for, it opens a folder too, and stands in nobody's way.
        let file = std::fs::File::options().access_mode(0).custom_flags(super::BACKUP_SEMANTICS).open(path);
        let about = file.and_then(|file| winapi_util::file::information(&file));
        Self(about.ok().map(|about| (about.volume_serial_number(), about.file_index(), None)))
    }
}

/// A file's size, inode, mtime and ctime. Writing or replacing the file changes them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    len: u64,
    inode: u64,
    /// Seconds and nanoseconds.
    modified: [i64; 2],
    changed: [i64; 2],
}

impl Stamp {
    #[cfg(unix)]
    pub fn of(about: &Metadata) -> Self {
        Self {
            len: about.len(),
            inode: about.ino(),
            modified: [about.mtime(), about.mtime_nsec()],
            changed: [about.ctime(), about.ctime_nsec()],
        }
    }

    /// Windows gives no inode or ctime without opening the file. The time of its creation stands in, which
    /// tells a copy that kept its mtime from the file that it replaced.
    #[cfg(windows)]
    pub fn of(about: &Metadata) -> Self {
        let [modified, created] = [about.modified(), about.created()].map(|time| {
            let since_epoch = time.ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
            [since_epoch.as_secs().cast_signed(), since_epoch.subsec_nanos().into()]
        });
        Self { len: about.len(), inode: 0, modified, changed: modified.max(created) }
    }

    pub fn size(&self) -> u64 {
        self.len
    }

    /// Whether the last change is more than `age` ago. On Unix, no program can set that time back.
    pub fn is_older_than(&self, age: Duration) -> bool {
        let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.changed[0] < since_epoch.saturating_sub(age).as_secs().cast_signed()
    }
}

/// A digest of a file's name and stamp. The store keeps these.
pub fn signature(name: &str, about: &Metadata) -> i64 {
    let Stamp { len, inode, modified, changed } = Stamp::of(about);
    let times = [modified[0], modified[1], changed[0], changed[1]].map(i64::cast_unsigned);
    let parts = [len, inode, times[0], times[1], times[2], times[3]].map(u64::to_le_bytes);
    xxh3_64_with_seed(parts.as_flattened(), xxh3_64(name.as_bytes())).cast_signed()
}

/// The signature of whatever is at `path`; 0 if nothing is. A link is not followed.
pub fn signature_of(path: &Path) -> i64 {
    path.symlink_metadata().map_or(0, |about| signature("", &about))
}

/// Whether the file changed so lately that a further change could leave its stamp as it is.
pub fn is_fresh(about: &Metadata) -> bool {
    let clock_tick = if cfg!(windows) { 16 } else { 12 };
    let tick = Duration::from_millis(if Stamp::of(about).modified[1] == 0 { 2000 } else { clock_tick });
    let age = about.modified().map(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    age.is_ok_and(|age| age < tick)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_identity_outlasts_a_change_and_a_move_but_not_a_replacement() {
        let folder = tempfile::tempdir().unwrap();
        let [file, other, moved] = ["file", "other", "moved"].map(|name| folder.path().join(name));
        assert!(Identity::of(&file) == Identity::default());
        assert!(Identity::of(folder.path()) != Identity::default());
        fs::write(&file, "one").unwrap();
        fs::write(&other, "one").unwrap();
        let first = Identity::of(&file);
        fs::write(&file, "more").unwrap();
        fs::rename(&file, &moved).unwrap();
        assert!(Identity::of(&moved) == first);
        fs::rename(&other, &moved).unwrap();
        assert!(Identity::of(&moved) != first);
    }
}
