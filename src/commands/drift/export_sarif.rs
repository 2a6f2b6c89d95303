use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Form, Group, Offer, Spec};
use crate::format;
use crate::format::sarif::MOST_RESULTS;
use crate::knowledge::open_findings::open_findings;
use crate::model::Result;
use crate::render::sarif::SarifLog;

#[derive(Deserialize, JsonSchema)]
pub struct ExportSarif {}

impl Command for ExportSarif {
    type Output = SarifLog;

    const SPEC: Spec = Spec {
        tool: "export_sarif",
        verb: "export sarif",
        group: Group::Share,
        summary: "Print the open findings as SARIF 2.1.0, at their present lines.",
        example: "fieldbook export sarif > findings.sarif",
        offer: Offer::Never,
        form: Form::Document,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<SarifLog> {
        let findings = open_findings(&*cx.base()?)?;
        if findings.len() > MOST_RESULTS {
            cx.note(format!(
                "GitHub refuses more than {MOST_RESULTS} results, and this log has {}.",
                findings.len()
            ));
        }
        Ok(SarifLog(format::sarif::write(&findings)))
    }
}
