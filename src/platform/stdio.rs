//! What this process's standard streams are joined to. Nothing here reads or writes them.

use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, fstat};

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// `None` unless the stream is a terminal. One that does not tell its width has 80 columns.
    pub fn terminal_width(self) -> Option<usize> {
        fn width(stream: impl IsTerminal + AsFd) -> Option<usize> {
            let columns = |stream| terminal_size::terminal_size_of(stream).map(|(width, _)| width.0);
            stream.is_terminal().then(|| columns(stream).unwrap_or(80).into())
        }
        match self {
            Self::Stdout => width(io::stdout()),
            Self::Stderr => width(io::stderr()),
        }
    }
}

pub fn is_stdin_a_pipe() -> bool {
    fstat(io::stdin()).is_ok_and(|about| FileType::from_raw_mode(about.st_mode) == FileType::Fifo)
}

/// Waits up to `timeout` for stdin to have input or to end, and says whether it did.
pub fn wait_for_stdin(timeout: Duration) -> bool {
    let timeout = Timespec::try_from(timeout).ok();
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], timeout.as_ref()) == Ok(1)
}
