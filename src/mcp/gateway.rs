//! The two tools through which a short tool list reaches every other tool.
//!
//! Hosts let a model call only what is listed, and not all of them notice a list that changes.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

use crate::commands::{self, Definition, Effect, Offer, Reply};
use crate::format::json;
use crate::model::{Code, Error, Result};

pub const CALL: &str = "call_tool";
pub const DESCRIBE: &str = "describe_tools";

pub fn tools() -> [Tool; 2] {
    let schema = |properties: Value, required: &[&str]| {
        let keys = [("type", json!("object")), ("properties", properties), ("required", json!(required))];
        Map::from_iter(keys.map(|(key, value)| (key.to_owned(), value)))
    };
    let call = Tool::new(
        CALL,
        "Call any Fieldbook tool that is not in this list: the survey, claims, findings, editing records, and \
         whatever the guide or a hint names.",
        schema(
            json!({"tool": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}}),
            &["tool"],
        ),
    );
    let describe = Tool::new(
        DESCRIBE,
        "Give the arguments of tools for call_tool. With no names, list every tool.",
        schema(json!({"tools": {"type": "array", "items": {"type": "string"}}}), &[]),
    );
    let local = ToolAnnotations::new().open_world(false);
    [
        call.with_annotations(local.clone().read_only(false).destructive(false)),
        describe.with_annotations(local.read_only(true)),
    ]
}

/// The tool and the arguments inside a call of [`CALL`]. An argument that stands beside `tool`, such as the
/// cursor of a part, is taken to be the inner tool's.
pub fn inner_call(arguments: Value) -> Result<(String, Value)> {
    let hint = r#"Give {"tool": "<name>", "arguments": {...}}. describe_tools lists the names."#;
    let mut outer = if let Value::Object(outer) = arguments { outer } else { Map::new() };
    let Some(Value::String(tool)) = outer.shift_remove("tool") else {
        return Err(Error::invalid("`tool` is missing, or is not text", hint));
    };
    let inner = match outer.shift_remove("arguments").unwrap_or_default() {
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => json::parse(text.as_bytes(), "`arguments`")?,
        inner => inner,
    };
    match inner {
        Value::Object(inner) => outer.extend(inner),
        Value::Null => {}
        _ => return Err(Error::invalid("`arguments` is not a JSON object", hint)),
    }
    Ok((bare_name(&tool).to_owned(), outer.into()))
}

/// Hosts show their model names such as `mcp__fieldbook__search`.
fn bare_name(tool: &str) -> &str {
    tool.rsplit("__").next().unwrap_or(tool).trim()
}

/// A model that calls through [`CALL`] has not seen the tool's schema, so a refusal says where it is.
pub fn with_pointer_to_schema(error: Error, tool: &str) -> Error {
    if error.code() != Code::InvalidInput {
        return error;
    }
    let hint = format!("{} {DESCRIBE} {} gives its arguments.", error.hint(), json!({"tools": [tool]}));
    error.with_hint(hint)
}

/// The tool of that name, unless it is only a command.
pub fn offered(tool: &str) -> Result<&'static Definition> {
    let definition = commands::find(tool)?;
    if definition.spec.offer == Offer::Never {
        let hint = format!("Ask the user to run `fieldbook {}`.", definition.spec.verb);
        return Err(Error::new(Code::Usage, format!("{tool} is not offered over MCP"), hint));
    }
    Ok(definition)
}

/// Answers a call of [`DESCRIBE`].
pub fn describe(arguments: Value) -> Result<Reply> {
    let [_, tool] = tools();
    let arguments = commands::check_against(&Value::Object((*tool.input_schema).clone()), arguments)?;
    let names = arguments.get("tools").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    if names.is_empty() {
        let all = commands::table().filter(|definition| definition.spec.offer != Offer::Never);
        return Ok(Reply::of_json(all.map(|tool| (tool.spec.tool, tool.spec.summary)).collect()));
    }
    let described = names.iter().filter_map(Value::as_str).map(|name| offered(bare_name(name)).map(in_full));
    described.collect::<Result<Value>>().map(Reply::of_json)
}

fn in_full(definition: &Definition) -> Value {
    let (spec, mut schema) = (&definition.spec, definition.input_schema());
    for (name, argument) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
    {
        let meaning = commands::meaning(spec.tool, name, argument).to_owned();
        if !meaning.is_empty() {
            argument["description"] = meaning.into();
        }
    }
    json!({
        "name": spec.tool,
        "description": spec.description(),
        "readOnly": spec.effect == Effect::Reads,
        "inputSchema": schema,
    })
}
