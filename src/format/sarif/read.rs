//! An analyser's results, from a SARIF log.

use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde_json::Value;

use crate::format::encoding;
use crate::model::cited::LineRange;
use crate::model::{Code, Error, Result};

/// One run of one analyser.
#[derive(Debug, Default)]
pub struct Run {
    pub tool: String,
    pub alerts: Vec<Alert>,
    pub left_out: LeftOut,
    /// Why the results are not all that there are, if the analyser did not finish.
    pub failure: Option<String>,
    /// Errors that the analyser reported about its own work.
    pub errors: Vec<String>,
    /// The absolute folders that the report names as roots, without a final slash.
    pub roots: Vec<String>,
    /// The commit that was analysed.
    pub revision: Option<String>,
}

/// How many results are no alerts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct LeftOut {
    pub suppressed: usize,
    /// Checks that passed or did not apply.
    pub passed: usize,
    /// Results of an earlier run that this one no longer has.
    pub absent: usize,
    pub malformed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Lines(LineRange),
    /// Its line is given as text that is no number.
    Unclear,
    Offsets {
        start: usize,
        length: usize,
        unit: Unit,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Bytes,
    Utf16,
    CodePoints,
}

/// One problem that an analyser reported and that nobody has suppressed.
#[derive(Debug, PartialEq)]
pub struct Alert {
    pub tool: String,
    pub rule: Option<String>,
    pub message: String,
    /// Absolute, or from the project's root.
    pub path: Option<String>,
    pub region: Option<Region>,
    /// The code as the analyser saw it.
    pub snippet: Option<String>,
}

/// `name` names the file in an error.
pub fn read(bytes: &[u8], name: &str) -> Result<Vec<Run>> {
    let refuse = |code, why: String| {
        Error::new(
            code,
            format!("{name} is no SARIF 2.1.0 log: {why}"),
            "Ask the analyser for SARIF, as `ruff check --output-format sarif` does.",
        )
    };
    let text =
        encoding::decode(bytes).map_err(|_| refuse(Code::InvalidJson, "it is not Unicode text".into()))?;
    let log: Value =
        serde_json::from_str(&text).map_err(|cause| refuse(Code::InvalidJson, cause.to_string()))?;
    match (log["version"].as_str(), log["runs"].as_array()) {
        (Some("2.1.0"), Some(runs)) => Ok(runs.iter().map(run).collect()),
        (Some(version), Some(_)) => Err(refuse(Code::Unreadable, format!("its version is {version:?}"))),
        _ => Err(refuse(Code::Unreadable, "it lacks `version` or `runs`".into())),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Some converters write a number as `3.0` or `"3"`.
fn number(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number)).then_some(number as usize)
}

fn tool(run: &Value) -> String {
    run["tool"]["driver"]["name"].as_str().unwrap_or("analyser").to_owned()
}

fn run(run: &Value) -> Run {
    let invocations = list(&run["invocations"]);
    let failure = if invocations.iter().any(|invocation| invocation["executionSuccessful"] == false) {
        Some("it reports that its run failed")
    } else if !list(&run["externalPropertyFileReferences"]["results"]).is_empty() {
        Some("it keeps results in other files, which are not read")
    } else {
        (!run["results"].is_array()).then_some("it has no list of `results`, so it did not analyse")
    };
    let errors = invocations
        .iter()
        .flat_map(|one| {
            list(&one["toolExecutionNotifications"])
                .iter()
                .chain(list(&one["toolConfigurationNotifications"]))
        })
        .filter(|notification| notification["level"] == "error");
    let provenance = &run["versionControlProvenance"][0];
    let bases = run["originalUriBaseIds"].as_object().into_iter().flat_map(|bases| bases.values());
    let roots =
        bases.chain(invocations.iter().map(|one| &one["workingDirectory"])).chain([&provenance["mappedTo"]]);
    let roots = roots.filter_map(|root| path(run, root)).filter(|root| root.starts_with('/'));
    let mut read = Run {
        tool: tool(run),
        failure: failure.map(str::to_owned),
        errors: errors.map(|error| message(&error["message"], &Value::Null, &Value::Null)).collect(),
        roots: roots.map(|root| root.trim_end_matches('/').to_owned()).collect(),
        revision: provenance["revisionId"].as_str().map(str::to_owned),
        ..Run::default()
    };
    for result in list(&run["results"]) {
        match result["kind"].as_str() {
            _ if !result.is_object() => read.left_out.malformed += 1,
            Some("pass" | "notApplicable") => read.left_out.passed += 1,
            _ if result["baselineState"] == "absent" => read.left_out.absent += 1,
            _ if is_suppressed(result) => read.left_out.suppressed += 1,
            _ => read.alerts.push(alert(run, result)),
        }
    }
    read
}

