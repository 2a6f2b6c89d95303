//! The files, folders and definitions that mentions name in the code as it is.

use std::collections::{BTreeSet, HashMap};

use super::names::Wanted;
use super::path_index::PathIndex;
use super::paths::Readings;
use super::selection::{holds_samples, is_code};
use crate::code::{Language, Workspace};
use crate::format::mentions::{Mention, Place};
use crate::model::Result;

/// What a mention names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named {
    Path(String),
    Definition { file: String, symbol: String },
}

pub struct Resolver {
    paths: PathIndex,
    /// For each name, the file and the qualified name of each definition that has it.
    definitions: HashMap<String, BTreeSet<(String, String)>>,
}

impl Resolver {
    /// Reads the code once for all the mentions that will be asked about.
    pub fn new<'m>(workspace: &Workspace, mentions: impl Iterator<Item = &'m Mention>) -> Result<Self> {
        let (files, wanted) = (workspace.files()?, Wanted::new(mentions.filter_map(defined_name)));
        let mut definitions: HashMap<String, BTreeSet<_>> = HashMap::new();
        let is_parsed = |file: &&String| {
            is_code(file) && Language::of(file).is_some() && !file.split('/').any(holds_samples)
        };
        for file in files.iter().filter(|_| !wanted.is_empty()).filter(is_parsed) {
            let Some(source) = workspace.read(file)? else { continue };
            let names = wanted.found_in(source.text().as_bytes());
            let all = if names.is_empty() { &[] } else { source.definitions() };
            for definition in all.iter().filter(|definition| names.contains(definition.name())) {
                definitions
                    .entry(definition.name().to_owned())
                    .or_default()
                    .insert((file.clone(), definition.qualified.clone()));
            }
        }
        Ok(Self { paths: PathIndex::new(files.iter().map(String::as_str)), definitions })
    }

    /// What a mention in the document at this path names, if that is one thing.
    pub fn resolve(&self, mention: &Mention, document: &str) -> Option<Named> {
        if let Some(path) = Readings::of(mention, document).and_then(|readings| readings.resolve(&self.paths))
        {
            let named = defined_name(mention).filter(|_| names_a_part(mention));
            let definitions = named.and_then(|name| self.definitions.get(name)).into_iter().flatten();
            let mut inside = definitions.filter(|(file, _)| *file == path).cloned();
            let only = inside.next().filter(|_| inside.next().is_none());
            return Some(only.map_or(Named::Path(path), |(file, symbol)| Named::Definition { file, symbol }));
        }
        let (name, outer) = (defined_name(mention)?, mention.names.iter().rev().nth(1));
        let is_in_outer = |(file, symbol): &&(String, String)| {
            outer.is_none_or(|outer| symbol.contains(outer) || file.contains(outer))
        };
        let mut candidates = self.definitions.get(name)?.iter().filter(is_in_outer);
        let (file, symbol) = candidates.next().filter(|_| candidates.next().is_none())?.clone();
        // One plain word such as `Ready` is more often a state or a label than some type's member.
        let is_plain_word = outer.is_none() && name.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        (!is_plain_word || symbol == name).then_some(Named::Definition { file, symbol })
    }
}

/// The name that a mention may give a definition. A lone lower-case word is too often something else, and a
/// code block is too often an example.
fn defined_name(mention: &Mention) -> Option<&str> {
    let name = mention
        .names
        .last()
        .filter(|_| mention.place != Place::CodeBlock && !mention.text.starts_with('-'))?;
    (mention.names.len() > 1 || names_a_part(mention) || name.contains(|c: char| !c.is_ascii_lowercase()))
        .then_some(name)
}

/// Whether it has the form `src/cache.rs:evict`.
fn names_a_part(mention: &Mention) -> bool {
    mention.path.is_some() && mention.text.contains([':', '#'])
}
