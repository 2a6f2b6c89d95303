//! Child processes that always end: each has a deadline, and none inherits our stdin.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{Process, TimedPipe, stop_all};

/// A finished child's status and output.
pub struct Output {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Output {
    fn new(status: std::process::ExitStatus, stdout: Vec<u8>, stderr: &[u8]) -> Self {
        Self { status: status.code(), stdout, stderr: String::from_utf8_lossy(stderr).trim().to_owned() }
    }

    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{ErrorKind, Read};
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    const ROLE: &str = "FIELDBOOK_TEST_CHILD";

    /// This very test is the child, since no other program is on every system. It copies stdin to stderr.
    fn child() -> Process {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["a_child_is_fed_and_drained_or_else_stopped", "--nocapture"]).env(ROLE, "1");
        Process::spawn(command.stdin(Stdio::piped()).stderr(Stdio::piped()), true).unwrap()
    }

    #[test]
    fn a_child_is_fed_and_drained_or_else_stopped() {
        if std::env::var_os(ROLE).is_some() {
            std::io::copy(&mut std::io::stdin(), &mut std::io::stderr()).unwrap();
            std::process::exit(3);
        }
        // Far more than a pipe holds, so that writing it all before reading would hang.
        let input = "x".repeat(1 << 20);
        let output = child().finish(input.as_bytes(), Instant::now() + Duration::from_secs(120)).unwrap();
        assert!(output.status == Some(3) && output.stderr == input);

        let mut waiting = child();
        let (_stdin, mut stdout) = waiting.take_pipes().unwrap();
        stdout.deadline = Instant::now() + Duration::from_millis(200);
        assert_eq!(stdout.read_to_end(&mut Vec::new()).unwrap_err().kind(), ErrorKind::TimedOut);
        let ended = waiting.finish(b"", Instant::now() + Duration::from_millis(100));
        assert_eq!(ended.err().map(|error| error.kind()), Some(ErrorKind::TimedOut));
    }
}