fn is_suppressed(result: &Value) -> bool {
    list(&result["suppressions"])
        .iter()
        .any(|one| one["status"].as_str().is_none_or(|status| status == "accepted"))
}

fn alert(run: &Value, result: &Value) -> Alert {
    let extension =
        number(&result["rule"]["toolComponent"]["index"]).map(|index| &run["tool"]["extensions"][index]);
    let driver = extension.unwrap_or(&run["tool"]["driver"]);
    let id = result["ruleId"].as_str().or(result["rule"]["id"].as_str());
    let rules = list(&driver["rules"]);
    let rule = match id {
        Some(id) => rules.iter().find(|rule| rule["id"] == id),
        None => number(&result["ruleIndex"])
            .or(number(&result["rule"]["index"]))
            .and_then(|index| rules.get(index)),
    };
    let rule = rule.unwrap_or(&Value::Null);
    let mut places = list(&result["locations"]).iter().map(|location| &location["physicalLocation"]);
    let physical = places.find(|place| place.is_object()).unwrap_or(&Value::Null);
    Alert {
        tool: tool(run),
        rule: id.or(rule["id"].as_str()).map(str::to_owned),
        message: message(&result["message"], rule, driver),
        path: path(run, &physical["artifactLocation"]).or_else(|| path(run, &result["analysisTarget"])),
        region: region(run, &physical["region"]),
        snippet: physical["region"]["snippet"]["text"].as_str().map(str::to_owned),
    }
}

fn message(message: &Value, rule: &Value, driver: &Value) -> String {
    let id = message["id"].as_str().unwrap_or_default();
    let sources = [
        message,
        &rule["messageStrings"][id],
        &driver["globalMessageStrings"][id],
        &rule["shortDescription"],
    ];
    let text = sources
        .iter()
        .find_map(|source| source["text"].as_str().or(source["markdown"].as_str()).or(source.as_str()))
        .unwrap_or("(no message)");
    let arguments = list(&message["arguments"]);
    // Many analysers do not double their braces, so a text without arguments is taken as it is.
    if arguments.is_empty() {
        return text.to_owned();
    }
    let (mut filled, mut rest) = (String::new(), text);
    while let Some(brace) = rest.find(['{', '}']) {
        filled.push_str(&rest[..brace]);
        rest = &rest[brace..];
        let argument = || {
            let (index, _) = rest.strip_prefix('{')?.split_once('}')?;
            Some((arguments.get(index.parse::<usize>().ok()?)?.as_str()?, index.len() + 2))
        };
        let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
        let (part, length) = argument().unwrap_or((&rest[..1], 1 + usize::from(is_doubled)));
        filled.push_str(part);
        rest = &rest[length..];
    }
    filled + rest
}

