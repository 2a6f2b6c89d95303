//! Finds the change that is said to fix a finding, and recognises it in another tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::fix_marks::{self, Hunk};
use super::renames::Renames;
use super::tree;
use super::write::SurveyWrite;
use crate::base::{Snapshot, Tx};
use crate::code::Source;
use crate::model::cited::{Citation, Cited, LineRange};
use crate::model::entities::{CitedEvidence, Finding, Fix, FixedFile};
use crate::model::{Code, Error, Result, offenders};

/// How many hunks of a fix are kept as evidence, by which its drift is judged.
const CITED_HUNKS: usize = 8;

/// A file in one tree.
#[derive(Default)]
struct Version {
    blob: Option<String>,
    source: Option<Arc<Source>>,
}

impl Version {
    /// At a commit, or else on disk. What a sparse checkout leaves out is as HEAD has it.
    fn of(base: &Snapshot, commit: Option<&str>, path: &str) -> Result<Self> {
        let workspace = base.workspace();
        let head = if commit.is_none() && workspace.is_left_out(path)? { tree::head(base)? } else { None };
        Ok(match commit.or(head.as_deref()) {
            Some(commit) => {
                Self { blob: workspace.blob_id_at(commit, path)?, source: workspace.source_at(commit, path)? }
            }
            None => Self { blob: workspace.readable_blob_id(path)?, source: workspace.read(path)? },
        })
    }

    fn text(&self) -> &str {
        self.source.as_ref().map_or("", |source| source.text())
    }

    /// The lines that `part`, a range or a symbol, stands for here.
    fn lines_of(&self, part: &str) -> Vec<LineRange> {
        let definitions = || self.source.iter().flat_map(|source| source.find_symbol(part));
        part.parse()
            .map_or_else(|_| definitions().map(|found| found.with_comments()).collect(), |lines| vec![lines])
    }
}

/// The fix with citations of the changed text: in `fix_sha`, else in the uncommitted changes, else in the
/// one commit that changed the finding's code.
pub fn find(
    tx: &Tx,
    finding: &Finding,
    fix_sha: Option<&str>,
    location: Option<&str>,
) -> Result<(Fix, Vec<Citation>)> {
    let refusal = match find_in(tx, finding, fix_sha, location) {
        // What changed the code of a finding that was fixed before may be that earlier fix.
        Err(error) if error.code() == Code::FixNotShown && fix_sha.is_none() && finding.fix.is_none() => {
            error
        }
        outcome => return outcome,
    };
    let changed_in =
        |one: CitedEvidence| tx.workspace().changed_in(&one.cited, &tx.workspace().judge(&one.cited));
    let commits: BTreeSet<_> =
        tx.store().cited_evidence(&finding.evidence_ids)?.into_iter().filter_map(changed_in).collect();
    match Vec::from_iter(commits).as_slice() {
        [] => Err(refusal),
        [commit] => {
            let fix = find_in(tx, finding, Some(commit), location).map_err(|_| refusal)?;
            tx.note(format!("The fix is taken to be {commit:.10}, which changed the cited code. If it is another commit, call again with `fix_sha`."));
            Ok(fix)
        }
        several => {
            let hint = format!(
                "The cited code changed in {}. Give the one that holds the fix as `fix_sha`.",
                offenders(several)
            );
            Err(Error::new(Code::FixNotShown, refusal.message(), hint))
        }
    }
}

