//! A piece of work that the survey still needs, with the call that does it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::offenders;
use crate::model::vocabulary::{SubsystemStatus, Word};

/// How many offenders a step names, as a refusal does.
const OFFENDERS_NAMED: usize = 25;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NextStep {
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subsystem_id: Option<String>,
    /// The status that cannot be reached until this is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<SubsystemStatus>,
    pub reason: String,
    /// The call is written for the first of these, and serves each of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offenders: Vec<String>,
    pub tool: &'static str,
    /// Text in angle brackets is for the caller to fill in.
    pub arguments: Value,
}

impl NextStep {
    pub fn new(kind: &'static str, reason: impl Into<String>, tool: &'static str, arguments: Value) -> Self {
        Self {
            kind,
            subsystem_id: None,
            gate: None,
            reason: reason.into(),
            offenders: Vec::new(),
            tool,
            arguments,
        }
    }

    /// A step for a list of offenders, unless it is empty. `arguments` is given the first.
    pub fn for_each(
        kind: &'static str,
        what: &str,
        all: &[String],
        tool: &'static str,
        arguments: impl FnOnce(&str) -> Value,
    ) -> Option<Self> {
        let step = Self::new(kind, format!("{what}: {}", offenders(all)), tool, arguments(all.first()?));
        Some(Self { offenders: all.iter().take(OFFENDERS_NAMED).cloned().collect(), ..step })
    }

    pub fn of(self, subsystem_id: Option<&str>) -> Self {
        Self { subsystem_id: subsystem_id.map(str::to_owned), ..self }
    }
}

/// A blank that offers the values of an enum.
pub fn one_of(words: &[Word]) -> String {
    format!("<{}>", words.iter().map(|word| word.value).collect::<Vec<_>>().join(" | "))
}

/// The `citations` of a call that is still to be filled in.
pub fn citations() -> Value {
    json!([{"file_path": "<path>", "symbol": "<or line_range, or excerpt>"}])
}
