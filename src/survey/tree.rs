//! What the survey asks of the repository and the working tree.

use std::collections::BTreeMap;

use crate::base::Snapshot;
use crate::model::vocabulary::{FileClassification, FileStanding};
use crate::model::{Code, Error, Result};
use crate::store::survey::LedgerRow;

/// The commit that is checked out; `None` outside git and before the first commit.
pub fn head(base: &Snapshot) -> Result<Option<String>> {
    base.workspace().revision()
}

/// The full id of the commit that `ref_sha` names, or else of HEAD.
pub fn revision(base: &Snapshot, ref_sha: Option<&str>) -> Result<Option<String>> {
    let Some(name) = ref_sha.map(str::trim).filter(|name| !name.is_empty()) else { return head(base) };
    let git = base.workspace().git().ok_or_else(|| {
        let fact = format!("the project is in no git repository, so {name:?} names nothing");
        Error::new(Code::NoRepository, fact, "Leave the revision out.")
    })?;
    git.resolve_commit(name).map(Some)
}

/// Whether this clone has the commit.
pub fn resolves(base: &Snapshot, commit: Option<&str>) -> Result<bool> {
    let Some((git, commit)) = base.workspace().git().zip(commit) else { return Ok(false) };
    Ok(git.find_commit(commit)?.is_some())
}

/// HEAD's files with their blobs, without any base's own. Where there is no commit, the files on disk.
pub fn committed_files(base: &Snapshot) -> Result<BTreeMap<String, String>> {
    let workspace = base.workspace();
    let Some((git, head)) = workspace.git().zip(head(base)?) else {
        let with_blob = |path: &String| Some((path.clone(), blob(base, path)?));
        return Ok(workspace.files()?.iter().filter_map(with_blob).collect());
    };
    let mut files = git.tree(&head, "")?;
    files.retain(|path, _| !workspace.is_private(path));
    Ok(files)
}

/// The blob of a file on disk. One that cannot be read counts as absent, which vouches for nothing.
pub fn blob(base: &Snapshot, path: &str) -> Option<String> {
    base.workspace().blob_id(path).ok().flatten()
}

/// How a ledger row stands to the working tree. Only an examined file has to be read for that.
pub fn standing(base: &Snapshot, row: &LedgerRow) -> FileStanding {
    let (workspace, examined) = (base.workspace(), row.examined_blob.as_deref());
    let present = match row.classification {
        FileClassification::Examined => workspace.comparable_blob(&row.file_path, examined),
        exempt if exempt.is_exempt() => Ok(None),
        _ if workspace.is_file(&row.file_path) => Ok(Some(String::new())),
        _ => workspace.comparable_blob(&row.file_path, None),
    };
    FileStanding::of(row.classification, examined, present)
}
