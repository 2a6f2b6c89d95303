//! What this process's standard streams are joined to. Nothing here takes their input or writes to them.

use std::io::{self, IsTerminal};
#[cfg(unix)]
use std::os::fd::AsFd as AsStream;
#[cfg(windows)]
use std::os::windows::io::AsHandle as AsStream;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// `None` unless the stream is a terminal. One that does not tell its width has 80 columns.
    pub fn terminal_width(self) -> Option<usize> {
        fn width(stream: impl IsTerminal + AsStream) -> Option<usize> {
            let columns = |stream| terminal_size::terminal_size_of(stream).map(|(width, _)| width.0);
            stream.is_terminal().then(|| columns(stream).unwrap_or(80).into())
        }
        let width = match self {
            Self::Stdout => width(io::stdout()),
            Self::Stderr => width(io::stderr()),
        };
        #[cfg(windows)]
        if width.is_some() {
            self.allow_colour();
        }
        width
    }

    /// An older console prints the codes of colours as text, unless it is told otherwise.
    #[cfg(windows)]
    fn allow_colour(self) {
        use winapi_util::console::Console;
        let console = if matches!(self, Self::Stdout) { Console::stdout() } else { Console::stderr() };
        let _ = console.and_then(|mut console| console.set_virtual_terminal_processing(true));
    }
}

#[cfg(windows)]
pub fn is_stdin_a_pipe() -> bool {
    winapi_util::file::typ(winapi_util::HandleRef::stdin()).is_ok_and(|kind| kind.is_pipe())
}

#[cfg(unix)]
pub fn is_stdin_a_pipe() -> bool {
    use rustix::fs::{FileType, fstat};
    fstat(io::stdin()).is_ok_and(|about| FileType::from_raw_mode(about.st_mode) == FileType::Fifo)
}

/// Waits up to `timeout` for stdin to have input or to end, and says whether it did.
#[cfg(unix)]
pub fn wait_for_stdin(timeout: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let timeout = Timespec::try_from(timeout).ok();
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], timeout.as_ref()) == Ok(1)
}

/// Waits up to `timeout` for stdin to have input or to end, and says whether it did. If not, stdin stays locked.
#[cfg(windows)]
pub fn wait_for_stdin(timeout: Duration) -> bool {
    use std::io::BufRead;
    // What the thread reads stays in the buffer that all readers of stdin share.
    let (sender, filled) = std::sync::mpsc::channel();
    let fill = move || sender.send(io::stdin().lock().fill_buf().is_ok());
    std::thread::Builder::new().spawn(fill).is_ok() && filled.recv_timeout(timeout).is_ok()
}
