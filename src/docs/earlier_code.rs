//! Which names the code declared at earlier commits.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::declarations::{Declaration, declaration};
use super::names::{Wanted, spellings};
use super::selection::{holds_samples, is_code, is_in_base};
use super::tree::{self, Content, Tree};
use crate::git::{FileVersion, Git, TreeItem};
use crate::model::Result;

/// A longer line is generated, or is data.
const LONGEST_LINE: usize = 400;

/// The wanted names that one file or folder declares.
#[derive(Default)]
pub struct Declared<'n> {
    names: BTreeMap<&'n str, Declaration>,
    /// Whether this clone lacks some of the content.
    pub is_incomplete: bool,
}

impl<'n> Declared<'n> {
    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    fn add(&mut self, name: &'n str, declaration: Declaration) {
        self.names.entry(name).and_modify(|known| *known = declaration.max(*known)).or_insert(declaration);
    }
}

/// Looks through earlier commits for names that the present tree lacks. It reads no blob or tree twice.
pub struct EarlierCode<'a, 'n> {
    git: &'a Git,
    wanted: Wanted<'n>,
    by_object: HashMap<String, Rc<Declared<'n>>>,
}

impl<'a, 'n> EarlierCode<'a, 'n> {
    pub fn new(present: &Tree<'a>, missing: Wanted<'n>) -> Self {
        let nothing = Rc::new(Declared::default());
        let read_already = present.files().filter(|file| is_code(&file.path)).filter_map(|file| file.blob);
        let by_object = read_already.map(|blob| (blob, nothing.clone())).collect();
        Self { git: present.git, wanted: missing, by_object }
    }

    pub fn in_commit(&mut self, commit: &str) -> Result<Rc<Declared<'n>>> {
        self.in_folder(&format!("{commit}^{{tree}}"))
    }

    /// Whether the file declares the name, or has it as its own.
    pub fn declares(&mut self, file: Option<&FileVersion>, name: &str) -> Result<bool> {
        let Some(file) = file.filter(|file| is_code(&file.path)) else { return Ok(false) };
        Ok(self.named_by(&file.path).any(|own| own == name) || self.in_file(file)?.has(name))
    }

    /// The files of a commit that declare the name.
    pub fn files_declaring(&mut self, commit: &str, name: &str) -> Result<Vec<String>> {
        let (mut files, mut folders) = (Vec::new(), vec![(String::new(), format!("{commit}^{{tree}}"))]);
        while let Some((folder, id)) = folders.pop() {
            if !self.in_folder(&id)?.has(name) {
                continue;
            }
            for TreeItem { name: part, id, is_folder } in self.code_items(&id)?.unwrap_or_default() {
                let path = format!("{folder}{part}");
                if is_folder {
                    folders.push((format!("{path}/"), id));
                } else if self.declares(Some(&FileVersion { path: path.clone(), blob: Some(id) }), name)? {
                    files.push(path);
                }
            }
        }
        Ok(files)
    }

    /// A module or a script is known by its file's name, without the extension.
    fn named_by(&self, path: &str) -> impl Iterator<Item = &'n str> {
        let name = super::selection::file_name(path);
        self.wanted.spelt(name.split('.').next().unwrap_or(name).as_bytes())
    }

    fn in_file(&mut self, file: &FileVersion) -> Result<Rc<Declared<'n>>> {
        if let Some(known) = file.blob.as_ref().and_then(|blob| self.by_object.get(blob)) {
            return Ok(known.clone());
        }
        let declared = Rc::new(match tree::read(self.git, file)? {
            Content::Bytes(bytes) => self.in_content(&bytes),
            Content::TooLarge => Declared::default(),
            Content::Missing => Declared { is_incomplete: true, ..Declared::default() },
        });
        self.by_object.extend(file.blob.clone().map(|blob| (blob, declared.clone())));
        Ok(declared)
    }

    fn in_content(&self, bytes: &[u8]) -> Declared<'n> {
        let mut declared = Declared::default();
        for name in self.wanted.found_in(bytes) {
            for spelling in spellings(name) {
                let lines =
                    memchr::memmem::find_iter(bytes, &spelling).filter_map(|at| line_around(bytes, at));
                let found = lines.filter_map(|line| declaration(&String::from_utf8_lossy(line), &spelling));
                found.for_each(|declaration| declared.add(name, declaration));
            }
        }
        declared
    }

    fn in_folder(&mut self, id: &str) -> Result<Rc<Declared<'n>>> {
        if let Some(known) = self.by_object.get(id) {
            return Ok(known.clone());
        }
        let items = self.code_items(id)?;
        let mut declared = Declared { is_incomplete: items.is_none(), ..Declared::default() };
        for TreeItem { name, id, is_folder } in items.unwrap_or_default() {
            let least = if holds_samples(&name) { Declaration::Definition } else { Declaration::Value };
            let inside = if is_folder {
                self.in_folder(&id)?
            } else {
                self.named_by(&name).for_each(|own| declared.add(own, least));
                self.in_file(&FileVersion { path: name, blob: Some(id) })?
            };
            for (name, declaration) in inside.names.iter().filter(|(_, declaration)| **declaration >= least) {
                declared.add(name, *declaration);
            }
            declared.is_incomplete |= inside.is_incomplete;
        }
        let declared = Rc::new(declared);
        self.by_object.insert(id.to_owned(), declared.clone());
        Ok(declared)
    }

    fn code_items(&self, folder: &str) -> Result<Option<Vec<TreeItem>>> {
        let is_wanted =
            |item: &TreeItem| if item.is_folder { !is_in_base(&item.name) } else { is_code(&item.name) };
        Ok(self.git.tree_items(folder)?.map(|items| items.into_iter().filter(is_wanted).collect()))
    }
}

fn line_around(bytes: &[u8], at: usize) -> Option<&[u8]> {
    let (from, to) = (at.saturating_sub(LONGEST_LINE), bytes.len().min(at + LONGEST_LINE));
    let start =
        memchr::memrchr(b'\n', &bytes[from..at]).map(|end| from + end + 1).or((from == 0).then_some(0))?;
    let end =
        memchr::memchr(b'\n', &bytes[at..to]).map(|end| at + end).or((to == bytes.len()).then_some(to))?;
    Some(bytes[start..end].trim_ascii_end())
}
