//! What the survey asks of the repository and the working tree.

use std::collections::BTreeMap;

use crate::base::Base;
use crate::model::vocabulary::{FileClassification, FileStanding};
use crate::model::{Code, Error, Result};
use crate::store::survey::LedgerRow;

/// The commit that is checked out; `None` outside git and before the first commit.
pub fn head(base: &Base) -> Result<Option<String>> {
    base.workspace().revision()
}

/// The full id of the commit that `ref_sha` names, or else of HEAD.
pub fn revision(base: &Base, ref_sha: Option<&str>) -> Result<Option<String>> {
    let Some(name) = ref_sha.map(str::trim).filter(|name| !name.is_empty()) else { return head(base) };
    let git = base.workspace().git().ok_or_else(|| {
        let fact = format!("the project is in no git repository, so {name:?} names nothing");
        Error::new(Code::NoRepository, fact, "Leave the revision out.")
    })?;
    git.resolve_commit(name).map(Some)
}

/// Whether this clone has the commit.
pub fn resolves(base: &Base, commit: Option<&str>) -> Result<bool> {
    let Some((git, commit)) = base.workspace().git().zip(commit) else { return Ok(false) };
    Ok(git.find_commit(commit)?.is_some())
}

/// HEAD's files with their blobs, without any base's own. Where there is no commit, the files on disk.
pub fn committed_files(base: &Base) -> Result<BTreeMap<String, String>> {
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
pub fn blob(base: &Base, path: &str) -> Option<String> {
    base.workspace().blob_id(path).ok().flatten()
}

/// How a ledger row stands to the working tree. Only an examined file has to be read for that.
pub fn standing(base: &Base, row: &LedgerRow) -> FileStanding {
    let present = match row.classification {
        FileClassification::Examined => blob(base, &row.file_path),
        exempt if exempt.is_exempt() => None,
        _ => base.workspace().is_file(&row.file_path).then(String::new),
    };
    row.standing(present.or_else(|| left_out_blob(base, &row.file_path)).as_deref())
}

/// HEAD's blob of a file that a sparse checkout keeps off the disk.
fn left_out_blob(base: &Base, path: &str) -> Option<String> {
    base.workspace().is_left_out(path).ok().filter(|is_left_out| *is_left_out)?;
    base.workspace().blob_id_at(&head(base).ok()??, path).ok()?
}
