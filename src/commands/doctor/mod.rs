//! `doctor`: the records, the store and the hosts' set-up, in one report.

mod git;
mod hosts;
mod records;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Command, Context, Definition, Effect, Group, Reply, Spec, access};
use crate::base::{self, Base, Problem, Severity};
use crate::format::escape;
use crate::model::{Code, Result};

pub const COMMANDS: &[Definition] = &[Definition::of::<Doctor>()];

#[derive(Deserialize, JsonSchema)]
pub struct Doctor {
    #[serde(flatten)]
    thresholds: records::Thresholds,
    /// Fail on an expired record.
    #[serde(default)]
    strict: bool,
    /// Apply the repairs, keeping a copy of what they replace.
    #[serde(default)]
    fix: bool,
}

impl Command for Doctor {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "kb_doctor",
        verb: "doctor",
        group: Group::Check,
        summary: "Check the records, the store and the set-up, and say how to mend each problem.",
        guidance: "It works when the store refuses to open.",
        example: "fieldbook doctor --fix",
        effect: Effect::WritesFiles,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let location = cx.location()?;
        if self.fix {
            access::check_not_frozen(cx, &location)?;
        }
        cx.close(&location);
        let mut problems = base::check_store(&location, cx.settings(), self.fix)?;
        problems.extend(git::check(&location, cx.settings()));
        problems.extend(hosts::check(cx, self.fix)?);
        problems.sort_by_key(|problem| (problem.fixed, problem.severity));

        let base = match cx.base() {
            Err(error) if matches!(error.code(), Code::StoreDamaged | Code::SchemaTooNew) => {
                let base = Base::open_in_memory(location, cx.settings().clone())?;
                base.refresh()?;
                base.into()
            }
            Err(error) if error.code() == Code::Untrusted => {
                Base::empty(location, cx.settings().clone())?.into()
            }
            base => base?,
        };
        // The report says the same, with repairs.
        cx.settings().notes.take();
        let records::Report { mut json, text, has_expired } =
            records::check(&base, &self.thresholds, cx.budget().shortens_lists)?;
        let is_damaged =
            problems.iter().any(|problem| problem.severity == Severity::Damage && !problem.fixed);
        json["healthy"] = json!(json["healthy"] == true && !is_damaged);
        json["problems"] = json!(problems);
        let text = format!("{}\n\n{}", text.trim_end(), describe(&problems));
        Ok(Reply::of_json(json).with_text(text).failing(is_damaged || self.strict && has_expired))
    }
}

fn describe(problems: &[Problem]) -> String {
    if problems.is_empty() {
        return "Store and set-up: no problems.\n".to_owned();
    }
    let entry = |problem: &Problem| {
        let state = if problem.fixed { "fixed" } else { problem.severity.as_str() };
        let (fact, repair) = (escape::one_line(&problem.problem), escape::one_line(&problem.repair));
        let repair = if problem.fixed && repair.contains("--fix") {
            String::new()
        } else {
            format!("{:10}{repair}\n", "")
        };
        format!("  {state:7} {}: {fact}\n{repair}", problem.check)
    };
    format!("Store and set-up:\n{}", problems.iter().map(entry).collect::<String>())
}
