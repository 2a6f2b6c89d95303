//! The check of all mentions in some documents.

use std::collections::HashSet;

use super::Progress;
use super::documents::{self, Document};
use super::judge::{Verdict, judge};
use super::missing::Missing;
use super::names::Wanted;
use super::paths::Readings;
use super::report::{DocsReport, StaleMention, UncheckedDocs};
use super::tree::Tree;
use crate::git::Git;
use crate::model::{Code, Error, Result};

/// Checks the documents at or under `paths`, or all, against the working tree.
pub fn check(git: &Git, paths: &[String], progress: Progress) -> Result<DocsReport> {
    let head = git.head()?.ok_or_else(|| {
        let message =
            "cannot know which mentions are stale: this repository has no commit, and so no history";
        Error::new(Code::UnknownRevision, message, "Commit the code and its documents first.")
    })?;
    let (tree, mut report) = (Tree::of_working_tree(git, &head)?, DocsReport::default());
    let documents = documents::read(&tree, paths, &mut report, progress)?;
    check_mentions(&tree, &documents, &mut report, progress)?;
    Ok(report)
}

pub(super) fn check_mentions(
    tree: &Tree,
    documents: &[Document],
    report: &mut DocsReport,
    progress: Progress,
) -> Result<()> {
    report.checked = documents.iter().map(|document| document.mentions.len()).sum();
    let missing = missing_from(tree, documents, progress)?;
    if missing.is_empty() {
        return Ok(());
    }
    let (mut unknown, mut reported) = (0, HashSet::new());
    for (one, verdict) in missing.iter().zip(judge(tree, &missing, progress)?) {
        let (file, line) = (&one.document.path, one.mention.line);
        match verdict {
            // A link often repeats its destination as its text.
            Verdict::Stale(removal) if reported.insert((file, line, removal.of.clone())) => {
                report.stale.push(StaleMention {
                    file: file.clone(),
                    line,
                    mention: one.mention.text.clone(),
                    removed_in: removal.commit,
                    suggestion: removal.successor,
                })
            }
            Verdict::Unknown => unknown += 1,
            Verdict::Stale(_) | Verdict::NeverThere => {}
        }
    }
    if unknown > 0 {
        let (clone, remedy) = match tree.git.has_cut_history() {
            true => (
                "shallow",
                "Run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`.",
            ),
            false => ("partial", "Run the check in a clone that was made without `--filter`."),
        };
        let message = format!(
            "Cannot know whether {unknown} mention(s) that the code lacks were ever in it: this {clone} clone has \
             too little history. {remedy}"
        );
        report.unchecked.push(UncheckedDocs { file: None, message });
    }
    Ok(())
}

fn missing_from<'d>(tree: &Tree, documents: &'d [Document], progress: Progress) -> Result<Vec<Missing<'d>>> {
    let mentions =
        || documents.iter().flat_map(|document| document.mentions.iter().map(move |one| (document, one)));
    let names = Wanted::new(mentions().flat_map(|(_, mention)| mention.names.iter().map(String::as_str)));
    let present = names.found_in_tree(tree, progress)?;
    let mut missing = Vec::new();
    for (document, mention) in mentions() {
        let mut names: Vec<&str> =
            mention.names.iter().map(String::as_str).filter(|name| !present.contains(name)).collect();
        let mut path = Readings::of(mention, &document.path);
        // In `notes.txt` the words are those of a file's name; in `src/a.py::test_b` they are not.
        if path.take_if(|path| path.is_in(&tree.paths)).is_some() && !mention.text.contains([':', '#']) {
            names.clear();
        }
        if path.is_some() || !names.is_empty() {
            missing.push(Missing { document, mention, path, names });
        }
    }
    Ok(missing)
}
