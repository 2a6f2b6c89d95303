//! What a diff touches, puts in doubt and adds, and what keeps that from being known.

mod citations;
mod gaps;
mod range;

use std::collections::BTreeSet;

use crate::base::{Base, BaseDiff, Versions};
use crate::code::Workspace;
use crate::git::Git;
use crate::model::review::{FailOn, Knowledge, Review, Reviewed};
use crate::model::{Code, Error, Key, Kind, Result};
use range::Range;

/// The kinds whose new members a review lists, each with the field that says most about one.
const TITLES: [(Kind, &str); 9] = [
    (Kind::Finding, "symptom"),
    (Kind::Claim, "statement"),
    (Kind::Record, "title"),
    (Kind::Disposition, "rationale"),
    (Kind::Term, "gloss"),
    (Kind::Note, "observation"),
    (Kind::Subsystem, "name"),
    (Kind::Seam, "shared_object"),
    (Kind::Contradiction, "conflict_type"),
];

/// One diff, of the code and of the base.
struct Diff<'a> {
    git: &'a Git,
    range: &'a Range,
    knowledge: &'a Base,
    before: Option<&'a Workspace>,
    after: &'a Workspace,
    /// The paths of the code. A submodule is one path.
    changed: BTreeSet<String>,
    /// `None` for a base in no repository.
    text: Option<Text>,
    added: BTreeSet<Key>,
}

/// The base's own files at the two ends of the diff.
struct Text {
    versions: Versions,
    /// Whether it is in the code's repository, so that the range applies to it. Otherwise the diff is of
    /// its uncommitted changes.
    is_in_range: bool,
    from: Option<String>,
    /// Whether `from` has the base.
    was_there: bool,
    /// The commit that the knowledge is taken from; `None` for the working tree.
    to: Option<String>,
    diff: BaseDiff,
}

/// Reviews `A...B` from its merge base, or else the uncommitted changes.
pub fn review(base: &Base, range: Option<&str>, fail_on: &[FailOn]) -> Result<Review> {
    let git = base.workspace().git().ok_or_else(|| {
        let fact =
            format!("{} is in no git repository, so there is no diff", base.workspace().root().display());
        Error::new(Code::NoRepository, fact, "`get_next_steps` lists all that has drifted.")
    })?;
    let range = Range::resolve(git, range)?;
    if range.to.is_some() && range.from == range.to {
        base.note("Both ends of the range are one commit, so no change was reviewed.");
    }
    let text = base.versions()?.map(|versions| Text::new(versions, git, &range)).transpose()?;
    let other = text.as_ref().and_then(|text| text.to.as_ref()).map(|to| base.as_of(to)).transpose()?;
    let knowledge = other.as_ref().unwrap_or(base);

    let pinned = range.to.as_ref().map(|to| base.workspace().at(Some(to)));
    let after = pinned.as_ref().unwrap_or(base.workspace());
    let before = range.from.as_ref().map(|from| base.workspace().at(Some(from)));
    let changed = changed_code(git, &range, before.as_ref(), after)?;
    let added = match text.as_ref().filter(|text| text.is_in_range) {
        Some(text) => text.diff.new_entities(knowledge, &TITLES.map(|(kind, _)| kind))?,
        None => BTreeSet::new(),
    };
    let diff = Diff { git, range: &range, knowledge, before: before.as_ref(), after, changed, text, added };

    let store = knowledge.store();
    let unclean = store.unclean_files()?.into_iter().map(|(id, ..)| id);
    let mut review = Review {
        from: range.from.clone(),
        to: range.to.clone(),
        files_changed: diff.changed.len(),
        added: diff.added.iter().map(|key| diff.describe(key, Vec::new())).collect::<Result<_>>()?,
        contested: store.contested()?.iter().map(Key::to_string).collect(),
        unsynced: unclean.chain(knowledge.records_missing_files()?).collect(),
        unchecked: diff.gaps(fail_on)?,
        ..Review::default()
    };
    diff.judge_citations(&mut review)?;
    review.failed = fail_on.iter().copied().filter(|condition| review.fails(*condition)).collect();
    Ok(review)
}

fn changed_code(
    git: &Git,
    range: &Range,
    before: Option<&Workspace>,
    after: &Workspace,
) -> Result<BTreeSet<String>> {
    let mut paths = match &range.from {
        Some(from) => git.paths_changed(from, range.to.as_deref())?,
        None => git.files()?,
    };
    paths.retain(|path| !after.is_private(path));
    if let Some(before) = before.filter(|_| range.to.is_none()) {
        // Git also lists a file that was merely touched. What cannot be compared counts as changed.
        let blob = |tree: &Workspace, path: &str| tree.blob_id(path).ok().flatten();
        paths.retain(|path| blob(after, path).is_none_or(|now| blob(before, path) != Some(now)));
    }
    Ok(paths.into_iter().collect())
}

impl Text {
    /// Another branch is reviewed with its own knowledge; this one with what is not yet committed too.
    fn new(versions: Versions, code: &Git, range: &Range) -> Result<Self> {
        let head = versions.git().head()?;
        let has_base = |commit: &Option<String>| commit.as_ref().map_or(Ok(false), |at| versions.is_in(at));
        let is_other_branch = range.to.is_some() && range.to != head;
        let is_in_range = versions.git().root() == code.root()
            && (!is_other_branch || has_base(&range.from)? || has_base(&range.to)?);
        let from = if is_in_range { range.from.clone() } else { head };
        let to = range.to.clone().filter(|_| is_in_range && is_other_branch);
        let diff = versions.diff(from.as_deref(), to.as_deref())?;
        Ok(Self { was_there: has_base(&from)?, versions, is_in_range, from, to, diff })
    }
}

impl Diff<'_> {
    fn describe(&self, key: &Key, citations: Vec<Reviewed>) -> Result<Knowledge> {
        let store = self.knowledge.store();
        let fields = match key.kind {
            Kind::Record => store.record(&key.id)?.map(|record| record.fields),
            kind => store.entity(kind, &key.id)?.map(|entity| entity.fields),
        };
        let field = TITLES.iter().find(|(kind, _)| *kind == key.kind).map_or("note", |(_, field)| field);
        let title = fields.unwrap_or_default().str(field).to_owned();
        Ok(Knowledge { kind: key.kind, id: key.id.clone(), title, citations })
    }
}
