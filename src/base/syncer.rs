//! A thread that waits for the disk, so that a write can go on meanwhile.

use std::cell::OnceCell;
use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

/// The thread is kept from the first use on, since starting one costs about what it saves.
#[derive(Default)]
pub struct Syncer(OnceCell<Option<Thread>>);

struct Thread {
    files: Sender<Arc<File>>,
    outcomes: Receiver<io::Result<()>>,
}

impl Syncer {
    /// Runs `work`, and returns once the data of `file` is on disk too.
    pub fn sync_during(&self, file: &Arc<File>, work: impl FnOnce()) -> io::Result<()> {
        let thread = self.0.get_or_init(Thread::start).as_ref();
        let thread = thread.filter(|thread| thread.files.send(file.clone()).is_ok());
        work();
        thread.and_then(|thread| thread.outcomes.recv().ok()).unwrap_or_else(|| file.sync_data())
    }
}

impl Thread {
    fn start() -> Option<Self> {
        let ((files, queue), (done, outcomes)) = (mpsc::channel::<Arc<File>>(), mpsc::channel());
        let sync_each = move || queue.into_iter().try_for_each(|file| done.send(file.sync_data()));
        std::thread::Builder::new().spawn(sync_each).ok().map(|_| Self { files, outcomes })
    }
}
