//! The formats of records as JSON Schemas.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Value, json};

use super::input::RecordInput;
use crate::format::log;
use crate::model::anchor::ANCHOR_DETAILS;
use crate::model::check::{CHECKS, Check};
use crate::model::record::{
    ANCHORS, ANSWERED, ASSUMPTION, Confidence, LINKS, Materiality, STATUS, SUPERSEDED_BY, SUPERSEDES, Status,
    WOULD_SUPERSEDE,
};

/// Three JSON Schemas.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordSchemas {
    record_frontmatter: Value,
    compose_input: Schema,
    log_entry: Schema,
}

pub fn schemas() -> RecordSchemas {
    RecordSchemas {
        record_frontmatter: frontmatter(),
        compose_input: of::<RecordInput>(),
        log_entry: of::<log::LogEntry>(),
    }
}

fn of<T: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>()
}

/// A record has no Rust type to derive this from, because it keeps whatever keys it is given.
fn frontmatter() -> Value {
    let text = json!({"type": "string"});
    let list = |item: Value| json!({"type": "array", "items": item});
    let word = |words: Value| json!({"type": "string", "enum": words});
    let entry = |required: &[&str], optional: &[&str]| {
        let properties: Value = required.iter().chain(optional).map(|key| (*key, text.clone())).collect();
        json!({"type": "object", "properties": properties, "required": required})
    };
    let mut check = of::<Check>();
    check.remove("$schema");
    let (check, mut anchor_details) =
        (check.to_value(), entry(&["file"], &["symbol", "line_range", "excerpt"]));
    anchor_details["properties"]["watch"] = json!({"type": "boolean"});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Record frontmatter",
        "description": "Keys that are not listed here are kept, at any depth.",
        "type": "object",
        "required": ["type"],
        "properties": {
            "type": text,
            "title": text,
            "description": text,
            "resource": text,
            "tags": list(text.clone()),
            "sources": list(entry(&["resource"], &["id", "title", "author", "last_modified"])),
            "generated": entry(&["by", "at"], &[]),
            "verified": list(entry(&["by", "at"], &["note"])),
            "stale_after": {"type": "string", "format": "date"},
            ANCHORS: list(entry(&["file"], &["symbol"])),
            "strauss_verify": list(text.clone()),
            STATUS: word(json!(Status::ALL)),
            SUPERSEDES: list(text.clone()),
            SUPERSEDED_BY: text,
            ANSWERED: entry(&["by", "at"], &[]),
            "strauss_materiality": word(json!(Materiality::ALL)),
            "strauss_confidence": word(json!(Confidence::ALL)),
            "strauss_owner": text,
            ASSUMPTION: {"type": "boolean"},
            WOULD_SUPERSEDE: list(text.clone()),
            LINKS: list(entry(&["target"], &["rel"])),
            CHECKS: list(check),
            ANCHOR_DETAILS: list(anchor_details),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::record::{KEY_ORDER, RecordType};

    #[test]
    fn generated_record_schema() {
        crate::assert_generated("contracts/record.schema.json", &format!("{:#}\n", frontmatter()));
    }

    #[test]
    fn the_manual_has_the_row_of_every_type() {
        let manual = include_str!("../../docs/records.md");
        for of in RecordType::ALL {
            let row = format!(
                "| `{of}` | {} | {} | {} |",
                of.purpose(),
                of.sections().join("; "),
                of.initial_status()
            );
            assert!(manual.contains(&row), "docs/records.md lacks {row}");
        }
    }

    #[test]
    fn the_frontmatter_schema_has_every_known_key_in_order() {
        let schema = frontmatter();
        let keys: Vec<&String> = schema["properties"].as_object().unwrap().keys().collect();
        assert_eq!(keys, [KEY_ORDER, &[WOULD_SUPERSEDE, LINKS, CHECKS, ANCHOR_DETAILS]].concat());
    }
}
