//! The answer to "what should I know before I touch this?".

use schemars::JsonSchema;
use serde::Serialize;

use super::coverage::Coverage;
use super::digest::{Digest, as_sent};
use super::place::Place;
use super::reader::Knowledge;
use crate::model::Result;
use crate::model::limits::LISTING_BYTES;
use crate::survey::{arguments, tree};

/// Room for the revision, the counts and the cursor.
const CLOSING_BYTES: usize = 430;

/// What is known of a place, and what is not.
#[derive(Serialize, JsonSchema)]
pub struct PlaceReport {
    /// The place, as it was asked for.
    pub locus: String,
    #[serde(flatten)]
    pub coverage: Coverage,
    /// The commit that is checked out.
    pub revision: Option<String>,
    #[serde(flatten)]
    pub digest: Digest,
    pub next_cursor: Option<String>,
}

impl Knowledge<'_> {
    /// A place's coverage and its items from number `skipped` on: `limit` of them, or else as many as fit
    /// a listing.
    pub fn why(&self, typed: &str, skipped: usize, limit: Option<usize>) -> Result<PlaceReport> {
        arguments::require_texts(&[("locus", typed)])?;
        let (locus, (owner, place)) = (typed.trim().to_owned(), self.find_place(typed)?);
        let (coverage, related) = (owner.coverage(&place)?, self.about(&place)?);
        let mut digest = Digest::of(related.iter().map(|related| &related.key));
        let mut size = as_sent(&(&locus, &coverage)).len() + CLOSING_BYTES;
        for related in related.iter().skip(skipped).take(limit.unwrap_or(usize::MAX)) {
            let (owner, item) = self.load(&related.item_key())?;
            let mut summary = owner.summary(&item)?;
            owner.name_commits(&item, summary.warnings_mut())?;
            size += as_sent(&summary).len() + 1;
            if limit.is_none() && size > LISTING_BYTES && digest.served > 0 {
                break;
            }
            digest.serve(related.key.kind, summary);
        }
        let next = skipped.saturating_add(digest.served);
        let next_cursor = (next < related.len()).then(|| next.to_string());
        Ok(PlaceReport { locus, coverage, revision: tree::head(self.base)?, digest, next_cursor })
    }

    /// A place of the project, or else a term that a pinned base defines.
    fn find_place(&self, typed: &str) -> Result<(&Self, Place)> {
        let place = Place::find(self.base, typed)?;
        for pinned in self.pinned.iter().filter(|_| matches!(place, Place::Unknown(_))) {
            if let term @ Place::Term(_) = Place::find(pinned.base, typed)? {
                return Ok((pinned, term));
            }
        }
        Ok((self, place))
    }
}
