//! The mentions that one diff makes stale. A diff that removes nothing that is mentioned reads no history.

use std::collections::HashSet;

use super::check::check_mentions;
use super::names::{Wanted, each_word};
use super::paths::Readings;
use super::report::DocsReport;
use super::selection::is_code;
use super::tree::{self, Content, Tree};
use super::{Progress, documents};
use crate::git::{FileVersion, Git};
use crate::model::Result;

/// Compares the commit `from` with the commit `to`, or else with the working tree.
pub fn made_stale(git: &Git, from: &str, to: Option<&str>, progress: Progress) -> Result<DocsReport> {
    let mut report = DocsReport::default();
    let changes = match to {
        Some(to) => git.changes_between(from, to)?,
        None => git.uncommitted_changes(from)?,
    };
    let (mut lost_words, mut has_lost_path) = (HashSet::new(), false);
    for change in &changes {
        let Some(before) = &change.before else { continue };
        has_lost_path |= change.after.as_ref().is_none_or(|after| after.path != before.path);
        let kept = change.after.as_ref().map(|after| words(git, after)).transpose()?.unwrap_or_default();
        lost_words.extend(words(git, before)?.into_iter().filter(|word| !kept.contains(word)));
    }
    if lost_words.is_empty() && !has_lost_path {
        return Ok(report);
    }

    let earlier = Tree::of_commit(git, from)?;
    let tree = match to {
        Some(to) => Tree::of_commit(git, to)?,
        None => Tree::of_working_tree(git, &git.head()?.unwrap_or_else(|| from.to_owned()))?,
    };
    let mut documents = documents::read(&tree, &[], &mut report, progress)?;
    let mentions = documents.iter().flat_map(|document| &document.mentions);
    let mentioned = Wanted::new(mentions.flat_map(|mention| mention.names.iter().map(String::as_str)));
    let lost_names: HashSet<String> =
        lost_words.iter().flat_map(|word| mentioned.spelt(word)).map(str::to_owned).collect();
    for document in &mut documents {
        document.mentions.retain_mut(|mention| {
            let was_there = |path: Readings| {
                path.is_in(&earlier.paths)
                    || (path.has_tail_in(&earlier.paths) && !path.has_tail_in(&tree.paths))
            };
            if !Readings::of(mention, &document.path)
                .is_some_and(|path| !path.is_in(&tree.paths) && was_there(path))
            {
                mention.path = None;
            }
            mention.names.retain(|name| lost_names.contains(name));
            mention.path.is_some() || !mention.names.is_empty()
        });
    }
    check_mentions(&tree, &documents, &mut report, progress)?;
    Ok(report)
}

/// The words of a code file and of its path.
fn words(git: &Git, file: &FileVersion) -> Result<HashSet<Vec<u8>>> {
    let mut words = HashSet::new();
    if is_code(&file.path) {
        let mut add = |word: &[u8]| _ = words.contains(word) || words.insert(word.to_vec());
        each_word(file.path.as_bytes(), &mut add);
        if let Content::Bytes(bytes) = tree::read(git.fetching(), file)? {
            each_word(&bytes, add);
        }
    }
    Ok(words)
}
