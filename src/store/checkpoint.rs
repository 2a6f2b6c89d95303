//! Emptying the write-ahead log, and the proof of it.

use std::time::Duration;

use super::{Store, open};
use crate::model::{Code, Error, Result};

/// Long enough for a read of ours to end; a session left open in `sqlite3` never would.
const READER_PATIENCE: Duration = Duration::from_secs(2);

/// Proof that `memory.db` alone held everything. Only [`Store::checkpoint`] makes one, and exporting
/// and committing require it.
pub struct Checkpointed(());

impl Store {
    /// A busy or partial checkpoint is a failure.
    pub fn checkpoint(&self) -> Result<Checkpointed> {
        self.end_snapshot();
        self.conn.busy_timeout(READER_PATIENCE)?;
        let outcome = self.conn.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
            Ok((row.get::<_, bool>(0)?, row.get::<_, i64>(1)?, row.get::<_, i64>(2)?))
        });
        self.conn.busy_timeout(open::BUSY_TIMEOUT)?;
        match outcome? {
            (false, frames, copied) if frames == copied => Ok(Checkpointed(())),
            (_, frames, copied) => Err(Error::new(
                Code::CheckpointFailed,
                format!(
                    "cannot checkpoint memory.db while another program is reading it ({copied} of {frames} \
                     frames copied); nothing was exported or committed"
                ),
                "End the open transaction, for instance in `sqlite3`, then try again. No write is lost.",
            )),
        }
    }
}
