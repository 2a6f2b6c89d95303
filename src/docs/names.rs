//! Which names the code has: those that are a whole word of a code file, or of a file's path.

use std::collections::{BTreeSet, HashMap, HashSet};

use foldhash::fast::RandomState;

use super::Progress;
use super::selection::{holds_samples, is_code, is_data, is_in_base, is_instruction_file, is_markdown};
use super::tree::{Content, Tree};
use crate::model::Result;

/// The names that are looked for, under each way in which code may spell them.
pub struct Wanted<'n>(HashMap<Vec<u8>, Vec<&'n str>, RandomState>);

impl<'n> Wanted<'n> {
    pub fn new(names: impl IntoIterator<Item = &'n str>) -> Self {
        let mut by_spelling: HashMap<_, Vec<_>, _> = HashMap::default();
        for name in names.into_iter().collect::<HashSet<_>>() {
            spellings(name)
                .into_iter()
                .for_each(|spelling| by_spelling.entry(spelling.into_bytes()).or_default().push(name));
        }
        Self(by_spelling)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that this word of the code is a spelling of.
    pub fn spelt(&self, word: &[u8]) -> impl Iterator<Item = &'n str> {
        self.0.get(word).into_iter().flatten().copied()
    }

    pub fn found_in(&self, bytes: &[u8]) -> HashSet<&'n str, RandomState> {
        let mut found = HashSet::default();
        if !is_binary(bytes) {
            each_word(bytes, |word| self.spelt(word).for_each(|name| _ = found.insert(name)));
        }
        found
    }

    /// Those that `tree` has.
    pub fn found_in_tree(&self, tree: &Tree, progress: Progress) -> Result<HashSet<&'n str, RandomState>> {
        let files: Vec<_> = tree.files().filter(|file| !self.is_empty() && !is_in_base(&file.path)).collect();
        let code: Vec<_> = files.iter().filter(|file| is_code(&file.path)).collect();
        let report = |done, total| progress("Reading the code", done, total);
        let in_code = tree.read_all(&code, report, |_: &mut (), _, content| match content {
            Content::Bytes(bytes) => self.found_in(&bytes),
            Content::TooLarge | Content::Missing => HashSet::default(),
        })?;
        // A skill is known by its file's name. A page that is named after a function does not prove that it exists.
        let named = files.iter().filter(|file| !is_markdown(&file.path) || is_instruction_file(&file.path));
        let in_paths = named.map(|file| self.found_in(file.path.as_bytes()));
        Ok(in_code.into_iter().chain(in_paths).flatten().collect())
    }
}

/// Those of these files' names that end a string in the code, outside its data, tests and examples.
pub fn quoted_in<'n>(tree: &Tree, names: BTreeSet<&'n str>, progress: Progress) -> Result<HashSet<&'n str>> {
    let is_program = |path: &str| is_code(path) && !is_data(path) && !path.split('/').any(holds_samples);
    let is_wanted = |path: &str| !names.is_empty() && is_program(path);
    let files: Vec<_> = tree.files().filter(|file| is_wanted(&file.path)).collect();
    let is_quoted = |bytes: &[u8], name: &str| {
        memchr::memmem::find_iter(bytes, name).any(|at| {
            let (before, after) = (bytes[..at].last(), bytes.get(at + name.len()));
            matches!((before, after), (Some(b'"' | b'\'' | b'/'), Some(b'"' | b'\'')))
        })
    };
    let report = |done, total| progress("Looking for file names in the code", done, total);
    let found =
        tree.read_all(&files.iter().collect::<Vec<_>>(), report, |_: &mut (), _, content| match content {
            Content::Bytes(bytes) => names.iter().copied().filter(|name| is_quoted(&bytes, name)).collect(),
            Content::TooLarge | Content::Missing => Vec::new(),
        })?;
    Ok(found.into_iter().flatten().collect())
}

pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some()
}

/// A flag such as `--dry-run` may be declared as `dry_run` or `dryRun`, and a word such as `LOW` as `low`.
fn spellings(name: &str) -> BTreeSet<String> {
    let capitalised = |part: &str| {
        part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)).collect::<String>()
    };
    let mut parts = name.split('-');
    let camel: String = parts.next().map(str::to_owned).into_iter().chain(parts.map(capitalised)).collect();
    let is_word_in_capitals = name.bytes().all(|byte| byte.is_ascii_uppercase());
    let small = is_word_in_capitals.then(|| name.to_lowercase());
    [name.to_owned(), name.replace('-', "_"), camel].into_iter().chain(small).collect()
}

/// Whether each byte is a letter, a digit, `_` or `-`. Every byte of the code is looked up here.
const IN_A_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        byte += 1;
    }
    table
};

fn is_word_byte(byte: u8) -> bool {
    IN_A_WORD[usize::from(byte)]
}

/// Gives `a-b` both whole and in its parts.
pub fn each_word(bytes: &[u8], mut visit: impl FnMut(&[u8])) {
    for mut run in bytes.split(|byte| !is_word_byte(*byte)).filter(|run| run.len() > 2) {
        while let [b'-', rest @ ..] | [rest @ .., b'-'] = run {
            run = rest;
        }
        visit(run);
        if run.contains(&b'-') {
            run.split(|byte| *byte == b'-').for_each(&mut visit);
        }
    }
}

/// The word that took the place of `name` in the lines that had it, if they agree on one.
pub fn replacement(name: &str, before: &str, after: &str) -> Option<String> {
    let old_lines: HashSet<&str> = before.lines().map(str::trim).collect();
    let new_lines: Vec<&str> =
        after.lines().map(str::trim).filter(|line| !old_lines.contains(line)).collect();
    let mut old_words = HashSet::new();
    each_word(before.as_bytes(), |word| _ = old_words.insert(word.to_vec()));
    let mut replacements = BTreeSet::new();
    for (start, end) in old_lines.iter().filter_map(|line| line.split_once(name)) {
        let between = new_lines.iter().filter_map(|line| line.strip_prefix(start)?.strip_suffix(end));
        let is_new_word = |word: &&str| {
            word.len() > 2 && word.bytes().all(is_word_byte) && !old_words.contains(word.as_bytes())
        };
        replacements.extend(between.filter(is_new_word));
    }
    replacements.pop_first().filter(|_| replacements.is_empty()).map(str::to_owned)
}
