//! Follows a record's anchors, and rewrites those whose file or symbol has changed.

use serde_json::json;

use super::follow::Follower;
use crate::code::{AnchorDrift, Citation, Cited};
use crate::model::anchor::AnchorEntries;
use crate::model::record::{Anchor, BASELINES, Record};
use crate::model::{Change, Error, Key, Kind, Result};

impl Follower<'_> {
    /// An anchor is rewritten when its file, symbol or lines have changed.
    pub fn follow_anchors(&mut self, record: &Record) -> Result<Option<Change>> {
        let judged = self.tx.workspace().anchor_drifts(record);
        let meant = self
            .input
            .citation
            .as_ref()
            .map(|citation| anchor_meant(record, &judged, citation))
            .transpose()?;
        let mut entries = AnchorEntries::read(&record.fields);
        let (mut baselines, steps_before) = (serde_json::Map::new(), self.outcome.reanchored.len());
        for (index, one) in judged.iter().enumerate() {
            let own = one.anchor.citation();
            let given = match meant {
                Some(meant) => (meant == index).then_some(self.input.citation.as_ref()),
                None if one.is_telling() => Some(None),
                None => self.tx.workspace().baseline(&one.anchor).ok().map(|_| Some(&own)),
            };
            let new = given.and_then(|given| {
                self.follow(&Key::record(&record.id), one.baseline.as_ref(), &one.drift, given)
            });
            let anchor = new
                .as_ref()
                .map_or(one.anchor.clone(), |new| self.anchor_for(&one.anchor, new, given.flatten()));
            entries.repoint(&one.anchor, &anchor);
            let baseline = new.as_ref().or(one.baseline.as_ref()).filter(|_| anchor.is_watched());
            baselines.extend(baseline.map(|cited| (anchor.label(), json!(cited))));
        }
        let mut change = Change::update(Kind::Record, &record.id).stamp(BASELINES, baselines);
        if entries != AnchorEntries::read(&record.fields) {
            change.set.extend(
                entries.into_fields().into_iter().filter(|(key, value)| record.fields.value(key) != value),
            );
        }
        Ok((self.outcome.reanchored.len() > steps_before).then_some(change))
    }

    /// The anchor that means `new`, in the terms of the citation that was given, or else in its old ones.
    fn anchor_for(&self, old: &Anchor, new: &Cited, given: Option<&Citation>) -> Anchor {
        let terms = given.cloned().unwrap_or_else(|| old.citation());
        let span = old.span.and(new.line_range.or(old.span)).filter(|_| new.symbol.is_none());
        let anchor = Anchor {
            file: new.file_path.clone(),
            symbol: new.symbol.clone(),
            line_range: terms.line_range.and(new.line_range).filter(|_| span.is_none()),
            excerpt: terms.excerpt.filter(|excerpt| !excerpt.trim().is_empty()),
            span,
            ..old.clone()
        };
        let still_quotes =
            || self.tx.workspace().cite(&anchor.citation()).is_ok_and(|now| now.line_range == new.line_range);
        match anchor.excerpt.is_none() || still_quotes() {
            true => anchor,
            false => {
                Anchor { excerpt: None, line_range: new.line_range.filter(|_| span.is_none()), ..anchor }
            }
        }
    }
}

/// Which of a record's anchors a citation replaces: the only one, the only one in doubt, or its namesake.
fn anchor_meant(record: &Record, judged: &[AnchorDrift], citation: &Citation) -> Result<usize> {
    let only = |admits: &dyn Fn(&AnchorDrift) -> bool| {
        let mut admitted = (0..judged.len()).filter(|index| admits(&judged[*index]));
        admitted.next().filter(|_| admitted.next().is_none())
    };
    let meant = only(&|_| true)
        .or_else(|| only(&|one| one.drift.state.needs_look()))
        .or_else(|| only(&|one| one.anchor.symbol == citation.symbol));
    meant.ok_or_else(|| {
        let fact =
            format!("{} has {} anchors, and the citation does not single one out", record.id, judged.len());
        Error::invalid(fact, "Give the record all of its anchors anew with `kb_edit`.")
    })
}