/// The fix in `fix_sha`, or else in the uncommitted changes.
fn find_in(
    tx: &Tx,
    finding: &Finding,
    fix_sha: Option<&str>,
    location: Option<&str>,
) -> Result<(Fix, Vec<Citation>)> {
    let sha = fix_sha.map(|sha| tree::revision(tx, Some(sha))).transpose()?.flatten();
    let defective = as_first_cited(tx, finding)?;
    let parent = match (&sha, tx.workspace().git()) {
        (Some(sha), Some(git)) => {
            for seen_at in
                defective.iter().filter_map(|cited| cited.ref_sha.as_ref()).collect::<BTreeSet<_>>()
            {
                if git.is_ancestor(sha, seen_at)? {
                    let fact =
                        format!("the defect was cited at {seen_at:.10}, which already holds {sha:.10}");
                    return Err(Error::new(
                        Code::FixNotShown,
                        fact,
                        "Give the later commit that fixed it as `fix_sha`.",
                    ));
                }
            }
            git.find_commit(&format!("{sha}^"))?
        }
        _ => tree::head(tx)?,
    };
    let renames = Renames::between(tx, parent.as_deref(), sha.as_deref(), &defective);
    let places = places(tx, finding, &defective, &renames, location)?;
    let (mut files, mut citations) = (Vec::new(), Vec::new());
    for place in &places {
        let (path, part) = place
            .split_once(':')
            .filter(|_| location.is_some())
            .map_or((&**place, None), |(path, part)| (path, Some(part)));
        let path = tx.workspace().check_path(path)?;
        if renames.has_left(&path) {
            continue;
        }
        let before = parent
            .as_deref()
            .map(|parent| Version::of(tx, Some(parent), renames.earlier_name(&path)))
            .transpose()?
            .unwrap_or_default();
        let after = Version::of(tx, sha.as_deref(), &path)?;
        if defective.iter().any(|cited| Some(&cited.blob) == after.blob.as_ref()) {
            continue;
        }
        let cited: Vec<&Cited> = defective.iter().filter(|cited| cited.file_path == path).collect();
        let Some(hunks) = change(tx, &before, &after, &cited, part, sha.is_none()) else { continue };
        let cite = |lines| Citation { line_range: lines, ref_sha: sha.clone(), ..Citation::of(&path) };
        let changed = hunks.iter().filter_map(|hunk| hunk.shown_in(after.text()));
        match hunks.is_empty() && after.blob.is_some() {
            true => citations.push(cite(None)),
            false => citations.extend(changed.map(|lines| cite(Some(lines)))),
        }
        let is_concealed = tx.workspace().is_concealed(&path, sha.as_deref())?
            || tx.workspace().is_concealed(renames.earlier_name(&path), parent.as_deref())?;
        let (present, absent) = if is_concealed {
            Default::default()
        } else {
            fix_marks::marks(before.text(), after.text(), &hunks)
        };
        let before = if before.blob == after.blob {
            cited.first().map(|cited| cited.blob.clone())
        } else {
            before.blob
        };
        files.push(FixedFile { file_path: path, before, after: after.blob, present, absent });
    }
    if files.is_empty() {
        return Err(no_change(sha.as_deref(), &places));
    }
    citations.truncate(CITED_HUNKS);
    Ok((Fix { sha, at: tx.at().to_owned(), files }, citations))
}

/// The hunks of a change to the place, or `None` if there is no such change. Where the two texts cannot
/// be compared, a change has no hunks.
fn change(
    base: &Snapshot,
    before: &Version,
    after: &Version,
    cited: &[&Cited],
    part: Option<&str>,
    on_disk: bool,
) -> Option<Vec<Hunk>> {
    if before.blob == after.blob {
        // The defect was itself never committed, so undoing it leaves nothing to tell from HEAD.
        let is_undone =
            |cited: &&Cited| cited.uncommitted && base.workspace().judge(cited).state.needs_look();
        return (on_disk && cited.iter().any(is_undone)).then(Vec::new);
    }
    if [before, after].iter().any(|version| version.blob.is_some() && version.source.is_none()) {
        return Some(Vec::new());
    }
    let mut hunks = fix_marks::hunks(before.text(), after.text());
    if let Some(part) = part {
        let (old, new) = (before.lines_of(part), after.lines_of(part));
        hunks.retain(|hunk| hunk.touches(&old, &new));
    }
    let is_layout = before.source.as_ref().zip(after.source.as_ref()).is_some_and(|(old, new)| {
        old.has_same_tokens(old.whole(), new, new.whole())
            || hunks.iter().all(|hunk| hunk.only_reformats(old, new))
    });
    Some(hunks).filter(|hunks| !hunks.is_empty() && !is_layout)
}

