use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::{Command, Context, Group, Spec};
use crate::model::Result;
use crate::model::ordered::Ordered;
use crate::model::record::{RecordType, Status};
use crate::render::Output;
use crate::render::terminal::{Printer, dim, name, plain};

#[derive(Deserialize, JsonSchema)]
pub struct Types {}

impl Command for Types {
    type Output = Ordered<TypeDescription>;

    const SPEC: Spec = Spec {
        tool: "kb_types",
        verb: "types",
        group: Group::Record,
        summary: "List the record types and their sections.",
        example: "fieldbook types",
        ..Spec::READ
    };

    fn run(self, _cx: &Context) -> Result<Ordered<TypeDescription>> {
        let describe = |of: &RecordType| {
            (
                of.as_str(),
                TypeDescription {
                    purpose: of.purpose(),
                    sections: of.sections(),
                    initial_status: of.initial_status(),
                },
            )
        };
        Ok(Ordered(RecordType::ALL.iter().map(describe).collect()))
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TypeDescription {
    purpose: &'static str,
    sections: &'static [&'static str],
    initial_status: Status,
}

impl Output for Ordered<TypeDescription> {
    fn terminal(&self, out: &mut Printer) {
        for (type_name, about) in &self.0 {
            out.card([name(type_name), dim(format!("starts as {}", about.initial_status))], |out| {
                out.paragraph([plain(about.purpose)]);
                out.paragraph([dim("Sections: "), plain(about.sections.join("; "))]);
            });
        }
    }
}
