//! INDEX.md: one line for each record.

use super::escape::{field, link_target, markdown_text};
use crate::model::record::{Record, Status};

/// What the index says of a record.
#[derive(Clone, Debug)]
pub struct IndexEntry<'a> {
    pub id: &'a str,
    pub title: Option<&'a str>,
    pub type_name: &'a str,
    pub status: Status,
    pub tags: Vec<&'a str>,
    pub description: Option<&'a str>,
}

impl<'a> From<&'a Record> for IndexEntry<'a> {
    fn from(record: &'a Record) -> Self {
        Self {
            id: &record.id,
            title: record.title(),
            type_name: record.type_name(),
            status: record.status(),
            tags: record.tags(),
            description: record.description(),
        }
    }
}

/// What comes before the lines.
pub const HEADING: &str = "# KB Index\n\n";

/// Whether the file that holds `found` was written as an index of records.
pub fn is_index(found: &[u8]) -> bool {
    super::pages::has_title(found, HEADING)
}

/// One record's line, without a line end.
pub fn line(entry: &IndexEntry) -> String {
    let title = entry.title.filter(|title| !title.trim().is_empty()).unwrap_or(entry.id);
    let tags = if entry.tags.is_empty() { String::new() } else { format!("tags: {}", entry.tags.join(", ")) };
    let type_name = field(entry.type_name);
    let parts = [&type_name, entry.status.as_str(), &tags, entry.description.unwrap_or_default()];
    let parts: Vec<String> = parts.into_iter().map(markdown_text).filter(|part| !part.is_empty()).collect();
    format!("- [{}]({}.md) — {}", markdown_text(title), link_target(entry.id), parts.join(" · "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn absent_parts_are_left_out_and_text_stays_text() {
        let record = |id, fields| Record::new(id, serde_json::from_value(fields).unwrap());
        let records = [
            record(
                "fact.a",
                json!({"type": "fact", "title": "A](x)\nB", "tags": ["t", "u"], "description": "Why."}),
            ),
            record("tables/two words", json!({"type": "Table"})),
        ];
        insta::assert_snapshot!(records.each_ref().map(|record| line(&record.into())).join("\n"), @r"
        - [A\](x) B](fact.a.md) — fact · draft · tags: t, u · Why.
        - [tables/two words](tables/two%20words.md) — Table · accepted
        ");
    }
}
