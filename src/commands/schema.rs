//! JSON Schemas in the plain subset that every MCP host accepts: no references, unions or formats.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::Effect;

pub const BUNDLE_PATH: &str = "bundlePath";
pub const ALLOW_SECRETS: &str = "allowSecrets";

pub fn plain<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = simplify(settings.into_generator().into_root_schema_for::<T>().to_value());
    schema.shift_remove("description");
    schema
}

pub fn with_common_arguments(mut schema: Map<String, Value>, effect: Effect) -> Map<String, Value> {
    if let Some(properties) = schema.entry("properties").or_insert(json!({})).as_object_mut() {
        properties.entry(BUNDLE_PATH).or_insert(json!({"type": "string"}));
        if effect == Effect::WritesEvents {
            properties.insert(ALLOW_SECRETS.into(), json!({"type": "boolean"}));
        }
    }
    schema
}

fn simplify(schema: Value) -> Map<String, Value> {
    let Value::Object(schema) = schema else { return Map::new() };
    let mut plain = Map::new();
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("anyOf" | "oneOf" | "allOf", Value::Array(options)) => merge_options(&mut plain, options),
            ("type", Value::Array(types)) => {
                plain.extend(types.into_iter().find(|name| name != "null").map(|name| (keyword, name)));
            }
            ("enum", Value::Array(mut words)) => {
                words.retain(|word| !word.is_null());
                plain.insert(keyword, words.into());
            }
            ("const", word) => drop(plain.insert("enum".into(), json!([word]))),
            ("properties", Value::Object(properties)) => {
                let properties = properties.into_iter().map(|(name, schema)| (name, simplify(schema).into()));
                plain.insert(keyword, Value::Object(properties.collect()));
            }
            ("items" | "additionalProperties", schema @ Value::Object(_)) => {
                plain.insert(keyword, simplify(schema).into());
            }
            ("additionalProperties", Value::Bool(true)) => drop(plain.insert(keyword, true.into())),
            ("description", Value::String(text)) => {
                drop(plain.insert(keyword, text.replace('\n', " ").into()))
            }
            ("type" | "required", value) => drop(plain.insert(keyword, value)),
            ("minimum", value) if value != 0 => drop(plain.insert(keyword, value)),
            _ => {}
        }
    }
    plain
}

/// An optional value, or an enum whose variants have doc comments, becomes one schema.
fn merge_options(plain: &mut Map<String, Value>, options: Vec<Value>) {
    for mut option in options.into_iter().filter(|option| option["type"] != "null").map(simplify) {
        if let Some(Value::Array(words)) = option.shift_remove("enum") {
            option.shift_remove("description");
            plain
                .entry("enum")
                .or_insert(json!([]))
                .as_array_mut()
                .into_iter()
                .for_each(|all| all.extend(words.clone()));
        }
        for (keyword, value) in option {
            plain.entry(keyword).or_insert(value);
        }
    }
}
