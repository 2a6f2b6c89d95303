//! What a diff does to the knowledge in a base, and what keeps that from being known.

mod citations;
mod diff;
mod range;
mod reaccepted;
mod report;
mod revisions;
mod stale_docs;
mod unchecked;
mod violations;

use std::collections::BTreeSet;

pub use report::{
    Acceptance, AcceptedCode, EditedItem, FailOn, FieldChange, ReacceptedItem, RetiredItem, Retirement,
    Review, ReviewedCitation, ReviewedItem, Unchecked, ViolatedCheck, ViolatedItem,
};

use crate::base::Snapshot;
use crate::model::{Code, Error, Key, Kind, Result};
use diff::{BaseFiles, Diff, changed_code};
use range::Range;

/// The kinds whose new members a review lists.
const LISTED_KINDS: [Kind; 9] = [
    Kind::Finding,
    Kind::Claim,
    Kind::Record,
    Kind::Disposition,
    Kind::Term,
    Kind::Note,
    Kind::Subsystem,
    Kind::Seam,
    Kind::Contradiction,
];

/// Reviews `A...B` from its merge base, or else the uncommitted changes.
pub fn review(base: &Snapshot, range: Option<&str>, fail_on: &[FailOn]) -> Result<Review> {
    let git = base.workspace().git().ok_or_else(|| {
        let fact =
            format!("{} is in no git repository, so there is no diff", base.workspace().root().display());
        Error::new(Code::NoRepository, fact, "`get_next_steps` lists all that has drifted.")
    })?;
    let range = Range::resolve(git, range)?;
    if range.to.is_some() && range.from == range.to {
        base.note("Both ends of the range are one commit, so no change was reviewed.");
    }
    let files = base.versions()?.map(|versions| BaseFiles::new(versions, git, &range)).transpose()?;
    let other = files.as_ref().and_then(|files| files.to.as_ref()).map(|to| base.as_of(to)).transpose()?;
    let reviewed = other.as_ref().unwrap_or(base);

    let pinned = range.to.as_ref().map(|to| base.workspace().at(Some(to)));
    let after = pinned.as_ref().unwrap_or(base.workspace());
    let before = range.from.as_ref().map(|from| base.workspace().at(Some(from)));
    let changed = changed_code(git, &range, before.as_ref(), after)?;
    let added = match files.as_ref().filter(|files| files.is_in_range) {
        Some(files) => files.diff.new_entities(reviewed.store(), &LISTED_KINDS)?,
        None => BTreeSet::new(),
    };
    let diff = Diff {
        git,
        range: &range,
        base: reviewed,
        checkout: base,
        before: before.as_ref(),
        after,
        changed,
        files,
        added,
    };

    let store = reviewed.store();
    let unclean = store.unclean_files()?.into_iter().map(|(id, ..)| id);
    let mut review = Review {
        from: range.from.clone(),
        to: range.to.clone(),
        files_changed: diff.changed.len(),
        added: diff.added.iter().map(|key| diff.describe(key, Vec::new())).collect::<Result<_>>()?,
        contested: store.contested()?.iter().map(Key::to_string).collect(),
        unsynced: unclean.chain(reviewed.records_missing_files()?).collect(),
        unchecked: unchecked::find(&diff, fail_on)?,
        ..Review::default()
    };
    diff.judge_citations(&mut review)?;
    diff.evaluate_checks(&mut review)?;
    diff.compare_items(&mut review, fail_on)?;
    diff.check_docs(&mut review)?;
    review.failed = fail_on.iter().copied().filter(|condition| review.fails(*condition)).collect();
    Ok(review)
}
