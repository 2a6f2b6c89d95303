//! The answer to "what should I know before I touch this?".

use serde_json::{Value, json};

use super::digest::{self, Digest};
use super::locus::Locus;
use super::reader::{Reader, merge};
use super::{checks, standing, tree};
use crate::base::Base;
use crate::model::limits::LISTING_BYTES;
use crate::model::{Kind, Result};

/// Room for the counts and the cursor.
const CLOSING_BYTES: usize = 300;

/// The standing of a locus and what bears on it, from item number `skipped` on: `limit` items, or else
/// as many as fit a listing.
pub fn describe(base: &Base, typed: &str, skipped: usize, limit: Option<usize>) -> Result<Value> {
    checks::said(&[("locus", typed)])?;
    let (reader, locus) = (Reader::new(base), Locus::find(base, typed)?);
    let mut answer = json!({"locus": typed.trim()});
    merge(&mut answer, standing::of(&reader, &locus)?);
    answer["revision"] = json!(tree::head(base)?);

    let bearings = locus.bearings(&reader)?;
    let mut digest = Digest::of(bearings.iter().map(|bearing| &bearing.key));
    let mut size = answer.to_string().len() + CLOSING_BYTES;
    for bearing in bearings.iter().skip(skipped).take(limit.unwrap_or(usize::MAX)) {
        let item = digest::summary(&reader, &bearing.key)?;
        size += item.to_string().len() + 1;
        if limit.is_none() && size > LISTING_BYTES && digest.served() > 0 {
            break;
        }
        digest.serve(bearing.key.kind, item);
    }
    merge(&mut answer, digest.to_json(&[Kind::Finding, Kind::Claim, Kind::Record]));
    let next = skipped.saturating_add(digest.served());
    answer["next_cursor"] = json!((next < bearings.len()).then(|| next.to_string()));
    Ok(answer)
}
