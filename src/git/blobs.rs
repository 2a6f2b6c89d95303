//! Reads many blobs, without a wait for each.

use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::objects::Dialogue;
use super::{Git, Object};
use crate::model::Result;

/// So many ids fit into any pipe, so that asking never waits for an answer to be read.
pub const BLOBS_PER_REQUEST: usize = 60;

/// A `cat-file` for each thread that reads. They end when this is dropped.
pub struct BlobReaders<'a> {
    git: &'a Git,
    idle: Mutex<Vec<Dialogue>>,
}

impl<'a> BlobReaders<'a> {
    pub fn new(git: &'a Git) -> Self {
        Self { git, idle: Mutex::default() }
    }

    /// Calls `visit` with the position of each id, and with what [`Git::object`] gives for it.
    pub fn each(
        &self,
        ids: &[&str],
        max_bytes: u64,
        mut visit: impl FnMut(usize, Option<Object>),
    ) -> Result<()> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut done = 0;
        let streamed = ids.chunks(BLOBS_PER_REQUEST).try_for_each(|request| -> io::Result<()> {
            let kept = idle().pop();
            let mut reader = kept.map_or_else(|| self.git.start_reader(), Ok)?;
            reader.ask(&request.join("\n"))?;
            for _ in request {
                visit(done, reader.answer(max_bytes, Instant::now() + self.git.settings.timeout)?);
                done += 1;
            }
            idle().push(reader);
            Ok(())
        });
        // Some gits die on a blob that a partial clone lacks. Single reads tell that from a real failure.
        if streamed.is_err() {
            for (position, id) in ids.iter().enumerate().skip(done) {
                visit(position, self.git.object(id, max_bytes)?);
            }
        }
        Ok(())
    }
}
