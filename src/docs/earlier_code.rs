//! Which names the code declared at earlier commits.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use foldhash::fast::RandomState;
use xxhash_rust::xxh3::xxh3_64;

use super::Progress;
use super::declarations::{Declaration, declaration};
use super::names::{Wanted, each_word, is_binary};
use super::selection::{file_name, holds_samples, is_code, may_declare};
use super::tree::{self, Content, Tree};
use crate::git::FileVersion;
use crate::model::Result;

/// A longer line is generated, or is data.
const LONGEST_LINE: usize = 400;

/// The wanted names that some content declares.
type Declared<'n> = BTreeMap<&'n str, Declaration>;

/// What each line declares, by its digest. The versions of a file share nearly all their lines.
type KnownLines<'n> = HashMap<u64, Vec<(&'n str, Declaration)>, RandomState>;

/// The wanted names that one commit declares.
#[derive(Clone, Default)]
pub struct AtCommit<'n> {
    /// How each name is declared in each file.
    declared: BTreeMap<(&'n str, Rc<str>), Declaration>,
    /// The files whose content this clone lacks.
    unread: BTreeSet<Rc<str>>,
}

impl<'n> AtCommit<'n> {
    pub fn files_declaring(&self, name: &'n str) -> impl Iterator<Item = Rc<str>> {
        self.declarations(name).map(|(file, _)| file.clone())
    }

    /// Each file that declares the name, and how.
    pub fn declarations(&self, name: &'n str) -> impl Iterator<Item = (&Rc<str>, Declaration)> {
        let from_name = self.declared.range((name, Rc::from(""))..);
        from_name.take_while(move |((other, _), _)| *other == name).map(|((_, file), how)| (file, *how))
    }

    pub fn is_incomplete(&self) -> bool {
        !self.unread.is_empty()
    }
}

/// Looks through earlier commits for names that the present tree lacks. It reads no blob twice.
pub struct EarlierCode<'a, 'n> {
    present: &'a Tree<'a>,
    wanted: Wanted<'n>,
    /// `None` for a blob that this clone lacks.
    by_blob: HashMap<String, Option<Declared<'n>>, RandomState>,
    /// For the files that are read one at a time.
    known_lines: KnownLines<'n>,
}

impl<'a, 'n> EarlierCode<'a, 'n> {
    pub fn new(present: &'a Tree<'a>, missing: Wanted<'n>) -> Self {
        let read_already = present.files().filter(|file| is_code(&file.path)).filter_map(|file| file.blob);
        Self {
            present,
            wanted: missing,
            known_lines: KnownLines::default(),
            by_blob: read_already.map(|blob| (blob, Some(Declared::new()))).collect(),
        }
    }

    /// What each of these commits declares. It goes from the present through each in turn, so the work is
    /// least if they come newest first.
    pub fn at(&mut self, commits: &[&str], progress: Progress) -> Result<Vec<AtCommit<'n>>> {
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let report = |done, total| progress("Comparing earlier commits", done, total);
        let mut steps = self.present.git.changes_along(&self.present.commit, commits, report)?;
        for step in &mut steps {
            step.retain(|change| {
                change.after.iter().chain(&change.before).take(1).any(|it| may_declare(&it.path))
            });
        }
        let edited = self.present.uncommitted.iter().flatten().filter_map(|change| change.before.as_ref());
        let edited: Vec<_> = edited.filter(|file| may_declare(&file.path)).collect();
        let versions = steps.iter().flatten().filter_map(|change| change.after.as_ref());
        self.read(versions.chain(edited.iter().copied()), progress)?;

