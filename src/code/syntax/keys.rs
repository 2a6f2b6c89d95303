//! The keys of a data file, as definitions whose names are dotted paths.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::definition::{Definition, Extent};
use crate::model::cited::LineRange;

/// Keys with a longer path are not listed, which bounds the work on generated or hostile files.
const MAX_PATH_BYTES: usize = 512;

/// Reads a data file, unless it is not valid.
pub type ReadData = fn(&str) -> Option<Value>;

/// A value in a data file.
pub struct Value {
    /// Of what it means, whatever its layout and comments.
    pub hash: u64,
    pub lines: LineRange,
    /// Each starts at the line of its key. Those of a list have their index for a key.
    pub members: Vec<(String, Value)>,
}

impl Value {
    /// `kind` tells values apart that have the same text, as the string "1" and the number do.
    pub fn scalar(kind: &str, text: &str, lines: LineRange) -> Self {
        Self {
            hash: xxh3_64_with_seed(text.as_bytes(), xxh3_64(kind.as_bytes())),
            lines,
            members: Vec::new(),
        }
    }

    /// The lines grow to hold all the members.
    pub fn map(kind: &str, members: Vec<(String, Value)>, lines: LineRange) -> Self {
        let mut map = Self::scalar(kind, "", lines);
        for (key, value) in &members {
            map.hash =
                xxh3_64_with_seed(&value.hash.to_le_bytes(), xxh3_64_with_seed(key.as_bytes(), map.hash));
            map.lines =
                LineRange::new(map.lines.start.min(value.lines.start), map.lines.end.max(value.lines.end));
        }
        Self { members, ..map }
    }

    pub fn list(items: impl IntoIterator<Item = Value>, lines: LineRange) -> Self {
        Self::map("list", (0..).map(|index: usize| index.to_string()).zip(items).collect(), lines)
    }

    /// The value as a member, whose key stands on `line`.
    pub fn under(self, key: &str, line: usize) -> (String, Self) {
        (
            key.to_owned(),
            Self { lines: LineRange::new(line.min(self.lines.start), self.lines.end.max(line)), ..self },
        )
    }

    /// Every key inside it, outermost first.
    pub fn keys(&self) -> Vec<Definition> {
        let mut keys = Vec::new();
        self.list_keys("", &mut keys);
        keys
    }

    fn list_keys(&self, prefix: &str, keys: &mut Vec<Definition>) {
        for (key, value) in self.members.iter().filter(|(key, _)| prefix.len() + key.len() <= MAX_PATH_BYTES)
        {
            keys.push(Definition {
                qualified: format!("{prefix}{key}"),
                lines: value.lines,
                comments_start: value.lines.start,
                is_secondary: false,
                extent: Extent::Key(value.hash),
            });
            value.list_keys(&format!("{prefix}{key}."), keys);
        }
    }
}

/// Finds the lines of byte ranges in one text.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn lines(&self, bytes: std::ops::Range<usize>) -> LineRange {
        let line = |offset: usize| self.0.partition_point(|end| *end < offset) + 1;
        LineRange::new(line(bytes.start), line(bytes.end.saturating_sub(1)))
    }
}

/// The keys that a typed path means: those with that very path, or else the least nested that end in it.
/// A part may be quoted, and an index may be in brackets.
pub fn find<'a>(keys: impl Iterator<Item = &'a Definition> + Clone, typed: &str) -> Vec<Definition> {
    let plain = typed.replace(['"', '\'', ']'], "").replace('[', ".").replace("::", ".");
    let ending_in = |path: &str| {
        let ending = format!(".{path}");
        let fitting = keys.clone().filter(|key| key.qualified == path || key.qualified.ends_with(&ending));
        let depth = |key: &Definition| key.qualified.matches('.').count();
        let least = fitting.clone().map(depth).min()?;
        Some(fitting.filter(|key| depth(key) == least).cloned().collect())
    };
    ending_in(typed).or_else(|| ending_in(plain.trim_start_matches(['.', '$']))).unwrap_or_default()
}
