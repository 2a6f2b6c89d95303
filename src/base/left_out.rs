//! Saying so when the next git commit would leave out a write, though it is safe in the log.

use serde::{Deserialize, Serialize};

use super::file_cache::cached;
use super::folder::Folder;
use super::git_rules::ensure_log_is_not_ignored;
use super::names::{FINDINGS, LOG, SEGMENTS, file_name, finding_path};
use super::repository::{Repository, Tracked, name_in, path_in};
use super::request::Request;
use crate::model::record::RecordType;
use crate::model::{Code, Error, Result, offenders};

/// The files that a write has touched, by their paths from the base's folder.
pub struct Written {
    pub logs: Vec<String>,
    /// Records' files and findings' pages.
    pub files: Vec<String>,
    /// Whether one of those was there before, and has changed.
    pub has_changed_a_file: bool,
}

/// The [samples](sample_of) that git would not add.
#[derive(Serialize, Deserialize)]
struct Excluded {
    ignored: Vec<String>,
    outside_sparse_rules: Vec<String>,
}

/// A name that stands for every file of this one's sort, so that git is asked once for all of them.
fn sample_of(name: &str) -> String {
    match name.split_once('/') {
        Some((SEGMENTS, _)) => format!("{SEGMENTS}/0.jsonl"),
        Some((FINDINGS, _)) => finding_path("0"),
        _ if name == LOG => LOG.to_owned(),
        _ => match name.split_once('.').and_then(|(kind, _)| kind.parse::<RecordType>().ok()) {
            Some(kind) => file_name(&format!("{kind}.0")),
            None => file_name("0"),
        },
    }
}

fn samples() -> impl Iterator<Item = String> {
    let others = [LOG.to_owned(), format!("{SEGMENTS}/"), format!("{FINDINGS}/"), String::new()];
    RecordType::ALL.iter().map(|kind| format!("{kind}.")).chain(others).map(|name| sample_of(&name))
}

/// Notes whatever would keep a part of a write out of the next commit.
pub fn note_what_git_leaves_out(base: &Folder, request: &Request, written: &Written) {
    let Ok(repository) = Repository::of(base) else { return };
    if let Err(error) = note_left_out(base, &repository, request, written) {
        request.note(format!(
            "The write is safe in the log, but whether git will carry it is not known: {error}."
        ));
    }
}

/// Refuses if git looks away from the log, and so would commit records without their events.
pub fn check_git_sees_log(base: &Folder) -> Result<()> {
    let Ok(repository) = Repository::of(base) else { return Ok(()) };
    let Tracked { skipped, assumed, .. } = repository.tracked().unwrap_or_default();
    let flags = [("skip-worktree", skipped), ("assume-unchanged", assumed)];
    let Some((flag, _)) = flags.iter().find(|(_, names)| names.iter().any(|name| name == LOG)) else {
        return Ok(());
    };
    let path = repository.path(LOG);
    Err(Error::new(
        Code::NoRepository,
        format!("{flag} is set on {path}, so no commit carries its new events"),
        format!("At the repository's root, run `git update-index --no-{flag} {path}`."),
    ))
}

fn note_left_out(base: &Folder, repository: &Repository, request: &Request, written: &Written) -> Result<()> {
    let Repository { git, folder, .. } = repository;
    let tracked = repository.tracked()?;
    let among = |names: &[String], is_left_out: &dyn Fn(&String) -> bool| -> Vec<String> {
        names.iter().filter(|name| is_left_out(name)).map(|name| path_in(folder, name)).collect()
    };
    let ignored_logs = |excluded: &Excluded| {
        among(&written.logs, &|log| !is_in_git(log, &tracked) && excluded.ignored.contains(&sample_of(log)))
    };
    let mut excluded = excluded_samples(repository)?;
    if !ignored_logs(&excluded).is_empty()
        && !excluded.ignored.contains(&file_name("0"))
        && ensure_log_is_not_ignored(base, request)
    {
        excluded = excluded_samples(repository)?;
    }
    // A tracked file is committed whatever the ignore rules say, and only git knows which those are.
    let mut ignored = among(&written.files, &|file| excluded.ignored.contains(&sample_of(file)));
    if tracked.is_tracked && !ignored.is_empty() {
        ignored = git.ignored_among(&ignored.iter().map(String::as_str).collect::<Vec<_>>())?;
    }
    ignored.splice(..0, ignored_logs(&excluded));

    let all = [written.logs.as_slice(), &written.files].concat();
    let outside = among(&all, &|name| excluded.outside_sparse_rules.contains(&sample_of(name)));
    let mut skipped = among(&all, &|name| tracked.skipped.binary_search(name).is_ok());
    skipped.retain(|path| !outside.contains(path));
    let assumed = among(&all, &|name| tracked.assumed.binary_search(name).is_ok());
    let causes = [
        (
            ignored,
            "git ignores",
            "`git check-ignore -v` names the rule; for private notes, use `fieldbook init --independent`",
        ),
        (outside, "the sparse checkout leaves out", "Add the base's folder with `git sparse-checkout add`"),
        (skipped, "skip-worktree is set on", "Clear it with `git update-index --no-skip-worktree`"),
        (assumed, "assume-unchanged is set on", "Clear it with `git update-index --no-assume-unchanged`"),
    ];
    for (paths, cause, remedy) in causes.iter().filter(|(paths, ..)| !paths.is_empty()) {
        request.note(format!("Git will not carry this write: {cause} {}. {remedy}.", offenders(paths)));
    }

    let new_logs = among(&written.logs, &|log| !is_in_git(log, &tracked));
    if tracked.is_tracked
        && written.has_changed_a_file
        && !new_logs.is_empty()
        && causes.iter().all(|(paths, ..)| paths.is_empty())
    {
        request.note(format!(
            "`git commit -a` would take the changed files without their event, since {} is new to git. \
             Use `git add`, or `fieldbook commit`.",
            offenders(&new_logs)
        ));
    }
    Ok(())
}

fn excluded_samples(Repository { git, folder, location }: &Repository) -> Result<Excluded> {
    let files = || {
        let above = location.dir.ancestors().take_while(|dir| dir.starts_with(git.root()));
        let folders =
            above.map(ToOwned::to_owned).chain([SEGMENTS, FINDINGS].map(|name| location.dir.join(name)));
        Ok(folders.map(|dir| dir.join(".gitignore")).chain(git.rule_files()?).collect())
    };
    cached(location, "unwanted.json", git.root().display().to_string(), files, || {
        let paths: Vec<String> = samples().map(|name| path_in(folder, &name)).collect();
        let names = |paths: Vec<String>| paths.iter().map(|path| name_in(folder, path).to_owned()).collect();
        Ok(Excluded {
            ignored: names(git.matching_ignore_rules(&paths)?),
            outside_sparse_rules: names(git.outside_sparse_rules(&paths)?),
        })
    })
}

/// A segment that has just been written never is.
fn is_in_git(log: &str, tracked: &Tracked) -> bool {
    tracked.logs.iter().any(|known| known == log)
}
