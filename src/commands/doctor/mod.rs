//! `doctor`: the records, the store and the hosts' set-up, in one report.

mod git;
mod hosts;
mod records;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Command, Context, Definition, Effect, Group, Spec, access};
use crate::base::{self, Base, Severity, Snapshot};
use crate::knowledge::Knowledge;
use crate::model::{Code, Result};
use crate::render::doctor::{Diagnosis, FINDINGS_SHOWN};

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
    type Output = Diagnosis;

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

    fn run(self, cx: &Context) -> Result<Diagnosis> {
        let location = cx.location()?;
        if self.fix {
            access::check_not_frozen(cx, &location)?;
        }
        cx.close(&location);
        let mut problems = base::check_store(&location, cx.request(), self.fix)?;
        problems.extend(git::check(&location, cx.settings()));
        problems.extend(hosts::check(cx, self.fix)?);
        problems.sort_by_key(|problem| (problem.fixed, problem.severity));

        let base = match cx.base() {
            Err(error) if matches!(error.code(), Code::StoreDamaged | Code::SchemaTooNew) => {
                Snapshot::new(Base::read_into_memory(&location, cx.request())?, cx.request().clone()).into()
            }
            Err(error) if error.code() == Code::Untrusted => {
                Snapshot::new(Base::empty(&location, cx.request())?, cx.request().clone()).into()
            }
            base => base?,
        };
        // The report says the same, with repairs.
        cx.request().take_notes();
        let records = records::check(&base, &self.thresholds, cx.budget().shortens_lists)?;
        let is_damaged =
            problems.iter().any(|problem| problem.severity == Severity::Damage && !problem.fixed);
        let mut twins = Knowledge::new(&base).twins()?;
        let twin_count = twins.len();
        if cx.budget().shortens_lists && twin_count > FINDINGS_SHOWN {
            twins.truncate(FINDINGS_SHOWN);
            cx.note(format!(
                "The first {FINDINGS_SHOWN} twins are shown; `fieldbook doctor --json` gives all."
            ));
        }
        Ok(Diagnosis {
            twins,
            twin_count,
            healthy: records.finding_count == 0 && !is_damaged,
            has_failed: is_damaged || self.strict && records.has_expired(),
            records,
            drift: Knowledge::new(&base)
                .drift_report(cx.budget().shortens_lists.then_some(FINDINGS_SHOWN))?,
            checks: Knowledge::new(&base)
                .check_report(cx.budget().shortens_lists.then_some(FINDINGS_SHOWN))?,
            problems,
        })
    }
}
