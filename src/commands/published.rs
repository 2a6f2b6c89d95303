//! The files that are generated from the table: the JSON Schemas in `contracts/`, and the reference.

use std::fmt::Write;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

use super::schema::{ALLOW_SECRETS, BUNDLE_PATH};
use super::{Definition, Effect, Group, Offer, table};
use crate::assert_generated;
use crate::model::Code;

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

#[test]
fn generated_tool_schemas() {
    let tool = |definition: &Definition| {
        let mut schema = Map::from_iter([("description".into(), definition.spec.description().into())]);
        schema.extend(definition.input_schema());
        (definition.spec.tool.to_owned(), Value::Object(schema))
    };
    let schemas = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The arguments of each Fieldbook command, by its tool name",
        "$defs": table().map(tool).collect::<Map<_, _>>(),
    });
    assert_generated("contracts/tools.schema.json", &pretty(&schemas));
}

#[test]
fn generated_output_schemas() {
    // A later release may add keys to any object, even one whose type refuses unknown keys as input.
    let open = RecursiveTransform(|schema: &mut Schema| {
        for keyword in ["additionalProperties", "unevaluatedProperties"] {
            if schema.get(keyword).is_some_and(|rule| rule == false) {
                schema.remove(keyword);
            }
        }
    });
    let mut generator = SchemaSettings::default().for_serialize().with_transform(open).into_generator();
    let outputs: Map<_, _> = table()
        .map(|definition| {
            (definition.spec.tool.to_owned(), (definition.output_schema)(&mut generator).into())
        })
        .collect();
    let schemas = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The output of each Fieldbook command, by its tool name",
        "properties": outputs,
        "$defs": generator.take_definitions(true),
    });
    assert_generated("contracts/outputs.schema.json", &pretty(&schemas));
}

#[test]
fn generated_event_schema() {
    let schema = SchemaSettings::default().for_serialize().into_generator();
    assert_generated(
        "contracts/event.schema.json",
        &pretty(schema.into_root_schema_for::<crate::format::log::Written>().as_value()),
    );
}

fn argument_rows(page: &mut String, tool: &str, prefix: &str, schema: &Value) {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if name == BUNDLE_PATH || name == ALLOW_SECRETS {
            continue;
        }
        let item = property.get("items").unwrap_or(property);
        let kind = match item["enum"].as_array() {
            Some(words) => words
                .iter()
                .map(|word| format!("`{}`", word.as_str().unwrap()))
                .collect::<Vec<_>>()
                .join(", "),
            None if name == "citations" || name == "citation" => "[citation](#add-evidence)".to_owned(),
            None => item["type"].as_str().unwrap().to_owned(),
        };
        let list = if property["type"] == "array" { "list of " } else { "" };
        let mark = if required.contains(&json!(name)) { " (required)" } else { "" };
        let about = super::meaning(tool, &format!("{prefix}{name}"), property).replace('|', "\\|");
        writeln!(page, "| `{prefix}{name}`{mark} | {list}{kind} | {about} |").unwrap();
        if !name.starts_with("citation") {
            argument_rows(page, tool, &format!("{prefix}{name}."), item);
        }
    }
}

#[test]
fn generated_reference() {
    let mut page = include_str!("reference-intro.md").to_owned();
    for (group, heading) in Group::ALL {
        write!(page, "\n## {heading}\n").unwrap();
        for definition in table().filter(|definition| definition.spec.group == group) {
            let spec = &definition.spec;
            let tool = match spec.offer {
                Offer::Core => format!("Tool `{}` (core).", spec.tool),
                Offer::Standard => format!("Tool `{}`.", spec.tool),
                Offer::Never => format!("Not a tool; `{}` in the library.", spec.tool),
            };
            let effect = if spec.effect == Effect::Reads { "Reads only." } else { "Writes." };
            let (verb, description, example) = (spec.shown_verb(), spec.description(), spec.example);
            write!(page, "\n### {verb}\n\n{description}\n\n{tool} {effect}\n\n```sh\n{example}\n```\n")
                .unwrap();
            let mut rows = String::new();
            argument_rows(&mut rows, spec.tool, "", &definition.input_schema().into());
            if !rows.is_empty() {
                write!(page, "\n| Argument | Type | Meaning |\n|---|---|---|\n{rows}").unwrap();
            }
        }
    }
    page.push_str("\n## Error codes\n\n| Code | Meaning |\n|---|---|\n");
    for code in Code::ALL {
        writeln!(page, "| `{}` | {} |", code.as_str(), code.meaning()).unwrap();
    }
    assert_generated("docs/reference.md", &page);
}