fn path(run: &Value, location: &Value) -> Option<String> {
    let mut location = match location.get("uri") {
        Some(_) => location,
        None => &run["artifacts"][number(&location["index"])?]["location"],
    };
    let mut path = local(location["uri"].as_str()?);
    // A base may rest on another. One that the report does not define is the project's root.
    for _ in 0..8 {
        location = &run["originalUriBaseIds"][location["uriBaseId"].as_str().unwrap_or_default()];
        match location["uri"].as_str().filter(|base| !base.is_empty() && !path.starts_with('/')) {
            Some(base) => path = format!("{}/{path}", local(base).trim_end_matches('/')),
            None => break,
        }
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    Some(format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/")))
}

/// An address as a path with forward slashes. An absolute one starts with a slash, also before a drive.
fn local(uri: &str) -> String {
    let path = ["file://localhost", "file://", "file:"].iter().find_map(|scheme| uri.strip_prefix(scheme));
    let path = percent_decode_str(path.unwrap_or(uri)).decode_utf8_lossy().replace('\\', "/");
    if path.get(1..3) == Some(":/") { format!("/{path}") } else { path }
}

fn region(run: &Value, region: &Value) -> Option<Region> {
    let offsets = |start: &str, length: &str, unit| {
        Some(Region::Offsets {
            start: number(&region[start])?,
            length: number(&region[length]).unwrap_or(0),
            unit,
        })
    };
    let characters = if run["columnKind"] == "unicodeCodePoints" { Unit::CodePoints } else { Unit::Utf16 };
    lines(region)
        .map(Region::Lines)
        .or_else(|| {
            (region["startLine"].is_string() && number(&region["startLine"]).is_none())
                .then_some(Region::Unclear)
        })
        .or_else(|| offsets("charOffset", "charLength", characters))
        .or_else(|| offsets("byteOffset", "byteLength", Unit::Bytes))
}

fn lines(region: &Value) -> Option<LineRange> {
    let start = number(&region["startLine"]).filter(|start| *start > 0)?;
    let end = number(&region["endLine"]).unwrap_or(start);
    // The end column is exclusive, so a region that stops at column 1 has none of that line.
    let is_before_line = number(&region["endColumn"]) == Some(1);
    Some(LineRange::new(start, if is_before_line { end.saturating_sub(1) } else { end }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_result_may_give_everything_by_reference() {
        let log = json!({"version": "2.1.0", "runs": [{
            "tool": {"driver": {"name": "scan", "rules": [{"id": "R1", "messageStrings": {"m": {"text": "{1} in {{{0}}} {9}"}}}]}},
            "originalUriBaseIds": {"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {"uri": "file:///build/"}},
            "artifacts": [{"location": {"uri": "a%20b.c", "uriBaseId": "SRC"}}],
            "results": [
                {"ruleIndex": 0, "message": {"id": "m", "arguments": ["f", "Leak {0}"]}, "locations": [{"physicalLocation": {
                    "artifactLocation": {"index": 0}, "region": {"startLine": 3, "endLine": 5, "endColumn": 1}}}]},
                {"kind": "pass"},
                {"suppressions": [{"kind": "inSource"}]},
                {"baselineState": "absent"},
                7,
            ],
        }]});
        let expected = Alert {
            tool: "scan".into(),
            rule: Some("R1".into()),
            message: "Leak {0} in {f} {9}".into(),
            path: Some("/build/src/a b.c".into()),
            region: Some(Region::Lines(LineRange::new(3, 4))),
            snippet: None,
        };
        let run = read(log.to_string().as_bytes(), "a.sarif").unwrap().remove(0);
        assert_eq!(run.alerts, [expected]);
        assert_eq!(run.left_out, LeftOut { suppressed: 1, passed: 1, absent: 1, malformed: 1 });
    }

    #[test]
    fn anything_else_is_refused_with_the_reason() {
        let why = |text: &str| read(text.as_bytes(), "a").unwrap_err().to_string();
        assert!(why("[]").ends_with("it lacks `version` or `runs`"));
        assert!(why(r#"{"version": "1.0.0", "runs": []}"#).ends_with("its version is \"1.0.0\""));
        assert!(why(&"[".repeat(100_000)).contains("recursion limit"));
    }
}
