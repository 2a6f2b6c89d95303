//! A thread that waits for the disk, so that a write can go on meanwhile.

use std::cell::OnceCell;
use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender, SyncSender};

use crate::platform::sync::sync_file;

/// A file to sync, and who is told how that went.
type Job = (Arc<File>, SyncSender<io::Result<()>>);

/// The thread is kept from the first use on, since starting one costs about what it saves.
#[derive(Default)]
pub struct Syncer(OnceCell<Sender<Job>>);

impl Syncer {
    /// Runs `work`, and returns once the data of `file` is on disk too.
    pub fn sync_during(&self, file: &Arc<File>, work: impl FnOnce()) -> io::Result<()> {
        let (done, outcome) = mpsc::sync_channel(1);
        // A job that no thread takes is dropped, and then no outcome comes.
        let _ = self.0.get_or_init(start).send((file.clone(), done));
        work();
        outcome.recv().unwrap_or_else(|_| sync_file(file))
    }
}

fn start() -> Sender<Job> {
    let (jobs, queue) = mpsc::channel::<Job>();
    let sync_each = move || queue.into_iter().for_each(|(file, done)| drop(done.send(sync_file(&file))));
    let _ = std::thread::Builder::new().spawn(sync_each);
    jobs
}

#[cfg(test)]
mod tests {
    use std::os::fd::OwnedFd;

    use super::*;

    #[test]
    fn each_sync_gives_its_own_outcome_with_or_without_a_thread() {
        let pipe = Arc::new(File::from(OwnedFd::from(io::pipe().unwrap().1)));
        let file = Arc::new(tempfile::tempfile().unwrap());
        let unheard = mpsc::channel().0;
        for syncer in [Syncer::default(), Syncer(unheard.into())] {
            let mut runs = 0;
            let synced = [&file, &pipe, &file].map(|file| syncer.sync_during(file, || runs += 1).is_ok());
            assert_eq!((synced, runs), ([true, false, true], 3));
        }
    }
}
