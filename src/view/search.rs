//! The data that the search box reads, as a script, because a page opened from disk may not fetch.

use serde_json::{Value, json};

use super::content::Content;
use crate::model::record::{BODY, RecordType};
use crate::model::{Key, Kind, Result};
use crate::search::{IRREGULAR, STOP_WORDS};

/// A longer text is searched only this far.
const MAX_TEXT_BYTES: usize = 16 << 10;

/// What is searched of each kind, beyond its title and id.
const FIELDS: [(Kind, &[&str]); 9] = [
    (Kind::Finding, &["root_cause", "business_context", "symptom"]),
    (Kind::Claim, &["claim_key", "subject_id", "statement"]),
    (Kind::Subsystem, &["purpose", "scope", "notes"]),
    (Kind::Term, &["gloss"]),
    (Kind::Seam, &["ordering_assumption", "notes"]),
    (Kind::Disposition, &["rationale"]),
    (Kind::Narrative, &["body"]),
    (Kind::Note, &["location", "follow_up", "observation"]),
    (Kind::Carried, &["root_cause", "symptom"]),
];

/// Each entry is `[page, title, id, description, text]`. Among equal matches the earlier one comes first.
pub fn script(content: &Content) -> Result<String> {
    let entry = |key: Key, kind: &str, texts: Vec<String>| {
        let item = content.item(&key);
        let standing = item.badges.iter().map(|badge| badge.label.as_str());
        let description = [kind].into_iter().chain(standing).collect::<Vec<_>>().join(" · ");
        Some(json!([item.link.href?, item.link.title, key.id, description, searchable(&texts)]))
    };
    let tree = content.tree()?;
    let mut records: Vec<_> = content.records.values().collect();
    records.sort_by_key(|record| record.standing());
    let mut entries: Vec<Value> = Vec::new();
    for record in records {
        let mut texts = ["description", BODY].map(|field| record.fields.str(field).to_owned()).to_vec();
        texts.extend(record.tags().into_iter().map(str::to_owned));
        texts.extend(record.anchors().iter().map(|anchor| anchor.label()));
        entries.extend(entry(Key::record(&record.id), record.type_name(), texts));
    }
    for (kind, fields) in FIELDS {
        for entity in content.all(kind) {
            let mut texts: Vec<String> =
                fields.iter().map(|field| entity.fields.str(field).to_owned()).collect();
            texts.extend(
                content.cites(entity.fields.texts("evidence_ids")).into_iter().map(|it| it.link.title),
            );
            entries.extend(entry(Key::new(kind, &entity.id), kind.as_str(), texts));
        }
    }
    for (path, file) in tree.files.iter().filter(|(_, file)| file.has_page()) {
        entries.push(json!([
            tree.href(path),
            path,
            "",
            format!("file · {}", file.standing().label().to_lowercase()),
            ""
        ]));
    }
    let data = json!({"stopWords": STOP_WORDS, "irregular": IRREGULAR, "items": entries});
    Ok(format!("window.fieldbookSearch = {data};\n"))
}

/// The texts on one line, without the headings that every record of a type has.
fn searchable(texts: &[String]) -> String {
    let is_section = |name: &str| RecordType::ALL.iter().any(|kind| kind.sections().contains(&name));
    let is_own = |line: &&str| !line.strip_prefix("## ").is_some_and(is_section);
    let words = texts.iter().flat_map(|text| text.lines()).filter(is_own).flat_map(str::split_whitespace);
    let mut line = words.collect::<Vec<_>>().join(" ");
    line.truncate(line.floor_char_boundary(MAX_TEXT_BYTES));
    line
}
