//! A kept git, such as `cat-file`, which answers a question without the cost of a new process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::time::Instant;

use crate::platform::child::{Process, TimedPipe};

/// An object of the repository.
pub struct Object {
    pub id: String,
    /// `blob`, `tree`, `commit` or `tag`.
    pub kind: String,
    /// `None` if the object is larger than was asked for.
    pub bytes: Option<Vec<u8>>,
}

/// After an error its stream is out of step, and it must be dropped.
pub struct Dialogue {
    requests: ChildStdin,
    replies: BufReader<TimedPipe>,
    _process: Process,
}

impl Dialogue {
    pub fn start(mut git: Command) -> io::Result<Self> {
        git.stdin(Stdio::piped()).stderr(Stdio::null());
        let mut process = Process::spawn(&mut git, true)?;
        let (requests, replies) = process.take_pipes()?;
        let replies = BufReader::with_capacity(1 << 16, replies);
        Ok(Self { requests, replies, _process: process })
    }

    /// Asks a git that was started with `--stdin -z`, and reads `count` fields of its answer.
    pub fn fields(&mut self, question: &str, count: usize, deadline: Instant) -> io::Result<Vec<String>> {
        self.replies.get_mut().deadline = deadline;
        self.requests.write_all(format!("{question}\0").as_bytes())?;
        let mut fields = (&mut self.replies).split(0);
        let next = |_| {
            let field = fields.next().ok_or(io::ErrorKind::UnexpectedEof)??;
            Ok(String::from_utf8_lossy(&field).into_owned())
        };
        (0..count).map(next).collect()
    }

    /// Asks `cat-file --batch`.
    pub fn object(&mut self, name: &str, max_bytes: u64, deadline: Instant) -> io::Result<Option<Object>> {
        self.ask(name)?;
        self.answer(max_bytes, deadline)
    }

    /// Asks `cat-file --batch` for one object on each line, without a wait for the answers.
    pub fn ask(&mut self, names: &str) -> io::Result<()> {
        self.requests.write_all(format!("{names}\n").as_bytes())
    }

    pub fn answer(&mut self, max_bytes: u64, deadline: Instant) -> io::Result<Option<Object>> {
        self.replies.get_mut().deadline = deadline;
        let mut header = String::new();
        if self.replies.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // Anything but `<id> <kind> <size>` is the name again, then `missing` or `ambiguous`.
        let [id, kind, size] = header.split_whitespace().collect::<Vec<_>>()[..] else { return Ok(None) };
        let Ok(size) = size.parse::<u64>() else { return Ok(None) };
        let mut content = (&mut self.replies).take(size);
        let mut bytes = (size <= max_bytes).then(|| Vec::with_capacity(size.min(1 << 24) as usize));
        match &mut bytes {
            Some(bytes) => drop(content.read_to_end(bytes)?),
            None => drop(io::copy(&mut content, &mut io::sink())?),
        }
        self.replies.read_exact(&mut [0])?;
        Ok(Some(Object { id: id.to_owned(), kind: kind.to_owned(), bytes }))
    }
}
