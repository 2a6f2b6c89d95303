//! Asks the history whether the mentions that the code lacks were ever true.
//!
//! Each step is taken for all mentions at once, so that git is asked a few large questions.

use std::collections::{BTreeSet, HashSet};

use super::Progress;
use super::blame::{Blame, Written};
use super::earlier_code::EarlierCode;
use super::history::{Age, History};
use super::missing::Missing;
use super::names::{self, Wanted};
use super::removed_names::{Declarers, RemovedNames};
use super::report::Removal;
use super::selection::{extension, is_data};
use super::tree::Tree;
use crate::format::mentions::{Mention, Place};
use crate::git::TreeEntry;
use crate::model::Result;

pub(super) enum Verdict {
    /// It was not in the code when it was written either: an outside name, or an example.
    NeverThere,
    Stale(Removal),
    /// This clone has too little history to tell.
    Unknown,
}

/// A missing mention, with what it may have named.
struct Case<'m, 'd> {
    missing: &'m Missing<'d>,
    paths: Vec<String>,
    names: &'m [&'d str],
    /// When its line was written, as long as the code of that time may change the verdict.
    age: Option<Age>,
    verdict: Verdict,
}

/// The verdict on each mention, in order. Those of one document stand together.
pub fn judge(tree: &Tree, missing: &[Missing], progress: Progress) -> Result<Vec<Verdict>> {
    let history = History::read(tree, progress)?;
    let extensions: HashSet<String> =
        tree.files().filter_map(|file| extension(&file.path).map(str::to_owned)).collect();
    let case = |missing| Case::new(missing, tree, &history, &extensions);
    let mut cases: Vec<Case> = missing.iter().map(case).collect();
    date(tree, &history, &mut cases, progress)?;
    judge_paths(tree, &history, &mut cases, progress)?;
    judge_names(tree, &history, &mut cases, progress)?;
    Ok(cases.into_iter().map(|case| case.verdict).collect())
}

impl<'m, 'd> Case<'m, 'd> {
    fn new(missing: &'m Missing<'d>, tree: &Tree, history: &History, extensions: &HashSet<String>) -> Self {
        let paths = missing.path.as_ref().map(|path| path.among_removed(&history.removed, &tree.paths));
        let mut paths = paths.unwrap_or_default();
        let is_file_name =
            extension(&missing.mention.text).is_some_and(|it| extensions.contains(it) || !paths.is_empty());
        paths.retain(|path| missing.may_mean_path(path));
        let names = if is_file_name { &[] } else { &missing.names[..] };
        Self { missing, paths, names, age: None, verdict: Verdict::NeverThere }
    }

    /// A bare file name or the path of some data, which the code may read or write in its users' projects.
    fn users_file(&self) -> Option<&'m str> {
        let Mention { text, place, .. } = self.missing.mention;
        let data = Some(text.as_str()).filter(|text| is_data(text) && *place != Place::Link);
        self.missing.path.as_ref()?.bare_name().or(data)
    }

    /// The path that it named at the commit.
    fn path_at(&self, tree: &Tree, commit: &str) -> Result<Option<String>> {
        for path in &self.paths {
            let is_named = match tree.git.entry(commit, path)? {
                TreeEntry::Absent => false,
                // A folder has no lines or symbols, so `tools/server:latest` is something else.
                TreeEntry::Folder if self.missing.mention.text.contains(':') => false,
                TreeEntry::Folder => self.missing.path.as_ref().is_some_and(|it| it.may_be_folder(path)),
                _ => true,
            };
            if is_named {
                return Ok(Some(path.clone()));
            }
        }
        Ok(None)
    }
}

fn date(tree: &Tree, history: &History, cases: &mut [Case], progress: Progress) -> Result<()> {
    let is_cut = tree.git.has_cut_history();
    let mut open: Vec<&mut Case> =
        cases.iter_mut().filter(|case| is_cut || !case.paths.is_empty() || !case.names.is_empty()).collect();
    let documents: BTreeSet<&str> = open.iter().map(|case| &*case.missing.document.path).collect();
    let mut blame = Blame::new(tree, history, documents, progress)?;
    for cases in open.chunk_by_mut(|one, next| one.missing.document.path == next.missing.document.path) {
        let lines: Vec<&str> = cases.iter().map(|case| case.missing.line()).collect();
        let written = blame.written(&cases[0].missing.document.path, &lines)?;
        for (case, written) in cases.iter_mut().zip(written) {
            (case.age, case.verdict) = match written {
                Written::At(age) => (Some(age), Verdict::NeverThere),
                Written::NoLaterThan(age) => (Some(age), Verdict::Unknown),
                Written::Now => (None, Verdict::NeverThere),
                Written::Unknown => (None, Verdict::Unknown),
            };
        }
    }
    Ok(())
}

fn judge_paths(tree: &Tree, history: &History, cases: &mut [Case], progress: Progress) -> Result<()> {
    let mut gone = Vec::new();
    for case in cases {
        let Some(commit) = case.age.and_then(|age| history.commit(age)) else { continue };
        let Some(path) = case.path_at(tree, commit)? else { continue };
        (case.age, case.verdict) = (None, Verdict::NeverThere);
        if !tree.may_have_unlisted(&path)? {
            gone.push((case, path));
        }
    }
    let ignored = tree.ignored_among(gone.iter().map(|(_, path)| path.as_str()))?;
    let quoted =
        names::quoted_in(tree, gone.iter().filter_map(|(case, _)| case.users_file()).collect(), progress)?;
    gone.retain(|(case, _)| !case.users_file().is_some_and(|name| quoted.contains(name)));
    for (case, path) in gone {
        // What is now built, or made by each user, is still there for a reader. A link to it leads nowhere.
        if case.missing.mention.place == Place::Link || !ignored.contains(&path) {
            let commit = history.removal(&path).and_then(|age| history.commit(age)).map(str::to_owned);
            let successor = history.new_place(&path, tree);
            case.verdict = Verdict::Stale(Removal { commit, successor, of: path });
        }
    }
    Ok(())
}

fn judge_names(tree: &Tree, history: &History, cases: &mut [Case], progress: Progress) -> Result<()> {
    let open = || cases.iter().filter(|case| case.age.is_some() && !case.names.is_empty());
    let code = EarlierCode::new(tree, Wanted::new(open().flat_map(|case| case.names.iter().copied())));
    let mut names = RemovedNames { tree, history, code, progress };
    let code = names.code_at(open().filter_map(|case| case.age).collect())?;
    let (mut gone, mut declarers) = (Vec::new(), Declarers::new());
    for case in cases {
        let (Some(then), Some(name)) = (case.age.and_then(|age| code.get(&age)), case.names.last()) else {
            continue;
        };
        if case.names.iter().all(|name| {
            then.declarations(name).any(|(file, how)| case.missing.may_mean_name(name, file, how))
        }) {
            declarers.entry(name).or_insert_with(|| then.files_declaring(name).collect());
            gone.push((case, *name));
        } else if then.is_incomplete() {
            case.verdict = Verdict::Unknown;
        }
    }
    let removals = names.removals(declarers)?;
    gone.into_iter().for_each(|(case, name)| case.verdict = Verdict::Stale(removals[name].clone()));
    Ok(())
}
