//! FTS5 queries. They are made of quoted words only, so that nothing typed can be syntax.

use rusqlite::ToSql;
use rusqlite::types::ToSqlOutput;

use super::document::{Facet, SEARCHED_KINDS};
use crate::model::Kind;

#[derive(Clone, Debug)]
pub struct Expression(String);

impl Expression {
    pub fn phrase(words: &str) -> Self {
        Self(format!("\"{}\"", words.replace('"', " ")))
    }

    pub fn facet(facet: Facet) -> Self {
        Self::phrase(&facet.word())
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::join(parts, " AND ")
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::join(parts, " OR ")
    }

    pub fn any_phrase(phrases: &[String]) -> Option<Self> {
        Self::any(phrases.iter().map(|phrase| Self::phrase(phrase)))
    }

    /// The same, in the named columns only.
    pub fn within(&self, columns: &str) -> Self {
        Self(format!("{{{columns}}} : ({})", self.0))
    }

    /// Narrows an expression, or else everything, to one kind if one is given.
    pub fn of_kind(expression: Option<Self>, kind: Option<Kind>) -> Self {
        let of = |kind: Kind| Self::facet(Facet::Kind(kind)).0;
        let survey = || Self::facet(Facet::Survey).0;
        Self(match (expression, kind) {
            (Some(Self(expression)), None) => expression,
            // Most of a base is records, and the shorter list is the quicker one to step through.
            (Some(Self(expression)), Some(Kind::Record)) => format!("{expression} NOT {}", survey()),
            (Some(Self(expression)), Some(kind)) => format!("{expression} AND {}", of(kind)),
            (None, Some(kind)) => of(kind),
            (None, None) => SEARCHED_KINDS.map(of).join(" OR "),
        })
    }

    fn join(parts: impl IntoIterator<Item = Self>, operator: &str) -> Option<Self> {
        let parts: Vec<String> = parts.into_iter().map(|part| part.0).collect();
        (!parts.is_empty()).then(|| Self(format!("({})", parts.join(operator))))
    }
}

impl ToSql for Expression {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}
