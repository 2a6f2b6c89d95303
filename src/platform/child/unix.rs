//! Children on Unix, whose pipes are polled.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::Output;

/// How often a wait looks whether the child has ended while something else holds its pipes open.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Pid>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child that is still running, for a server that is about to exit.
pub fn stop_all() {
    running().iter().for_each(|pid| signal(*pid, Signal::TERM));
    if !running().is_empty() {
        std::thread::sleep(POLL_INTERVAL);
    }
    running().iter().for_each(|pid| signal(*pid, Signal::KILL));
}

fn signal(pid: Pid, signal: Signal) {
    // Either call fails harmlessly if the child leads no group, or has just ended.
    let _ = kill_process_group(pid, signal);
    let _ = kill_process(pid, signal);
}

/// A child that is killed, with all that it started, when this is dropped.
pub struct Process {
    child: Child,
}

impl Process {
    /// A child in a group of its own can be killed with its children, but cannot use the terminal.
    pub fn spawn(command: &mut Command, own_group: bool) -> io::Result<Self> {
        if own_group {
            command.process_group(0);
        }
        let mut running = running();
        let child = command.stdout(Stdio::piped()).spawn()?;
        running.push(Pid::from_child(&child));
        Ok(Self { child })
    }

    /// The ends of a piped stdin and of stdout, for a child that answers one request after another.
    pub fn take_pipes(&mut self) -> io::Result<(ChildStdin, TimedPipe)> {
        let pipes = self.child.stdin.take().zip(self.child.stdout.take());
        let (stdin, pipe) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((stdin, TimedPipe { pipe, deadline: Instant::now() }))
    }

    /// Feeds `input`, collects the output and waits. Past the deadline the error is `TimedOut`.
    pub fn finish(mut self, mut input: &[u8], deadline: Instant) -> io::Result<Output> {
        let (mut stdin, mut stdout, mut stderr) =
            (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take());
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let mut pause = Duration::from_micros(50);
        let pipes = [stdin.as_ref().map(AsFd::as_fd), stdout.as_ref().map(AsFd::as_fd)];
        for pipe in pipes.into_iter().chain([stderr.as_ref().map(AsFd::as_fd)]).flatten() {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        loop {
            let status = self.child.try_wait()?;
            feed(&mut stdin, &mut input);
            drain(&mut stdout, &mut out)?;
            drain(&mut stderr, &mut err)?;
            if let Some(status) = status {
                return Ok(Output::new(status, out, &err));
            }
            let mut waiting: Vec<PollFd> = Vec::new();
            waiting.extend(stdin.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
            waiting.extend(stdout.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            waiting.extend(stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            let slice = if waiting.is_empty() { pause } else { POLL_INTERVAL };
            pause = if waiting.is_empty() { (pause * 2).min(POLL_INTERVAL) } else { pause };
            wait(&mut waiting, slice, deadline)?;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let pid = Pid::from_child(&self.child);
        running().retain(|other| *other != pid);
        if matches!(self.child.try_wait(), Ok(None)) {
            // Asked first, a child such as git removes its lock files.
            signal(pid, Signal::TERM);
            let asked = Instant::now();
            while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < 4 * POLL_INTERVAL {
                std::thread::sleep(Duration::from_micros(100));
            }
            let _ = kill_process_group(pid, Signal::KILL);
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// A child's stdout. Past the deadline, reading it fails with `TimedOut`.
pub struct TimedPipe {
    pipe: ChildStdout,
    pub deadline: Instant,
}

impl Read for TimedPipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let slice = Duration::from_secs(1);
        while !wait(&mut [PollFd::new(&self.pipe, PollFlags::IN)], slice, self.deadline)? {}
        self.pipe.read(buffer)
    }
}

/// Waits up to `slice` for a pipe to be ready, and says whether one is.
fn wait(pipes: &mut [PollFd], slice: Duration, deadline: Instant) -> io::Result<bool> {
    let left = deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
    let timeout = Timespec::try_from(slice.min(left)).map_err(io::Error::other)?;
    match poll(pipes, Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Writes what the pipe will take, and closes it when all is written or the child stops reading.
fn feed(pipe: &mut Option<impl Write>, input: &mut &[u8]) {
    while let Some(open) = pipe {
        match open.write(input) {
            Ok(written) if written < input.len() => *input = &input[written..],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
            _ => *pipe = None,
        }
    }
}

fn drain(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) -> io::Result<()> {
    match pipe.as_mut().map(|open| open.read_to_end(into)) {
        Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
        Some(Err(error)) => return Err(error),
        _ => *pipe = None,
    }
    Ok(())
}
