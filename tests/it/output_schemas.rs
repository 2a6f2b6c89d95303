//! The real outputs of the populated base fit `contracts/outputs.schema.json`.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};

use crate::transcripts::{READS, WRITES, populated, run_in_shell};

const CONTRACT: &str = include_str!("../../contracts/outputs.schema.json");
const REFERENCE: &str = include_str!("../../docs/reference.md");

/// Whether `value` is valid. Only the keywords that the contract uses are known, and any other fails the test.
fn fits(value: &Value, schema: &Value, contract: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return *schema == true };
    let fit = |value: &Value, schema: &Value| fits(value, schema, contract);
    let members = || value.as_object().into_iter().flatten();
    keywords.iter().all(|(keyword, rule)| {
        let mut listed = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice).iter();
        match keyword.as_str() {
            "$ref" => fit(value, contract.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
            "type" => listed.any(|name| name == type_of(value) || name == "number" && value.is_number()),
            "enum" | "const" => listed.any(|word| word == value),
            "required" => !value.is_object() || listed.all(|key| value.get(key.as_str().unwrap()).is_some()),
            "properties" => members().all(|(key, value)| rule.get(key).is_none_or(|rule| fit(value, rule))),
            "additionalProperties" => {
                members().all(|(key, value)| schema["properties"].get(key).is_some() || fit(value, rule))
            }
            "items" => value.as_array().into_iter().flatten().all(|item| fit(item, rule)),
            "minItems" => value.as_array().is_none_or(|items| Some(items.len() as u64) >= rule.as_u64()),
            "maxItems" => value.as_array().is_none_or(|items| Some(items.len() as u64) <= rule.as_u64()),
            "uniqueItems" => value.as_array().is_none_or(|items| {
                items.iter().map(Value::to_string).collect::<BTreeSet<_>>().len() == items.len()
            }),
            "minimum" => value.as_f64().is_none_or(|number| Some(number) >= rule.as_f64()),
            "allOf" => listed.all(|option| fit(value, option)),
            "anyOf" => listed.any(|option| fit(value, option)),
            "oneOf" => listed.filter(|option| fit(value, option)).count() == 1,
            "unevaluatedProperties" if rule == true => true,
            "description" | "title" | "format" | "default" | "readOnly" => true,
            other => panic!("the contract uses the keyword {other}, which this test does not know"),
        }
    })
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// The tool that a shell line calls, as the reference names it.
fn tool_of(line: &str) -> &'static str {
    let section = Regex::new(r"\n### (.+)\n\n.*\n\n[^`]*`(\w+)`").unwrap();
    let mut commands = section.captures_iter(REFERENCE).map(|found| found.extract::<2>().1);
    commands.find(|[verb, _]| format!("{line} ").contains(&format!("fieldbook {verb} "))).expect(line)[1]
}

#[test]
fn every_output_fits_its_schema() {
    let contract: Value = serde_json::from_str(CONTRACT).unwrap();
    let (repo, mut checked) = (populated(), BTreeSet::new());
    for line in READS.lines().chain(WRITES.lines()).filter(|line| !line.contains("fieldbook hook")) {
        let (tool, unfiltered) = (tool_of(line), line.split(" | cksum").next().unwrap());
        let stdout = run_in_shell(&repo, unfiltered.split(" | grep").next().unwrap()).stdout;
        let schema = &contract["properties"][tool];
        match serde_json::from_str(&stdout) {
            Ok(output) if !fits(&json!(""), schema, &contract) => {
                assert!(fits(&output, schema, &contract), "{line}\n{output:#}");
                assert!(!fits(&json!(7), schema, &contract), "the schema of {tool} takes anything");
            }
            _ if fits(&stdout.into(), schema, &contract) => {}
            _ => continue,
        }
        checked.insert(tool);
    }
    let unchecked: Vec<_> = fieldbook::Fieldbook::tools().filter(|tool| !checked.contains(tool)).collect();
    assert!(unchecked.is_empty(), "no transcript gives an output of {unchecked:?}");
}

#[test]
fn an_output_of_another_shape_does_not_fit() {
    let contract: Value = serde_json::from_str(CONTRACT).unwrap();
    let fit = |output: Value| fits(&output, &contract["properties"]["kb_status"], &contract);
    assert!(fit(json!({"conceptId": "fact.a", "status": "draft", "addedLater": 1})));
    assert!(!fit(json!({"conceptId": "fact.a", "status": "parked"})));
    assert!(!fit(json!({"conceptId": 1, "status": "draft"})));
    assert!(!fit(json!({"status": "draft"})));
}
