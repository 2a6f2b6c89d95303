//! Reads lines of JSON-RPC, and finds the ids in a line that no parser will take.

use std::io::{self, BufRead, Read};

use serde_json::Value;

use crate::model::limits::MAX_INPUT_BYTES;

/// The most that is kept of one key or value. No id is as long.
const TOKEN_BYTES: usize = 1024;

pub enum Line {
    Whole(Vec<u8>),
    /// A line past the limit, of which only the envelopes were kept.
    TooLong(Vec<Envelope>),
}

/// The next line, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut read_some = |line: &mut Vec<u8>| input.take(MAX_INPUT_BYTES as u64 + 2).read_until(b'\n', line);
    let mut line = Vec::new();
    let length = read_some(&mut line)?;
    let has_ended = line.ends_with(b"\n") || length < MAX_INPUT_BYTES + 2;
    if has_ended && line.trim_ascii_end().len() <= MAX_INPUT_BYTES {
        line.truncate(line.trim_ascii_end().len());
        return Ok((length > 0).then_some(Line::Whole(line)));
    }
    let mut scanner = Scanner::default();
    loop {
        line.iter().for_each(|byte| scanner.take(*byte));
        let has_ended = line.ends_with(b"\n");
        line.clear();
        if has_ended || read_some(&mut line)? == 0 {
            return Ok(Some(Line::TooLong(scanner.finish())));
        }
    }
}

/// What the outermost keys of one message say of it.
#[derive(Default)]
pub struct Envelope {
    /// Null if there is one that cannot be read.
    pub id: Option<Value>,
    pub has_method: bool,
    /// Whether it has a `result` or an `error`, as the answer to a request of ours does.
    pub has_outcome: bool,
}

/// The envelope of each message on a line, however malformed the rest is.
pub fn envelopes(line: &[u8]) -> Vec<Envelope> {
    let mut scanner = Scanner::default();
    line.iter().for_each(|byte| scanner.take(*byte));
    scanner.finish()
}

/// Follows only quotes and brackets, so it needs neither valid text nor a stack.
#[derive(Default)]
struct Scanner {
    found: Vec<Envelope>,
    /// How many brackets are open, from the brace of the message on.
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// The outermost key or value that is being read.
    token: Vec<u8>,
    is_in_id: bool,
    /// The end of the line, in its last `TOKEN_BYTES` or more.
    tail: Vec<u8>,
}

impl Scanner {
    fn take(&mut self, byte: u8) {
        if self.tail.len() == 2 * TOKEN_BYTES {
            self.tail.drain(..TOKEN_BYTES);
        }
        self.tail.push(byte);
        match (byte, self.depth) {
            _ if self.is_escaped => self.is_escaped = false,
            (b'"', _) => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => self.is_escaped = byte == b'\\',
            (b'{', 0) => {
                self.found.push(Envelope::default());
                self.depth = 1;
                return;
            }
            (_, 0) => {}
            (b':', 1) => return self.end_key(),
            (b',', 1) => return self.end_value(),
            (b'}' | b']', 1) => {
                self.depth = 0;
                return self.end_value();
            }
            (b'{' | b'[', _) => self.depth += 1,
            (b'}' | b']', _) => self.depth -= 1,
            _ => {}
        }
        if self.depth == 1 && self.token.len() < TOKEN_BYTES {
            self.token.push(byte);
        }
    }

    fn end_key(&mut self) {
        let key = self.token.trim_ascii();
        self.is_in_id = key == br#""id""#;
        if let Some(envelope) = self.found.last_mut() {
            envelope.has_method |= key == br#""method""#;
            envelope.has_outcome |= key == br#""result""# || key == br#""error""#;
        }
        self.token.clear();
    }

    fn end_value(&mut self) {
        if let Some(envelope) = self.found.last_mut().filter(|_| self.is_in_id) {
            envelope.id = Some(serde_json::from_slice(&self.token).unwrap_or_default());
        }
        self.is_in_id = false;
        self.token.clear();
    }

    fn finish(mut self) -> Vec<Envelope> {
        self.end_value();
        // A stray quote or bracket hides the keys after it, and some clients put the id last.
        let is_unbalanced = self.depth > 0 || self.is_in_string;
        if let Some(envelope) = self.found.last_mut().filter(|last| is_unbalanced && last.id.is_none()) {
            envelope.id = Some(closing_id(&self.tail).unwrap_or_default());
        }
        self.found
    }
}

/// The id of a line that ends as `"id": 7}` does.
fn closing_id(tail: &[u8]) -> Option<Value> {
    let after_key = &tail[memchr::memmem::rfind(tail, br#""id""#)? + br#""id""#.len()..];
    serde_json::from_slice(after_key.trim_ascii().strip_prefix(b":")?.strip_suffix(b"}")?).ok()
}
