//! The layout of `get-survey`.

use serde_json::json;

use super::answers::optional_word;
use super::style::{BAD, BOLD, PLAIN};
use super::value::{entries, label};
use super::{Printer, dim, fields, inline, joined, markdown, name, plain, span, time, warnings};
use crate::knowledge::State;
use crate::knowledge::listing::{HistoryStep, Listed};
use crate::render::{Output, Page};

/// Keys that repeat the id or the state, or that have a layout of their own.
const SHOWN: [&str; 14] = [
    "id",
    "finding_id",
    "claim_id",
    "carried_id",
    "term",
    "code",
    "state",
    "resolution_state",
    "status",
    "standing",
    "drift",
    "evidence_ids",
    "narratives",
    "history",
];

impl Output for Page<Listed> {
    fn terminal(&self, out: &mut Printer) {
        let row = |item: &Listed| {
            vec![
                name(&item.id),
                optional_word(item.severity),
                optional_word(item.state.map(State::as_str)),
                span(BAD, joined(item.warnings.iter().map(|warning| warning.kind().to_owned()), ", ")),
                inline(PLAIN, &item.headline),
            ]
        };
        match self.items.as_slice() {
            [] => out.paragraph([plain("There is none.")]),
            [one] if one.history.is_some() => whole(out, one),
            all => out.table(all.iter().map(row).collect()),
        }
        if self.items.len() < self.total {
            out.paragraph([dim(format!("{} of {}", self.items.len(), self.total))]);
        }
        out.more(self.next_cursor.as_deref());
    }
}

/// Every field is shown, also one that a later release added.
pub(super) fn whole(out: &mut Printer, item: &Listed) {
    out.card([name(&item.id), optional_word(item.state.map(State::as_str))], |out| {
        out.paragraph([inline(BOLD, &item.headline)]);
        let all = json!(item);
        let headline = entries(&all).filter(|(_, value)| **value == *item.headline).map(|(key, _)| key);
        fields::value(out, &all, &Vec::from_iter(headline.chain(SHOWN)));
        for narrative in item.narratives.iter().flatten() {
            out.section(narrative.section.as_str(), |out| {
                warnings::write(out, &narrative.warnings);
                markdown::write(out, &narrative.body);
            });
        }
        let step = |step: &HistoryStep| {
            let keys = step.values.keys().filter(|key| !["ref_sha", "session_id"].contains(&key.as_str()));
            let detail = step.note.as_ref().map_or(dim(joined(keys.map(|key| label(key)), ", ")), plain);
            vec![dim(time(&step.at)), inline(PLAIN, &step.operation), inline(PLAIN, &step.by), detail]
        };
        out.section("history", |out| out.table(item.history.iter().flatten().map(step).collect()));
    });
}
