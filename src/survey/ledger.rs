//! The file ledger: which files a subsystem has, and which of them were read.

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments;
use super::write::SurveyWrite;
use crate::base::{Snapshot, Tx};
use crate::model::entities::{LedgerFile, Remove, Subsystem};
use crate::model::vocabulary::FileClassification;
use crate::model::{Change, Code, Draft, Edit, EntityType, Error, Id, Operation, Result, suggest};

/// For how many wrong paths of one call near ones are sought.
const SUGGESTIONS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct AddFilesToScope {
    pub subsystem_id: Id<Subsystem>,
    pub files: Vec<ScopedFile>,
    pub ref_sha: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ScopedFile {
    /// File, folder or glob
    pub file_path: String,
    pub why_in_scope: Option<String>,
    pub classification: Option<FileClassification>,
}

/// What became of the files that a call named.
#[derive(Default, Serialize, JsonSchema)]
pub struct FilesScoped {
    pub subsystem_id: Id<Subsystem>,
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
}

pub fn add(tx: &Tx, input: &AddFilesToScope) -> Result<FilesScoped> {
    let Subsystem { id: subsystem, scope_patterns, .. } = arguments::existing(tx, &input.subsystem_id)?;
    if input.files.is_empty() {
        return Err(Error::invalid("`files` is empty", "Give at least one `{file_path}`."));
    }
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let pinned = arguments::given(&input.ref_sha).and(write.revision());
    let (mut wanted, mut errors) = (BTreeMap::<String, Wanted>::new(), Vec::new());
    let mut new_patterns = BTreeSet::new();
    for file in &input.files {
        let (to, why) = (
            file.classification.unwrap_or(FileClassification::Candidate),
            arguments::given(&file.why_in_scope),
        );
        errors.extend(require_reason(to, why, "why_in_scope", &file.file_path).err());
        match expand(tx, &file.file_path, pinned, errors.len() < SUGGESTIONS) {
            Ok(paths) => {
                let pattern = remembered_form(tx, &file.file_path)?;
                let is_one_file = paths.iter().any(|path| path.eq_ignore_ascii_case(&pattern));
                if !is_one_file && !to.is_exempt() && !scope_patterns.contains(&pattern) {
                    new_patterns.insert(pattern);
                }
                paths.into_iter().for_each(|path| wanted.entry(path).or_default().merge(to, why));
            }
            Err(error) => errors.push(error),
        }
    }
    Error::gather(errors)?;

    let (mut changes, mut scoped) =
        (Vec::<Change>::new(), FilesScoped { subsystem_id: subsystem.clone(), ..FilesScoped::default() });
    for (path, Wanted { to, why }) in wanted {
        let id = subsystem.file(&path);
        let present = tx.store().get(&id)?;
        let mut change = match &present {
            Some(_) => LedgerFile::update(&id),
            None => LedgerFile::create(&id).subsystem_id(&subsystem).file_path(&path),
        };
        let mut is_new_to_row =
            why.is_some() && why != present.as_ref().and_then(|row| row.why_in_scope.as_deref());
        if let Some(to) = to.filter(|to| present.as_ref().is_none_or(|row| promotes(row.classification, *to)))
        {
            let blob = examined_blob(tx, &path, to, pinned)?;
            is_new_to_row |=
                present.as_ref().is_some_and(|row| row.classification != to || row.examined_blob != blob);
            change = classified(change, to, blob, write.revision());
        }
        match present {
            None => scoped.added += 1,
            Some(_) if is_new_to_row => scoped.updated += 1,
            Some(_) => {
                scoped.unchanged += 1;
                continue;
            }
        }
        changes.push(change.why_in_scope(why).into());
    }
    if !new_patterns.is_empty() {
        changes.push(Subsystem::update(&subsystem).scope_patterns(new_patterns).into());
    }
    if !changes.is_empty() {
        write.record(Draft::about(Operation::AddFilesToScope, subsystem.key()).with(changes))?;
    }
    Ok(scoped)
}

/// What the entries of one call, taken in order, ask for one file.
#[derive(Default)]
struct Wanted<'a> {
    to: Option<FileClassification>,
    why: Option<&'a str>,
}

impl<'a> Wanted<'a> {
    fn merge(&mut self, to: FileClassification, why: Option<&'a str>) {
        self.to = self.to.filter(|earlier| !promotes(*earlier, to)).or(Some(to));
        self.why = why.or(self.why);
    }
}

