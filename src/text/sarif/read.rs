//! An analyser's results, from a SARIF log.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::model::cited::LineRange;
use crate::model::{Code, Error, Result};
use crate::text::encoding;

/// One problem that an analyser reported and that nobody has suppressed.
#[derive(Debug, PartialEq)]
pub struct Alert {
    pub tool: String,
    pub rule: Option<String>,
    pub message: String,
    /// Absolute, or from the project's root.
    pub path: Option<String>,
    pub lines: Option<LineRange>,
    /// The code as the analyser saw it.
    pub snippet: Option<String>,
}

/// `name` names the file in an error.
pub fn read(bytes: &[u8], name: &str) -> Result<Vec<Alert>> {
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
        (Some("2.1.0"), Some(runs)) => {
            let alerts = runs.iter().flat_map(|run| {
                list(&run["results"]).iter().filter(|one| is_open(one)).map(move |one| alert(run, one))
            });
            Ok(alerts.collect())
        }
        (Some(version), Some(_)) => Err(refuse(Code::Unreadable, format!("its version is {version:?}"))),
        _ => Err(refuse(Code::Unreadable, "it lacks `version` or `runs`".into())),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> Option<usize> {
    u32::try_from(value.as_u64()?).ok().map(|number| number as usize)
}

fn is_open(result: &Value) -> bool {
    let is_in_force =
        |suppression: &Value| suppression["status"].as_str().is_none_or(|status| status == "accepted");
    result.is_object()
        && !matches!(result["kind"].as_str(), Some("pass" | "notApplicable"))
        && result["baselineState"] != "absent"
        && !list(&result["suppressions"]).iter().any(is_in_force)
}

fn alert(run: &Value, result: &Value) -> Alert {
    let driver = &run["tool"]["driver"];
    let id = result["ruleId"].as_str().or(result["rule"]["id"].as_str());
    let rules = list(&driver["rules"]);
    let rule = match id {
        Some(id) => rules.iter().find(|rule| rule["id"] == id),
        None => number(&result["ruleIndex"]).and_then(|index| rules.get(index)),
    };
    let rule = rule.unwrap_or(&Value::Null);
    let physical = &result["locations"][0]["physicalLocation"];
    Alert {
        tool: driver["name"].as_str().unwrap_or("analyser").to_owned(),
        rule: id.or(rule["id"].as_str()).map(str::to_owned),
        message: message(&result["message"], rule, driver),
        path: path(run, &physical["artifactLocation"]),
        lines: lines(&physical["region"]),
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
    let text = sources.iter().find_map(|source| source["text"].as_str()).unwrap_or("(no message)");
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
    let mut uri = location["uri"].as_str()?.to_owned();
    // A base may rest on another. The last one is the root of the checkout that was analysed.
    for _ in 0..8 {
        location = &run["originalUriBaseIds"][location["uriBaseId"].as_str().unwrap_or_default()];
        let is_relative = |uri: &str| !uri.starts_with('/') && !uri.contains(':');
        match location["uri"].as_str().filter(|base| is_relative(base) && is_relative(&uri)) {
            Some(base) => uri = format!("{}/{uri}", base.trim_end_matches('/')),
            None => break,
        }
    }
    let local = ["file://localhost", "file://", "file:"].iter().find_map(|scheme| uri.strip_prefix(scheme));
    Some(percent_decode_str(local.unwrap_or(&uri)).decode_utf8_lossy().into_owned())
}

fn lines(region: &Value) -> Option<LineRange> {
    let start = number(&region["startLine"]).filter(|start| *start > 0)?;
    let end = number(&region["endLine"]).unwrap_or(start);
    // The end column is exclusive, so a region that stops at column 1 has none of that line.
    Some(LineRange::new(start, if region["endColumn"] == 1 { end.saturating_sub(1) } else { end }))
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
            path: Some("src/a b.c".into()),
            lines: Some(LineRange::new(3, 4)),
            snippet: None,
        };
        assert_eq!(read(log.to_string().as_bytes(), "a.sarif").unwrap(), [expected]);
    }

    #[test]
    fn anything_else_is_refused_with_the_reason() {
        let why = |text: &str| read(text.as_bytes(), "a").unwrap_err().to_string();
        assert!(why("[]").ends_with("it lacks `version` or `runs`"));
        assert!(why(r#"{"version": "1.0.0", "runs": []}"#).ends_with("its version is \"1.0.0\""));
        assert!(why(&"[".repeat(100_000)).contains("recursion limit"));
    }
}
