//! Which names the code has: those that are a whole word of a code file, or of any file's path.

use std::collections::{BTreeSet, HashMap, HashSet};

use foldhash::fast::RandomState;

use super::Progress;
use super::selection::{is_code, is_in_base};
use super::tree::{self, Content, Tree};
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

    pub fn found_in(&self, bytes: &[u8]) -> BTreeSet<&'n str> {
        let mut found = BTreeSet::new();
        let is_binary = memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some();
        if !is_binary {
            each_word(bytes, |word| found.extend(self.spelt(word)));
        }
        found
    }

    /// Those that `tree` has.
    pub fn found_in_tree(&self, tree: &Tree, progress: Progress) -> Result<HashSet<&'n str>> {
        let (mut found, total) = (HashSet::new(), tree.files().len() as u64);
        for (done, file) in
            (0..).zip(tree.files()).filter(|(_, file)| !self.is_empty() && !is_in_base(&file.path))
        {
            progress("Reading the code", done, total);
            found.extend(self.found_in(file.path.as_bytes()));
            if is_code(&file.path)
                && let Content::Bytes(bytes) = tree::read(tree.git, &file)?
            {
                found.extend(self.found_in(&bytes));
            }
        }
        Ok(found)
    }
}

/// A flag such as `--dry-run` may be declared as `dry_run` or `dryRun`.
pub fn spellings(name: &str) -> BTreeSet<String> {
    let capitalised = |part: &str| {
        part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)).collect::<String>()
    };
    let mut parts = name.split('-');
    let camel: String = parts.next().map(str::to_owned).into_iter().chain(parts.map(capitalised)).collect();
    BTreeSet::from([name.to_owned(), name.replace('-', "_"), camel])
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Gives `a-b` both whole and in its parts.
pub fn each_word(bytes: &[u8], mut visit: impl FnMut(&[u8])) {
    for mut run in bytes.split(|byte| !is_word_byte(*byte) && *byte != b'-').filter(|run| run.len() > 2) {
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
            word.len() > 2
                && word.bytes().all(|byte| is_word_byte(byte) || byte == b'-')
                && !old_words.contains(word.as_bytes())
        };
        replacements.extend(between.filter(is_new_word));
    }
    replacements.pop_first().filter(|_| replacements.is_empty()).map(str::to_owned)
}
