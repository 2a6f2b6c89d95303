//! Which names the code has, now and at earlier commits.
//!
//! A name is in the code if it is a whole word of a code file, or of the path of one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use foldhash::fast::RandomState;

use super::Progress;
use super::selection::{is_base_folder, is_code};
use super::tree::{self, Content, Tree};
use crate::git::{FileVersion, Git, TreeItem};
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
            (0..).zip(tree.files()).filter(|(_, file)| !self.0.is_empty() && is_code(&file.path))
        {
            progress("Reading the code", done, total);
            found.extend(self.found_in(file.path.as_bytes()));
            if let Content::Bytes(bytes) = tree::read(tree.git, &file)? {
                found.extend(self.found_in(&bytes));
            }
        }
        Ok(found)
    }
}

/// A flag such as `--dry-run` may be declared as `dry_run` or `dryRun`.
fn spellings(name: &str) -> BTreeSet<String> {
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

/// The wanted names in one file or folder.
#[derive(Default)]
pub struct Found<'n> {
    pub names: BTreeSet<&'n str>,
    /// Whether this clone lacks some of the content.
    pub is_incomplete: bool,
    /// Whether this is a folder with a code file somewhere in it.
    has_code: bool,
}

/// Looks through earlier commits for names that the present tree lacks. It reads no blob or tree twice.
pub struct EarlierCode<'a, 'n> {
    git: &'a Git,
    wanted: Wanted<'n>,
    by_object: HashMap<String, Rc<Found<'n>>>,
}

impl<'a, 'n> EarlierCode<'a, 'n> {
    pub fn new(present: &Tree<'a>, missing: Wanted<'n>) -> Self {
        let nothing = Rc::new(Found::default());
        let read_already = present.files().filter(|file| is_code(&file.path)).filter_map(|file| file.blob);
        Self {
            git: present.git,
            wanted: missing,
            by_object: read_already.map(|blob| (blob, nothing.clone())).collect(),
        }
    }

    pub fn in_commit(&mut self, commit: &str) -> Result<Rc<Found<'n>>> {
        self.in_folder(&format!("{commit}^{{tree}}"))
    }

    pub fn in_file(&mut self, file: &FileVersion) -> Result<Rc<Found<'n>>> {
        if let Some(known) = file.blob.as_ref().and_then(|blob| self.by_object.get(blob)) {
            return Ok(known.clone());
        }
        let found = Rc::new(match tree::read(self.git, file)? {
            Content::Bytes(bytes) => Found { names: self.wanted.found_in(&bytes), ..Found::default() },
            Content::TooLarge => Found::default(),
            Content::Missing => Found { is_incomplete: true, ..Found::default() },
        });
        self.by_object.extend(file.blob.clone().map(|blob| (blob, found.clone())));
        Ok(found)
    }

    /// Whether the file has the name, in its path or in its content.
    pub fn has(&mut self, file: Option<&FileVersion>, name: &str) -> Result<bool> {
        let Some(file) = file.filter(|file| is_code(&file.path)) else { return Ok(false) };
        Ok(self.wanted.found_in(file.path.as_bytes()).contains(name)
            || self.in_file(file)?.names.contains(name))
    }

    /// The code files of a commit that have the name.
    pub fn files_with(&mut self, commit: &str, name: &str) -> Result<Vec<String>> {
        let (mut files, mut folders) = (Vec::new(), vec![(String::new(), format!("{commit}^{{tree}}"))]);
        while let Some((folder, id)) = folders.pop() {
            let is_named = self.wanted.found_in(folder.as_bytes()).contains(name);
            if !is_named && !self.in_folder(&id)?.names.contains(name) {
                continue;
            }
            for TreeItem { name: part, id, is_folder } in self.code_items(&id)?.unwrap_or_default() {
                let path = format!("{folder}{part}");
                if is_folder {
                    folders.push((format!("{path}/"), id));
                } else if self.has(Some(&FileVersion { path: path.clone(), blob: Some(id) }), name)? {
                    files.push(path);
                }
            }
        }
        Ok(files)
    }

    fn in_folder(&mut self, id: &str) -> Result<Rc<Found<'n>>> {
        if let Some(known) = self.by_object.get(id) {
            return Ok(known.clone());
        }
        let items = self.code_items(id)?;
        let mut found = Found { is_incomplete: items.is_none(), ..Found::default() };
        for TreeItem { name, id, is_folder } in items.unwrap_or_default() {
            let in_name = self.wanted.found_in(name.as_bytes());
            let inside = if is_folder {
                self.in_folder(&id)?
            } else {
                self.in_file(&FileVersion { path: name, blob: Some(id) })?
            };
            // The name of a folder of documents is in no code file's path.
            found
                .names
                .extend(inside.names.iter().chain(in_name.iter().filter(|_| !is_folder || inside.has_code)));
            found.has_code |= !is_folder || inside.has_code;
            found.is_incomplete |= inside.is_incomplete;
        }
        let found = Rc::new(found);
        self.by_object.insert(id.to_owned(), found.clone());
        Ok(found)
    }

    fn code_items(&self, folder: &str) -> Result<Option<Vec<TreeItem>>> {
        let is_wanted =
            |item: &TreeItem| if item.is_folder { !is_base_folder(&item.name) } else { is_code(&item.name) };
        Ok(self.git.tree_items(folder)?.map(|items| items.into_iter().filter(is_wanted).collect()))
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
