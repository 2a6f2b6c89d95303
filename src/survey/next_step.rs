//! A piece of work that the survey still needs, with the call that does it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::cited::{Cited, Drift, DriftState, Location};
use crate::model::vocabulary::{SubsystemStatus, Word};
use crate::model::{Item, Kind, offenders};

/// How many offenders a step names, as a refusal does.
pub const OFFENDERS_NAMED: usize = 25;

/// The longest statement that a step gives whole, in characters.
const STATEMENT_CHARS: usize = 400;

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
    /// The items that rest on the code that the step is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<StepItem>,
    /// For `drifted`, what became of that code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub code: Vec<ChangedCode>,
    /// It is for a status beyond the one that its subsystem reaches next.
    #[serde(skip)]
    pub is_for_later_rung: bool,
}

/// An item to check against the code, with what it says.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StepItem {
    pub kind: Kind,
    pub id: String,
    pub statement: String,
    /// Those of the call's `ids` that stand for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<String>,
    /// What to do if it no longer holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<&'static str>,
}

/// Cited code that has changed or is gone.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ChangedCode {
    /// Where it is now, or else where it was.
    pub location: Location,
    pub drift: DriftState,
    /// The commit that changed it. Absent while the change is uncommitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_in: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What it takes to find `changed_in`, which is done only for the steps that are served.
    #[serde(skip)]
    pub judged: Option<Box<(Cited, Drift)>>,
}

impl StepItem {
    pub fn of(item: &Item) -> Self {
        let text = item.headline().unwrap_or(item.id());
        let statement = match text.char_indices().nth(STATEMENT_CHARS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        Self { kind: item.kind(), id: item.id().to_owned(), statement, ids: Vec::new(), otherwise: None }
    }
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
            items: Vec::new(),
            code: Vec::new(),
            is_for_later_rung: false,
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

    /// Whether it settles a disagreement or a broken rule, which is for a person to judge.
    pub fn needs_person(&self) -> bool {
        matches!(self.kind, "contested" | "forked-key" | "violated")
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
