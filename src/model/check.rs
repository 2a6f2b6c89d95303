//! A check: a count of lines or files that has to stay within bounds for a statement to hold.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cited::Location;
use super::fields::AS_TYPED;
use super::paths::PathSet;
use super::{Error, Fields, Result, suggest};

/// The field of a record or a claim that holds its checks.
pub const CHECKS: &str = "checks";

const KEYS: [&str; 5] = ["paths", "except", "pattern", "min", "max"];
const MOST_GLOBS: usize = 100;

// The descriptions are terse because five tool schemas repeat them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Globs
    pub paths: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<String>,
    /// Regex; counts lines. Without it, files
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<usize>,
}

/// How a check stands to the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CheckState {
    Holds,
    Violated,
    /// It could not be evaluated, which is never taken for a pass.
    Unknown,
}

/// What evaluating one check gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckResult {
    /// Absent if what is stored cannot be read as a check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    pub state: CheckState,
    /// The matching lines, or without a pattern the files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// The first of what was counted, if the check is violated.
    #[serde(default)]
    pub places: Vec<Location>,
    /// What was found, or why nothing could be.
    pub reason: String,
    /// What to do about a check that cannot be evaluated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl CheckResult {
    pub fn unknown(check: Option<&Check>, cause: &Error) -> Self {
        let (reason, hint) = (cause.message().to_owned(), Some(cause.hint().to_owned()));
        Self {
            check: check.cloned(),
            state: CheckState::Unknown,
            count: None,
            places: Vec::new(),
            reason,
            hint,
        }
    }
}

/// The reason, with the places.
impl fmt::Display for CheckResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        for (index, place) in self.places.iter().enumerate() {
            write!(f, "{}{place}", if index == 0 { ": " } else { ", " })?;
        }
        match self
            .count
            .filter(|_| !self.places.is_empty())
            .map(|count| count.saturating_sub(self.places.len()))
        {
            None | Some(0) => Ok(()),
            Some(more) => write!(f, " and {more} more"),
        }
    }
}

/// The stored checks of a record or a claim. People type these into files, so one value stands for a list
/// of one, and an entry that cannot be read gives its error and hides no other.
#[derive(Clone, Debug, Default)]
pub struct Checks(Vec<Result<Check>>);

impl Checks {
    pub fn read(value: &Value) -> Self {
        Self(items(value).iter().map(Check::read).collect())
    }

    /// Those under [`CHECKS`] in any letter case.
    pub fn in_fields(fields: &Fields) -> Self {
        let stored = fields.iter().filter(|(key, _)| key.eq_ignore_ascii_case(CHECKS));
        Self(stored.flat_map(|(_, value)| Self::read(value).0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<&Check, &Error>> {
        self.0.iter().map(Result::as_ref)
    }

    pub fn readable(&self) -> impl Iterator<Item = &Check> {
        self.0.iter().flatten()
    }

    /// One line for each.
    pub fn describe(&self) -> Vec<String> {
        self.iter()
            .map(|check| check.map_or_else(|error| format!("unreadable: {error}"), Check::to_string))
            .collect()
    }
}

impl Check {
    fn read(entry: &Value) -> Result<Self> {
        let shape = "Write a check as {paths, except?, pattern?, min?, max?}.";
        let entries = entry.as_object().filter(|_| scalar(entry).is_none());
        let mut check = Self::default();
        for (key, value) in entries.ok_or_else(|| Error::invalid("a check is no mapping", shape))? {
            let wrong = |kind| Error::invalid(format!("`{key}` of a check is not {kind}"), shape);
            let text = |value| scalar(value).ok_or_else(|| wrong("text"));
            let texts = || items(value).iter().map(text).collect::<Result<_>>();
            let number =
                || scalar(value).and_then(|n| n.trim().parse().ok()).ok_or_else(|| wrong("a whole number"));
            match key.to_lowercase().as_str() {
                "paths" => check.paths = texts()?,
                "except" => check.except = texts()?,
                "min" | "max" if is_blank(value) => {}
                "pattern" if is_blank(value) => check.pattern = Some(String::new()),
                "pattern" => check.pattern = Some(text(value)?),
                "min" => check.min = Some(number()?),
                "max" => check.max = Some(number()?),
                _ => {
                    return Err(Error::invalid(
                        format!("a check has no key {key:?}"),
                        suggest(key, KEYS, shape),
                    ));
                }
            }
        }
        Ok(check)
    }

    /// Refuses a check that could never hold, or never fail.
    pub fn validate(&self) -> Result<()> {
        let bounds = "Give `max: 0` for \"never\", `min: 1` for \"somewhere\", or both for an exact count.";
        let (fact, hint) = match (self.min, self.max) {
            _ if self.paths.is_empty() => {
                ("has no `paths`", "Give files, folders or globs, such as [\"src/**\"].")
            }
            _ if self.paths.len() + self.except.len() > MOST_GLOBS => {
                ("has more than 100 globs", "Name their folders instead, or split the check.")
            }
            _ if self.pattern.as_deref() == Some("") => (
                "has an empty `pattern`",
                "Give a regular expression, or leave `pattern` out to count files.",
            ),
            (None | Some(0), None) => ("has no `max` and no `min` above 0, so it cannot fail", bounds),
            (Some(min), Some(max)) if min > max => ("has a `min` above its `max`", bounds),
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("a check {fact}"), hint))
    }

    /// Whether it counts any of these files, which need not exist.
    pub fn covers_any<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> bool {
        let covered = PathSet::new(&self.paths, &self.except);
        paths.into_iter().any(|path| covered.covers(path))
    }

    pub fn exceeds(&self, count: usize) -> bool {
        self.max.is_some_and(|max| count > max)
    }

    pub fn falls_short(&self, count: usize) -> bool {
        self.min.is_some_and(|min| count < min)
    }

    /// Says what a count means, as in "2 lines match `node:` in src/**, and there must be none".
    pub fn describe_count(&self, count: usize) -> String {
        let counted = match (&self.pattern, count) {
            (Some(pattern), 1) => format!("1 line matches `{pattern}` in"),
            (Some(pattern), _) => format!("{count} lines match `{pattern}` in"),
            (None, 1) => "1 file matches".to_owned(),
            (None, _) => format!("{count} files match"),
        };
        format!("{counted} {}, and there must be {}", self.scope(), self.bounds())
    }

    /// The globs, as in "src/** except src/node/**".
    pub fn scope(&self) -> String {
        let except = if self.except.is_empty() { "" } else { " except " };
        format!("{}{except}{}", self.paths.join(", "), self.except.join(", "))
    }

    fn bounds(&self) -> String {
        match (self.min.unwrap_or(0), self.max) {
            (0, Some(0)) => "none".to_owned(),
            (0, Some(max)) => format!("at most {max}"),
            (min, Some(max)) if min == max => format!("exactly {min}"),
            (min, Some(max)) => format!("{min} to {max}"),
            (min, None) => format!("at least {min}"),
        }
    }
}

/// The rule in words, as in "lines that match `node:` in src/**: none".
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.pattern {
            Some(pattern) => write!(f, "lines that match `{pattern}` in {}: {}", self.scope(), self.bounds()),
            None => write!(f, "files that match {}: {}", self.scope(), self.bounds()),
        }
    }
}

fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        blank if is_blank(blank) => &[],
        one => std::slice::from_ref(one),
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || matches!(value[AS_TYPED].as_str(), Some("" | "~" | "null"))
}

/// A scalar as it was typed.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => value[AS_TYPED].as_str().map(str::to_owned),
    }
}
