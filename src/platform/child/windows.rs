//! Children on Windows. A pipe there cannot be polled, so each has a thread that waits on it.

use std::io::{self, Cursor, Read, Write};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::Output;

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// The longest pause between two looks at whether the child has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How long an ended child's pipes may stay open, as when something that it started holds them.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child that is still running, for a server that is about to exit.
pub fn stop_all() {
    running().iter().for_each(|id| kill_tree(*id));
}

/// The id cannot have passed to another process, since its [`Process`] still holds a handle.
fn kill_tree(id: u32) {
    let mut command = Command::new("taskkill");
    command.args(["/T", "/F", "/PID", &id.to_string()]).creation_flags(CREATE_NO_WINDOW);
    let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
}

/// A child that is killed, with all that it started, when this is dropped.
pub struct Process {
    child: Child,
}

impl Process {
    /// A child in a group of its own cannot use the terminal.
    pub fn spawn(command: &mut Command, own_group: bool) -> io::Result<Self> {
        if own_group {
            command.creation_flags(CREATE_NO_WINDOW);
        }
        let mut running = running();
        let child = command.stdout(Stdio::piped()).spawn()?;
        running.push(child.id());
        Ok(Self { child })
    }

    /// The ends of a piped stdin and of stdout, for a child that answers one request after another.
    pub fn take_pipes(&mut self) -> io::Result<(ChildStdin, TimedPipe)> {
        let pipes = self.child.stdin.take().zip(self.child.stdout.take());
        let (stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((stdin, TimedPipe::new(stdout)?))
    }

    /// Feeds `input`, collects the output and waits. Past the deadline the error is `TimedOut`.
    pub fn finish(mut self, input: &[u8], deadline: Instant) -> io::Result<Output> {
        if let Some(mut stdin) = self.child.stdin.take() {
            let input = input.to_vec();
            thread::Builder::new().spawn(move || stdin.write_all(&input))?;
        }
        let stdout = self.child.stdout.take().map(TimedPipe::new).transpose()?;
        let stderr = self.child.stderr.take().map(TimedPipe::new).transpose()?;
        let mut pause = Duration::from_micros(100);
        let status = loop {
            match self.child.try_wait()? {
                Some(status) => break status,
                None if Instant::now() > deadline => return Err(io::ErrorKind::TimedOut.into()),
                None => thread::sleep(pause),
            }
            pause = (pause * 2).min(POLL_INTERVAL);
        };
        let deadline = Instant::now() + DRAIN_TIMEOUT;
        Ok(Output::new(status, drain(stdout, deadline)?, &drain(stderr, deadline)?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        running().retain(|other| *other != self.child.id());
        // A child whose stdin was closed ends by itself, and that spares starting `taskkill`.
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) {
            if asked.elapsed() > 20 * POLL_INTERVAL {
                kill_tree(self.child.id());
                let _ = self.child.kill().and_then(|()| self.child.wait());
                return;
            }
            thread::sleep(POLL_INTERVAL / 5);
        }
    }
}

fn drain(pipe: Option<TimedPipe>, deadline: Instant) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match pipe.map(|pipe| TimedPipe { deadline, ..pipe }.read_to_end(&mut bytes)) {
        Some(Err(error)) if error.kind() != io::ErrorKind::TimedOut => Err(error),
        _ => Ok(bytes),
    }
}

/// A child's output. Past the deadline, reading it fails with `TimedOut`.
pub struct TimedPipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    pub deadline: Instant,
}

impl TimedPipe {
    fn new(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = pipe.read(&mut buffer).map(|length| buffer[..length].to_vec());
                let is_last = !chunk.as_ref().is_ok_and(|bytes| !bytes.is_empty());
                if sender.send(chunk).is_err() || is_last {
                    return;
                }
            }
        })?;
        Ok(Self { chunks, current: Cursor::default(), deadline: Instant::now() })
    }
}

impl Read for TimedPipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            match self.chunks.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.current.read(buffer)
    }
}
