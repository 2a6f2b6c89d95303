//! Holds arguments to their schema. Models and shells send numbers, lists and objects as text, and
//! fill unused options with `""` or null; where the schema leaves no doubt, that is read as it was meant.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Definition;
use crate::format::json;
use crate::model::limits::{self, MAX_DEPTH};
use crate::model::{Error, Result, near_misses, offenders};

thread_local! {
    /// The schema of each tool that has been called. Deriving one costs more than most calls.
    static SCHEMAS: RefCell<HashMap<&'static str, Value>> = RefCell::default();
}

/// The arguments in their clean form, or one refusal that names all that is wrong with them.
pub fn check(definition: &Definition, arguments: Value) -> Result<Map<String, Value>> {
    if limits::depth(&arguments) > MAX_DEPTH {
        return Err(json::too_deep("the input"));
    }
    let arguments = if arguments.is_null() { Value::Object(Map::new()) } else { arguments };
    SCHEMAS.with_borrow_mut(|schemas| {
        check_against(
            schemas.entry(definition.spec.tool).or_insert_with(|| definition.input_schema().into()),
            arguments,
        )
    })
}

/// The same, for a schema that is not a whole command's.
pub fn check_against(schema: &Value, arguments: Value) -> Result<Map<String, Value>> {
    let mut faults = Vec::new();
    let clean = conform(schema, arguments, "", &mut faults);
    Error::gather(faults)?;
    Ok(if let Value::Object(clean) = clean { clean } else { Map::new() })
}

pub fn read<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).map_err(|cause| {
        Error::invalid(format!("the arguments cannot be read: {cause}"), "Correct that argument.")
    })
}

fn conform(schema: &Value, value: Value, path: &str, faults: &mut Vec<Error>) -> Value {
    let wanted = schema["type"].as_str().unwrap_or_default();
    let value = match unwrap_text(wanted, value, path) {
        Ok(value) => value,
        Err(fault) => {
            faults.push(fault);
            return Value::Null;
        }
    };
    match (wanted, value) {
        ("object", Value::Object(given)) => conform_object(schema, given, path, faults).into(),
        // Where one key is all that an object needs, its value may stand for the object.
        ("object", Value::String(text)) if !path.is_empty() && sole_required_text(schema).is_some() => {
            Value::Object(
                sole_required_text(schema).map(|key| (key.to_owned(), text.into())).into_iter().collect(),
            )
        }
        ("array", Value::Array(items)) => {
            let item = |(index, item)| conform(&schema["items"], item, &format!("{path}[{index}]"), faults);
            items.into_iter().enumerate().map(item).collect()
        }
        ("array", single) => conform(schema, Value::Array(vec![single]), path, faults),
        ("string", Value::String(text)) => conform_word(schema, text, path, faults),
        ("string", scalar @ (Value::Number(_) | Value::Bool(_))) => {
            conform_word(schema, scalar.to_string(), path, faults)
        }
        ("integer", Value::Number(number)) if is_count(&number, schema) => {
            number.as_u64().unwrap_or(number.as_f64().unwrap_or_default() as u64).into()
        }
        ("number", value @ Value::Number(_)) | ("boolean", value @ Value::Bool(_)) | ("", value) => value,
        (_, value) => {
            let wanted = match wanted {
                "integer" => format!("a whole number, {} or more", schema["minimum"].as_u64().unwrap_or(0)),
                "boolean" => "true or false".to_owned(),
                "string" => "text".to_owned(),
                other => format!("a JSON {other}"),
            };
            let shown: String = value.to_string().chars().take(80).collect();
            faults
                .push(Error::invalid(format!("{} cannot be {shown}", name(path)), format!("Give {wanted}.")));
            Value::Null
        }
    }
}

fn is_count(number: &serde_json::Number, schema: &Value) -> bool {
    number.as_f64().is_some_and(|n| n.fract() == 0.0 && n >= schema["minimum"].as_f64().unwrap_or(0.0))
}

/// Reads text as the JSON that it spells, where the schema does not want text.
fn unwrap_text(wanted: &str, value: Value, path: &str) -> Result<Value> {
    let Some(text) = value.as_str().map(str::trim) else { return Ok(value) };
    let parsed = || json::parse(text.as_bytes(), &name(path));
    match wanted {
        "object" if text.starts_with('{') => parsed(),
        "array" if text.starts_with('[') => Ok(parsed().unwrap_or(value)),
        "integer" | "number" => Ok(parsed().unwrap_or(value)),
        "boolean" => Ok(text.to_lowercase().parse::<bool>().map_or(value, Value::Bool)),
        _ => Ok(value),
    }
}

fn sole_required_text(schema: &Value) -> Option<&str> {
    let [key] = schema["required"].as_array()?.as_slice() else { return None };
    key.as_str().filter(|key| schema["properties"][key]["type"] == "string")
}

fn conform_word(schema: &Value, text: String, path: &str, faults: &mut Vec<Error>) -> Value {
    let Some(words) = schema["enum"].as_array() else { return text.into() };
    let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
    let word = words.iter().find(|word| word.eq_ignore_ascii_case(text.trim()));
    if word.is_none() {
        let shown: String = text.chars().take(80).collect();
        let hint = format!("Use one of {}.", offenders(&words));
        faults.push(Error::invalid(format!("{} cannot be {shown:?}", name(path)), hint));
    }
    word.copied().into()
}

fn conform_object(
    schema: &Value,
    given: Map<String, Value>,
    path: &str,
    faults: &mut Vec<Error>,
) -> Map<String, Value> {
    let inner = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let required: Vec<&str> =
        schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let is_open = schema.get("properties").is_none() || schema.get("additionalProperties").is_some();
    let mut clean = Map::new();
    for (key, value) in given {
        let property = schema["properties"].get(&key);
        let is_unused = value.is_null() || value == "" && !required.contains(&key.as_str());
        if property.is_none() && !is_open {
            faults.push(unknown_key(schema, &key, &inner(&key)));
        } else if !is_unused {
            let value =
                conform(property.unwrap_or(&schema["additionalProperties"]), value, &inner(&key), faults);
            clean.insert(key, value);
        }
    }
    for key in required.into_iter().filter(|key| !clean.contains_key(*key)) {
        let about = schema["properties"][key]["description"].as_str().unwrap_or_default();
        let hint = format!("Give `{key}`. {about}");
        faults.push(Error::invalid(format!("{} is missing", name(&inner(key))), hint.trim_end()));
    }
    clean
}

fn unknown_key(schema: &Value, key: &str, path: &str) -> Error {
    let known: Vec<&str> =
        schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
    let hint = match near_misses(key, known.iter().copied()).first() {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("The keys are {}.", offenders(&known)),
    };
    Error::invalid(format!("{} is unknown", name(path)), hint)
}

fn name(path: &str) -> String {
    if path.is_empty() {
        "the input".to_owned()
    } else {
        format!("`{}`", path.chars().take(120).collect::<String>())
    }
}
