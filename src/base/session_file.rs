//! What hooks remember of an agent's session, in `.local/sessions/`. Losing it only makes them repeat themselves.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk;
use super::snapshot::Snapshot;
use crate::model::ids;
use crate::platform::links::no_follow;
use crate::platform::lock::FolderLock;

const STATE: &str = "state.json";

/// Hosts run the hooks of parallel tools at once, and each holds the lock for milliseconds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

/// A session that has been quiet for this long is forgotten.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// One session's state, locked until this is dropped.
pub struct SessionFile {
    path: PathBuf,
    /// What the file held.
    text: Vec<u8>,
    _lock: FolderLock,
}

impl SessionFile {
    /// `None` if `.local/` cannot be written, or the lock cannot be had.
    pub fn open(base: &Snapshot, session: &str) -> Option<Self> {
        let sessions = base.base.is_on_disk().then(|| base.location().local().join("sessions"))?;
        let folder = sessions.join(&ids::sha256(session)[..24]);
        disk::refuse_link(&sessions).and_then(|()| disk::refuse_link(&folder)).ok()?;
        if !folder.is_dir() {
            remove_old(&sessions);
            fs::create_dir_all(&folder).ok()?;
        }
        let lock = FolderLock::take(&folder, &folder.join("lock"), LOCK_TIMEOUT).ok()?;
        let path = folder.join(STATE);
        Some(Self { text: disk::read(&path, 4096).unwrap_or_default(), path, _lock: lock })
    }

    /// A file that is missing or torn gives the default.
    pub fn read<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(&self.text).unwrap_or_default()
    }

    /// Says whether the file now holds `state`.
    pub fn write(self, state: &impl Serialize) -> bool {
        // Ext4 sends a file that was emptied and written again to the disk at once, and the hook would wait.
        let write = |text: &[u8]| {
            let mut file = no_follow().write(true).create(true).truncate(false).open(&self.path)?;
            file.write_all(text).and_then(|()| file.set_len(text.len() as u64))
        };
        serde_json::to_vec(state).is_ok_and(|text| text == self.text || write(&text).is_ok())
    }
}

fn remove_old(sessions: &Path) {
    for folder in fs::read_dir(sessions).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let changed =
            folder.join(STATE).metadata().or_else(|_| folder.metadata()).and_then(|about| about.modified());
        if changed.is_ok_and(|changed| changed.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
