use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Form, Group, Offer, Reply, Spec};
use crate::format::sarif::MOST_RESULTS;
use crate::model::Result;
use crate::{format, survey};

#[derive(Deserialize, JsonSchema)]
pub struct ExportSarif {}

impl Command for ExportSarif {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        let findings = survey::sarif::open_findings(&*cx.base()?)?;
        if findings.len() > MOST_RESULTS {
            cx.note(format!(
                "GitHub refuses more than {MOST_RESULTS} results, and this log has {}.",
                findings.len()
            ));
        }
        Ok(Reply::of_json(format::sarif::write(&findings)))
    }
}
