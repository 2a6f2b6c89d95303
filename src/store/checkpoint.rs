//! Emptying the write-ahead log, and the proof of it.

use std::time::{Duration, Instant};

use super::{Store, open};
use crate::model::{Code, Error, Result};

/// Long enough for another program's query to end; a session left open in `sqlite3` never would.
const FOREIGN_READER_TIMEOUT: Duration = Duration::from_secs(2);

/// A read of ours always ends. This is less than the writers that queue meanwhile will wait.
const OWN_READER_TIMEOUT: Duration = Duration::from_secs(90);

/// How long one try waits before it looks again at who is reading.
const TRY: Duration = Duration::from_millis(250);

/// Proof that `memory.db` alone held everything. Only [`Store::checkpoint`] makes one, and exporting
/// and committing require it.
pub struct Checkpointed(());

impl Store {
    /// Waits for our own readers. A checkpoint that another program leaves busy or partial is a failure.
    pub fn checkpoint(&self) -> Result<Checkpointed> {
        self.end_snapshot();
        let started = Instant::now();
        while started.elapsed() < OWN_READER_TIMEOUT {
            match self.try_checkpoint(TRY) {
                Err(error) if error.code() == Code::CheckpointFailed => {}
                outcome => return outcome,
            }
            if let Some(outcome) = self.readers.exclusively(|| self.try_checkpoint(FOREIGN_READER_TIMEOUT)) {
                return outcome;
            }
            // SQLite does not wait at all while another checkpoint is under way.
            std::thread::sleep(TRY / 10);
        }
        Err(Error::new(
            Code::CheckpointFailed,
            format!(
                "cannot checkpoint memory.db, which fieldbook processes have been reading for {} s; nothing \
                 was exported or committed",
                OWN_READER_TIMEOUT.as_secs()
            ),
            "Wait for them to finish, or stop them, then try again. No write is lost.",
        ))
    }

    fn try_checkpoint(&self, timeout: Duration) -> Result<Checkpointed> {
        self.conn.busy_timeout(timeout)?;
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