/// Whether adding a file again may change its classification so. Nothing that was decided is undone.
fn promotes(from: FileClassification, to: FileClassification) -> bool {
    from == FileClassification::Candidate || to == FileClassification::Examined
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateFileClassification {
    pub subsystem_id: Id<Subsystem>,
    /// File, folder or glob
    pub file_path: String,
    pub classification: FileClassification,
    pub reason: Option<String>,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct FilesClassified {
    pub subsystem_id: Id<Subsystem>,
    pub file_path: String,
    /// How many rows of the ledger it named.
    pub updated: usize,
}

/// Classifies rows that the ledger has, whether or not their files are still there.
pub fn classify(tx: &Tx, input: &UpdateFileClassification) -> Result<FilesClassified> {
    let Subsystem { id: subsystem, scope_patterns, .. } = arguments::existing(tx, &input.subsystem_id)?;
    let reason = arguments::given(&input.reason);
    require_reason(input.classification, reason, "reason", &input.file_path)?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let pinned = arguments::given(&input.ref_sha).and(write.revision());
    let (mut changes, mut errors) = (Vec::new(), Vec::new());
    for path in listed(tx, &subsystem, &input.file_path)? {
        let (change, to) = (LedgerFile::update(&subsystem.file(&path)), input.classification);
        match examined_blob(tx, &path, to, pinned) {
            Ok(blob) => changes.push(classified(change, to, blob, write.revision()).reason(reason)),
            Err(error) => errors.push(error),
        }
    }
    Error::gather(errors)?;
    let subject = match changes.as_slice() {
        [only] => only.id().key(),
        _ => subsystem.key(),
    };
    let updated = changes.len();
    // A folder or glob that is set aside as a whole leaves the scope.
    let set_aside = remembered_form(tx, &input.file_path).ok().filter(|_| input.classification.is_exempt());
    let kept: Vec<&String> = scope_patterns.iter().filter(|one| set_aside.as_ref() != Some(one)).collect();
    let forgetting =
        (kept.len() < scope_patterns.len()).then(|| Subsystem::update(&subsystem).keep_only_patterns(&kept));
    write
        .record(Draft::about(Operation::UpdateFileClassification, subject).with(changes).with(forgetting))?;
    Ok(FilesClassified {
        subsystem_id: input.subsystem_id.clone(),
        file_path: input.file_path.clone(),
        updated,
    })
}

/// The blob that was read, if the file is to be `examined`: the one at the `pinned` commit, or else on disk.
fn examined_blob(
    tx: &Tx,
    path: &str,
    to: FileClassification,
    pinned: Option<&str>,
) -> Result<Option<String>> {
    let blob = match pinned {
        _ if to != FileClassification::Examined => return Ok(None),
        Some(commit) => tx.workspace().blob_id_at(commit, path)?,
        None => tx.workspace().readable_blob_id(path)?,
    };
    blob.map(Some).ok_or_else(|| {
        Error::new(
            Code::FileNotFound,
            format!("{path} is not there, so it cannot have been examined"),
            "To retire the row of a file that is gone, classify it as `irrelevant`.",
        )
    })
}

/// Gives a row its classification, and drops what belonged to its earlier one.
fn classified(
    row: Edit<LedgerFile>,
    to: FileClassification,
    blob: Option<String>,
    revision: Option<&str>,
) -> Edit<LedgerFile> {
    let row = row.classification(to);
    if blob.is_none() && row.is_creation() {
        return row;
    }
    row.examined_sha(revision.filter(|_| blob.is_some())).examined_blob(blob).reason(Remove)
}

fn require_reason(to: FileClassification, reason: Option<&str>, argument: &str, path: &str) -> Result<()> {
    if to != FileClassification::DeferredWithReason || reason.is_some() {
        return Ok(());
    }
    Err(Error::invalid(format!("{path} is deferred without a reason"), format!("Say why in `{argument}`.")))
}

/// The existing files that a path, a folder or a glob names.
fn expand(tx: &Tx, typed: &str, pinned: Option<&str>, suggests: bool) -> Result<Vec<String>> {
    let workspace = tx.workspace();
    let pattern = pattern(tx, typed)?;
    let exists = |path: &str| match pinned {
        Some(commit) => workspace.blob_id_at(commit, path).map(|blob| blob.is_some()),
        None => Ok(tx.workspace().is_file(path)),
    };
    if exists(&pattern)? {
        return Ok(vec![workspace.check_path(&pattern)?]);
    }
    let at_commit = pinned.map(|commit| workspace.at(Some(commit)));
    let tree = at_commit.as_ref().unwrap_or(workspace);
    let mut files = tree.files()?.to_vec();
    let is_plain = |path: &String| workspace.contain(path).is_ok_and(|real| real == *path);
    let mut found = matching(&pattern, &files)?;
    found.retain(|path| is_plain(path) && (pinned.is_some() || tx.workspace().is_file(path)));
    if found.is_empty() {
        // A submodule is another project, so its files are taken only by a pattern that means no others.
        files = tree.files_with_submodules()?;
        found = matching(&pattern, &files)?;
        found.retain(|path| is_plain(path) && tree.is_file(path));
    }
    if !found.is_empty() {
        return Ok(found);
    }
    // This names the cause if the path is not checked out.
    tree.readable_blob_id(&pattern)
        .or_else(|error| if error.code() == Code::Unreadable { Err(error) } else { Ok(None) })?;
    let others = files.iter().map(String::as_str).filter(|other| suggests && *other != pattern).take(20_000);
    let hint = suggest(&pattern, others, "Give a file, a folder or a glob, from the project's root.");
    Err(Error::new(Code::FileNotFound, format!("no file matches {typed:?}"), hint))
}

/// The paths in a subsystem's ledger that a path, a folder or a glob names.
fn listed(tx: &Tx, subsystem: &Id<Subsystem>, typed: &str) -> Result<Vec<String>> {
    // A row must stay within reach even if its path has since become one that is refused.
    let has_row = |path: &str| tx.store().get(&subsystem.file(path)).map(|row| row.is_some());
    let pattern = if has_row(typed)? { typed.to_owned() } else { pattern(tx, typed)? };
    if has_row(&pattern)? {
        return Ok(vec![pattern]);
    }
    let paths: Vec<String> = tx.store().ledger_of(subsystem)?.into_iter().map(|row| row.file_path).collect();
    let found = matching(&pattern, &paths)?;
    if !found.is_empty() {
        return Ok(found);
    }
    let hint = suggest(&pattern, paths.iter().map(String::as_str), "`add_files_to_scope` lists a new file.");
    Err(Error::new(Code::NotFound, format!("the ledger of {subsystem} has no file {typed:?}"), hint))
}

/// A typed path or glob in its plain form. The project's root is the empty path.
pub fn pattern(base: &Snapshot, typed: &str) -> Result<String> {
    if matches!(typed.trim(), "." | "./") { Ok(String::new()) } else { base.workspace().contain(typed) }
}

/// A pattern as a subsystem remembers it.
fn remembered_form(base: &Snapshot, typed: &str) -> Result<String> {
    pattern(base, typed).map(|plain| if plain.is_empty() { ".".to_owned() } else { plain })
}

/// Each of a subsystem's folders and globs that covers files which its ledger lacks, with those files.
pub fn new_in_scope<'s>(base: &Snapshot, subsystem: &'s Subsystem) -> Result<Vec<(&'s str, Vec<String>)>> {
    if subsystem.scope_patterns.is_empty() {
        return Ok(Vec::new());
    }
    let (workspace, rows) = (base.workspace(), base.store().ledger_of(&subsystem.id)?);
    let is_new = |path: &String| {
        rows.binary_search_by(|row| row.file_path.cmp(path)).is_err()
            && workspace.contain(path).is_ok_and(|real| real == *path)
            && workspace.is_file(path)
    };
    let (files, mut found) = (workspace.files()?, Vec::new());
    for remembered in &subsystem.scope_patterns {
        // A pattern from another clone that cannot be read here covers nothing.
        let covered = pattern(base, remembered).and_then(|plain| matching(&plain, &files));
        let new: Vec<String> = covered.unwrap_or_default().into_iter().filter(is_new).collect();
        found.extend((!new.is_empty()).then_some((remembered.as_str(), new)));
    }
    Ok(found)
}

/// Those of `paths` that are under the folder `pattern`, or else that match it as a glob.
fn matching(pattern: &str, paths: &[String]) -> Result<Vec<String>> {
    let is_under = |path: &&String| {
        pattern.is_empty() || path.strip_prefix(pattern).is_some_and(|rest| rest.starts_with('/'))
    };
    let under: Vec<String> = paths.iter().filter(is_under).cloned().collect();
    if !under.is_empty() || !pattern.contains(['*', '?', '[', '{']) {
        return Ok(under);
    }
    let escaped = with_literal_names(pattern, paths);
    let glob = GlobBuilder::new(&escaped).literal_separator(true).build();
    let globs = glob.and_then(|glob| globset::GlobSetBuilder::new().add(glob).build()).map_err(|cause| {
        let hint = "In a glob, `*` matches within a name, `**` any folders, and `{a,b}` either.";
        Error::invalid(format!("{pattern:?} is no file and no glob: {}", cause.kind()), hint)
    })?;
    Ok(paths.iter().filter(|path| globs.is_match(path)).cloned().collect())
}

/// Escapes each part of a glob that is the very name of a file or folder, as `[id]` is in many web projects.
fn with_literal_names(pattern: &str, paths: &[String]) -> String {
    let is_name = |part: &str| {
        part.contains(['[', '{']) && paths.iter().any(|path| path.split('/').any(|name| name == part))
    };
    let escape = |part: &str| if is_name(part) { globset::escape(part) } else { part.to_owned() };
    pattern.split('/').map(escape).collect::<Vec<_>>().join("/")
}
