//! `kb-pins.json`. It is kept as it was read, so that keys of other tools survive a change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Full,
    Index,
}

/// The keys of a pin that we know.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PinSettings {
    pub path: String,
    pub pinned_at: Option<String>,
    pub mode: Option<Mode>,
    pub profiles: Option<Vec<String>>,
    pub frozen: Option<bool>,
}

/// The numbers of a context profile, in tokens.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budgets {
    pub budget: Option<usize>,
    pub full_under: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    document: Map<String, Value>,
    /// One for each item of `pins`, in order.
    entries: Vec<PinSettings>,
}

impl Budgets {
    /// These numbers, with those of `fallback` where one is absent.
    pub fn or(self, fallback: Self) -> Self {
        Self { budget: self.budget.or(fallback.budget), full_under: self.full_under.or(fallback.full_under) }
    }
}

impl Manifest {
    /// An error is the reason why the text is no manifest.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let value = json::parse(text.as_bytes(), "it").map_err(|error| error.message().to_owned())?;
        let Value::Object(document) = value else { return Err("it is not a JSON object".to_owned()) };
        let pins = match document.get("pins") {
            None | Some(Value::Null) => &[][..],
            Some(Value::Array(pins)) if pins.iter().all(Value::is_object) => pins,
            Some(_) => return Err("`pins` is not a list of objects".to_owned()),
        };
        let entry =
            |(number, pin)| PinSettings::deserialize(pin).map_err(|cause| format!("pin {number}: {cause}"));
        Ok(Self { entries: (1..).zip(pins).map(entry).collect::<Result<_, _>>()?, document })
    }

    pub fn entries(&self) -> &[PinSettings] {
        &self.entries
    }

    /// The numbers of a profile, and else those under `default`.
    pub fn budgets(&self, profile: Option<&str>) -> Budgets {
        let of = |name: &str| {
            let number = |key: &str| self.document.get("context")?[name][key].as_u64()?.try_into().ok();
            Budgets { budget: number("budgetTokens"), full_under: number("fullUnderTokens") }
        };
        profile.map(of).unwrap_or_default().or(of("default"))
    }

    /// The file with `entry` in place of the pin at `index`, or added at the end.
    pub fn with(&self, index: Option<usize>, entry: &PinSettings) -> String {
        let mut pins = self.pins();
        let index = index.unwrap_or_else(|| {
            pins.push(json!({}));
            pins.len() - 1
        });
        let values = [
            ("path", json!(entry.path)),
            ("pinnedAt", json!(entry.pinned_at)),
            ("mode", json!(entry.mode)),
            ("profiles", json!(entry.profiles.as_ref().filter(|profiles| !profiles.is_empty()))),
            ("frozen", json!(entry.frozen.filter(|frozen| *frozen))),
        ];
        if let Some(Value::Object(pin)) = pins.get_mut(index) {
            for (key, value) in values {
                _ = if value.is_null() { pin.shift_remove(key) } else { pin.insert(key.to_owned(), value) };
            }
        }
        self.render(pins)
    }

    /// The file without the pins that match.
    pub fn without(&self, matches: impl Fn(&PinSettings) -> bool) -> String {
        let kept = self.pins().into_iter().zip(&self.entries).filter(|(_, entry)| !matches(entry));
        self.render(kept.map(|(pin, _)| pin).collect())
    }

    fn pins(&self) -> Vec<Value> {
        self.document.get("pins").and_then(Value::as_array).cloned().unwrap_or_default()
    }

    fn render(&self, pins: Vec<Value>) -> String {
        let mut document = self.document.clone();
        document.insert("pins".to_owned(), pins.into());
        format!("{:#}\n", Value::Object(document))
    }
}
