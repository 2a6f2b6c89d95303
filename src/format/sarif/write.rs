//! Findings as a SARIF log.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::model::cited::{DriftState, Location};
use crate::model::vocabulary::Severity;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub's limits: it refuses a run with more results, and shows no more places for one.
pub const MOST_RESULTS: usize = 25_000;
const MOST_PLACES: usize = 100;
/// The longest description of a rule that GitHub takes, counted here in UTF-16 units.
const DESCRIPTION_UNITS: usize = 1024;

/// One open finding.
pub struct Exported {
    pub id: String,
    pub symptom: String,
    pub root_cause: String,
    pub severity: Option<Severity>,
    pub subsystem_id: Option<String>,
    /// The first is where the result is shown.
    pub places: Vec<(Location, DriftState)>,
}

/// Each finding is a rule of its own, so that a host lists it under its symptom.
pub fn write(findings: &[Exported]) -> Value {
    let driver = json!({
        "name": "Fieldbook",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": findings.iter().map(rule).collect::<Vec<_>>(),
    });
    let results: Vec<Value> =
        findings.iter().enumerate().map(|(index, finding)| result(index, finding)).collect();
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]})
}

fn rule(finding: &Exported) -> Value {
    json!({
        "id": finding.id,
        "shortDescription": description(&finding.symptom, &finding.id),
        "fullDescription": description(&finding.root_cause, &finding.id),
        "help": message(&explanation(finding)),
        "defaultConfiguration": {"level": level(finding.severity)},
    })
}

fn explanation(finding: &Exported) -> String {
    format!("{}\n\nRoot cause: {}", finding.symptom, finding.root_cause)
}

/// A message that is never empty, and is cut to fit. The rule's help has the whole text.
fn description(text: &str, otherwise: &str) -> Value {
    let text = if text.trim().is_empty() { otherwise } else { text };
    let units = |c: char| if "{}[]\\".contains(c) { 2 } else { c.len_utf16() };
    if text.chars().map(units).sum::<usize>() <= DESCRIPTION_UNITS {
        return message(text);
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += units(*c);
        used < DESCRIPTION_UNITS
    };
    message(&text.chars().take_while(fits).chain(['…']).collect::<String>())
}

fn result(rule_index: usize, finding: &Exported) -> Value {
    let has_drifted = finding.places.iter().any(|(_, state)| state.needs_look());
    let doubt = if has_drifted { "\n\nThe cited code has changed since this was recorded." } else { "" };
    let locations = finding.places.iter().take(MOST_PLACES).enumerate().map(|(id, (place, state))| {
        let uri = utf8_percent_encode(&place.file_path, ESCAPED_IN_PATH).to_string();
        let mut physical = json!({"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}});
        if let Some(lines) = place.line_range {
            physical["region"] = json!({"startLine": lines.start, "endLine": lines.end});
        } else if id == 0 {
            // GitHub needs a line at which to show the result.
            physical["region"] = json!({"startLine": 1, "endLine": 1});
        }
        json!({"id": id, "physicalLocation": physical, "properties": {"drift": state}})
    });
    json!({
        "ruleId": finding.id,
        "ruleIndex": rule_index,
        "level": level(finding.severity),
        "message": message(&format!("{}{doubt}", explanation(finding))),
        "locations": locations.clone().take(1).collect::<Vec<_>>(),
        "relatedLocations": locations.skip(1).collect::<Vec<_>>(),
        "partialFingerprints": {"fieldbookFinding/v1": finding.id},
        "properties": {"severity": finding.severity, "subsystem_id": finding.subsystem_id, "drifted": has_drifted},
    })
}

fn level(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Critical | Severity::High) => "error",
        Some(Severity::Low) => "note",
        Some(Severity::Medium) | None => "warning",
    }
}

/// In a SARIF message, braces make a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({"text": text})
}
