//! Items served within a budget. What is served and what is omitted add up to all that there is.

use schemars::JsonSchema;
use serde::Serialize;

use super::summary::Summary;
use crate::model::{Key, Kind};

/// The items that answer a question, as far as they are served.
#[derive(Serialize, JsonSchema)]
pub struct Digest {
    #[serde(flatten)]
    pub items: ByKind<Vec<Summary>>,
    pub total: usize,
    pub served: usize,
    pub omitted: usize,
    pub omitted_by_kind: ByKind<usize>,
}

/// A list or a count for each kind of item that an answer holds.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct ByKind<T> {
    pub findings: T,
    pub claims: T,
    pub records: T,
    /// Only a brief has terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<T>,
    /// Verdicts on concerns, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dispositions: Option<T>,
    /// Field notes, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<T>,
}

impl<T: Default> ByKind<T> {
    fn of(&mut self, kind: Kind) -> &mut T {
        match kind {
            Kind::Finding => &mut self.findings,
            Kind::Claim => &mut self.claims,
            Kind::Term => self.terms.get_or_insert_default(),
            Kind::Disposition => self.dispositions.get_or_insert_default(),
            Kind::Note => self.notes.get_or_insert_default(),
            _ => &mut self.records,
        }
    }
}

impl Digest {
    /// A digest that has served none of `all` yet.
    pub(super) fn of<'a>(all: impl IntoIterator<Item = &'a Key>) -> Self {
        let (mut total, mut omitted_by_kind) = (0, ByKind::default());
        for key in all {
            *omitted_by_kind.of(key.kind) += 1;
            total += 1;
        }
        Self { items: ByKind::default(), total, served: 0, omitted: total, omitted_by_kind }
    }

    /// Lists the terms, even if there are none.
    pub(super) fn with_terms(mut self) -> Self {
        self.items.of(Kind::Term);
        self.omitted_by_kind.of(Kind::Term);
        self
    }

    /// Serves one of the items that it was made of.
    pub(super) fn serve(&mut self, kind: Kind, summary: Summary) {
        self.items.of(kind).push(summary);
        *self.omitted_by_kind.of(kind) -= 1;
        (self.served, self.omitted) = (self.served + 1, self.omitted - 1);
    }
}

/// A part of an answer as it is sent, to measure it by.
pub(super) fn as_sent(part: &impl Serialize) -> String {
    serde_json::to_string(part).unwrap_or_default()
}
