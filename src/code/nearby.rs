//! The definitions that cited lines may depend on: the one that holds them, and those of the file that they name.

use std::collections::{BTreeMap, HashMap};

use super::digest::{ShortHash, read_short_hashes, short_hash, write_short_hashes};
use super::source::Source;
use super::syntax::definition::Definition;
use super::syntax::language::Language;
use super::text::{is_comment_line, is_word_byte, words};
use crate::model::cited::{Cited, LineRange};

/// How many named definitions a citation remembers. Those that it names first are kept.
const MAX_NAMED: usize = 16;

/// The hashes of the definitions near these lines, by qualified name. Overloads share an entry.
pub fn hashes(source: &Source, lines: LineRange) -> BTreeMap<String, String> {
    let holder = source.enclosing(lines);
    let mut near: Vec<&Definition> =
        holder.into_iter().filter(|holder| !lines.contains(holder.lines)).collect();
    near.extend(named(source, lines, holder.map_or("", |holder| &holder.qualified)).take(MAX_NAMED));
    let mut hashes = BTreeMap::<String, String>::new();
    for found in near {
        hashes.entry(found.qualified.clone()).or_default().push_str(&write_short_hashes(hash(source, found)));
    }
    hashes
}

/// The names of the definitions near the citation that `source`, where its lines now are, has changed or
/// lost. Those that stayed behind when the lines moved to another file are not compared.
pub fn changed(cited: &Cited, source: &Source) -> Vec<String> {
    let has_changed = |(name, hashes): &(&String, &String)| {
        let namesakes = source.definitions().iter().filter(|found| found.qualified == **name);
        let present: Vec<ShortHash> = namesakes.filter_map(|found| hash(source, found)).collect();
        (!present.is_empty() || source.path() == cited.file_path)
            && !read_short_hashes(hashes).iter().all(|hash| present.contains(hash))
    };
    cited
        .marks
        .iter()
        .flat_map(|marks| &marks.nearby)
        .filter(has_changed)
        .map(|(name, _)| name.clone())
        .collect()
}

/// Of the tokens, so that a formatter changes none.
fn hash(source: &Source, found: &Definition) -> Option<ShortHash> {
    Some(short_hash(source.syntax()?.tokens.digest(found.lines).to_string().as_bytes()))
}

/// The definitions outside the lines whose names the lines use. Of several with one name, those are
/// meant that share most of `scope`.
fn named<'a>(source: &'a Source, lines: LineRange, scope: &'a str) -> impl Iterator<Item = &'a Definition> {
    let mut by_name: HashMap<&[u8], Vec<&Definition>> = HashMap::new();
    for found in source.definitions() {
        by_name.entry(words(found.name()).next().unwrap_or_default()).or_default().push(found);
    }
    let used: Vec<&[u8]> =
        source.slice(lines).lines().filter(|line| !is_comment_line(line)).flat_map(words).collect();
    let shared = move |found: &Definition| {
        found.qualified.split("::").zip(scope.split("::")).take_while(|(a, b)| a == b).count()
    };
    let needs_receiver = Language::of(source.path()).is_some_and(|language| language.rules.needs_receiver());
    used.clone().into_iter().flat_map(move |word| {
        let Some(mut namesakes) = by_name.remove(word) else { return Vec::new() };
        // A definition spells its own name once without using it.
        let is_only_declared = namesakes.iter().any(|found| lines.contains(found.lines))
            && used.iter().filter(|other| **other == word).count() == 1;
        if needs_receiver && !may_be_member(source.slice(lines), word) {
            namesakes.retain(|found| !found.qualified.contains("::"));
        }
        let most = namesakes.iter().map(|found| shared(found)).max();
        namesakes
            .retain(|found| !is_only_declared && Some(shared(found)) == most && !found.lines.overlaps(lines));
        namesakes
    })
}

/// Whether the text has the word after a receiver, or calls it. Otherwise it is a parameter or the like.
fn may_be_member(text: &str, word: &[u8]) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), word).any(|at| {
        let (before, after) = (&text.as_bytes()[..at], &text.as_bytes()[at + word.len()..]);
        let has_receiver =
            [".", ".#", "->", "::", "::$"].iter().any(|mark| before.ends_with(mark.as_bytes()));
        [before.last(), after.first()].into_iter().flatten().all(|byte| !is_word_byte(*byte))
            && (has_receiver || after.starts_with(b"("))
    })
}