/// The finding's evidence as it was recorded, whatever `reanchor` has made of it since.
fn as_first_cited(base: &Snapshot, finding: &Finding) -> Result<Vec<Cited>> {
    finding.evidence_ids.iter().filter_map(|id| base.store().first_citation(id).transpose()).collect()
}

/// The places that the caller named, or else the cited files under their old and their present names.
fn places(
    base: &Snapshot,
    finding: &Finding,
    defective: &[Cited],
    renames: &Renames,
    location: Option<&str>,
) -> Result<Vec<String>> {
    let mut places = BTreeSet::new();
    if let Some(location) = location {
        places.extend(location.split(',').map(|place| place.trim().to_owned()));
    } else {
        places.extend(defective.iter().map(|cited| cited.file_path.clone()));
        places.extend(renames.new_names().map(str::to_owned));
        for CitedEvidence { cited, .. } in base.store().cited_evidence(&finding.evidence_ids)? {
            places.extend(base.workspace().judge(&cited).location.map(|now| now.file_path));
        }
    }
    Ok(places.into_iter().collect())
}

fn no_change(sha: Option<&str>, places: &[String]) -> Error {
    let elsewhere = "If the fix is in another place, name it in `fix_location`.";
    let (fact, hint) = match sha {
        Some(sha) => {
            (format!("the commit {sha:.10} makes no change to"), "Give the commit that holds the fix.")
        }
        None => {
            ("there is no new uncommitted change to".to_owned(), "If the fix is committed, give `fix_sha`.")
        }
    };
    Error::new(Code::FixNotShown, format!("{fact} {}", offenders(places)), format!("{hint} {elsewhere}"))
}

/// Refuses all of the write's evidence that comes from a tree without the fix.
pub fn require_in_evidence(tx: &Tx, write: &SurveyWrite, fix: &Fix) -> Result<()> {
    let (mut errors, is_on_disk) = (Vec::new(), holds(tx, fix, None)?);
    for evidence @ CitedEvidence { id, cited, .. } in write.evidence() {
        let is_fixed_file = fix.files.iter().any(|file| file.file_path == cited.file_path);
        let is_as_on_disk = tree::blob(tx, &cited.file_path).as_ref() == Some(&cited.blob);
        let has_fix = if write.was_read_from_disk(evidence) {
            is_on_disk
        } else {
            let was_read_since = evidence.recorded_at > fix.at
                && evidence.recorded_at != tx.at()
                && cited.ref_sha == tree::head(tx)?;
            let is_committed = cited.ref_sha.as_deref().filter(|_| !(cited.uncommitted && is_fixed_file));
            (is_on_disk && is_as_on_disk && (is_fixed_file || was_read_since))
                || is_committed.map(|commit| holds(tx, fix, Some(commit))).transpose()?.unwrap_or(false)
        };
        if !has_fix {
            let source = match &cited.ref_sha {
                Some(sha) if !write.was_read_from_disk(evidence) => format!("{id}, at {sha:.10}"),
                _ => "in the working tree".to_owned(),
            };
            errors.push(Error::new(
                Code::FixNotShown,
                format!("the evidence from {} ({source}) is from a tree that does not hold the fix", cited.location()),
                "Check out a tree that has the fix, and cite it afresh. If the fix has been rewritten, record \
                 it again with `update_finding_status`.",
            ));
        }
    }
    Error::gather(errors)
}

/// Whether a commit, or else the working tree, has the fix: by descent unless it was undone, or by its text.
pub fn holds(base: &Snapshot, fix: &Fix, commit: Option<&str>) -> Result<bool> {
    let (mut has_text, mut is_undone) = (true, true);
    for file in &fix.files {
        let version = Version::of(base, commit, &file.file_path)?;
        has_text &=
            version.blob == file.after || (file.after.is_some() && fix_marks::are_in(file, version.text()));
        is_undone &= version.blob == file.before;
    }
    if has_text || is_undone {
        return Ok(has_text);
    }
    match (base.workspace().git(), &fix.sha, commit.map(str::to_owned).or(tree::head(base)?)) {
        (Some(git), Some(sha), Some(commit)) => git.is_ancestor(sha, &commit),
        _ => Ok(false),
    }
}