        let mut state = AtCommit::default();
        edited.iter().for_each(|file| self.enter(file, &mut state));
        let mut all = Vec::new();
        for step in &steps {
            step.iter()
                .filter_map(|change| change.before.as_ref())
                .for_each(|file| self.leave(file, &mut state));
            step.iter()
                .filter_map(|change| change.after.as_ref())
                .for_each(|file| self.enter(file, &mut state));
            all.push(state.clone());
        }
        Ok(all)
    }

    /// Reads those of these files that are not known yet, all at once.
    pub fn read<'f>(
        &mut self,
        files: impl Iterator<Item = &'f FileVersion>,
        progress: Progress,
    ) -> Result<()> {
        let mut is_new = |blob: &String| {
            !self.by_blob.contains_key(blob) && self.by_blob.insert(blob.clone(), None).is_none()
        };
        let mut files: Vec<_> = files.filter(|file| file.blob.as_ref().is_some_and(&mut is_new)).collect();
        // Git stores the versions of a file as changes to each other, and unpacks them fastest in a row.
        files.sort_by_key(|file| &file.path);
        let wanted = &self.wanted;
        let report = |done, total| progress("Reading earlier code", done, total);
        let found =
            self.present.read_all(&files, report, |known, _, content| declared_in(wanted, known, content))?;
        self.by_blob.extend(files.iter().filter_map(|file| file.blob.clone()).zip(found));
        Ok(())
    }

    /// Whether the file declares the name, or has it as its own.
    pub fn declares(&mut self, file: Option<&FileVersion>, name: &str) -> Result<bool> {
        let Some(file) = file.filter(|file| is_code(&file.path)) else { return Ok(false) };
        let has = |declared: &Option<Declared>| declared.as_ref().is_some_and(|it| it.contains_key(name));
        if self.named_by(&file.path).any(|own| own == name) {
            return Ok(true);
        }
        if let Some(known) = file.blob.as_ref().and_then(|blob| self.by_blob.get(blob)) {
            return Ok(has(known));
        }
        let declared = declared_in(&self.wanted, &mut self.known_lines, tree::read(self.present.git, file)?);
        let is_declared = has(&declared);
        self.by_blob.extend(file.blob.clone().map(|blob| (blob, declared)));
        Ok(is_declared)
    }

    fn enter(&self, file: &FileVersion, state: &mut AtCommit<'n>) {
        state.declared.extend(self.names_of(file).map(|(name, how)| ((name, Rc::from(&*file.path)), how)));
        if matches!(file.blob.as_ref().and_then(|blob| self.by_blob.get(blob)), Some(None)) {
            state.unread.insert(Rc::from(&*file.path));
        }
    }

    fn leave(&self, file: &FileVersion, state: &mut AtCommit<'n>) {
        self.names_of(file).for_each(|(name, _)| _ = state.declared.remove(&(name, Rc::from(&*file.path))));
        state.unread.remove(&*file.path);
    }

    /// The names that a file which has been read gives the project.
    fn names_of(&self, file: &FileVersion) -> impl Iterator<Item = (&'n str, Declaration)> {
        let declared = file.blob.as_ref().and_then(|blob| self.by_blob.get(blob)?.as_ref());
        let counts =
            |how: Declaration| how == Declaration::Definition || !file.path.split('/').any(holds_samples);
        let own = self
            .named_by(&file.path)
            .filter(|_| holds_samples(file_name(&file.path)) || !file.path.split('/').any(holds_samples));
        let inside = declared.into_iter().flatten().map(|(name, how)| (*name, *how));
        inside.filter(move |(_, how)| counts(*how)).chain(own.map(|name| (name, Declaration::Definition)))
    }

    /// A module or a script is known by its file's name, without the extension.
    fn named_by(&self, path: &str) -> impl Iterator<Item = &'n str> {
        let name = file_name(path);
        self.wanted.spelt(name.split('.').next().unwrap_or(name).as_bytes())
    }
}

/// `None` if the content is missing.
fn declared_in<'n>(
    wanted: &Wanted<'n>,
    known: &mut KnownLines<'n>,
    content: Content,
) -> Option<Declared<'n>> {
    let bytes = match content {
        Content::Bytes(bytes) if !is_binary(&bytes) => bytes,
        Content::Bytes(_) | Content::TooLarge => Vec::new(),
        Content::Missing => return None,
    };
    let mut declared = Declared::new();
    for line in tree::lines(&bytes).filter(|line| line.len() <= LONGEST_LINE) {
        let found =
            known.entry(xxh3_64(line)).or_insert_with(|| declared_in_line(wanted, line.trim_ascii_end()));
        for (name, how) in found.iter().copied() {
            declared.entry(name).and_modify(|other| *other = how.max(*other)).or_insert(how);
        }
    }
    Some(declared)
}

fn declared_in_line<'n>(wanted: &Wanted<'n>, line: &[u8]) -> Vec<(&'n str, Declaration)> {
    let mut found = Vec::new();
    each_word(line, |word| {
        for name in wanted.spelt(word) {
            let how = declaration(&String::from_utf8_lossy(line), &String::from_utf8_lossy(word));
            found.extend(how.map(|how| (name, how)));
        }
    });
    found
}
