use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, HostLimit, Spec};
use crate::knowledge::records::load::{self, DEFAULT_BUDGET, Loaded};
use crate::model::{Code, Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Load {
    #[serde(rename = "type")]
    type_name: Option<String>,
    /// Default 25000.
    budget_tokens: Option<usize>,
    /// No budget.
    #[serde(default)]
    all: bool,
    /// A past revision.
    as_of: Option<String>,
}

impl Command for Load {
    type Output = Loaded;

    const SPEC: Spec = Spec {
        tool: "kb_load",
        verb: "load",
        summary: "Give the whole base, or refuse if it is over budget.",
        guidance: "Start here: only the whole shows that nothing was decided. If refused, use kb_catalog, then \
                   kb_pack.",
        example: "fieldbook load decision --budget 10000",
        positionals: &["type"],
        flags: &[("budgetTokens", "budget")],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Loaded> {
        if self.all && self.budget_tokens.is_some() {
            return Err(Error::new(
                Code::Usage,
                "`all` lifts the budget that was given",
                "Give `all` or a budget.",
            ));
        }
        let budget = (!self.all).then(|| self.budget_tokens.unwrap_or(DEFAULT_BUDGET));
        let loaded = load::load(&*cx.base_as_of(self.as_of.as_deref())?, self.type_name.as_deref(), budget)?;
        let Some(room) = cx.budget().host.map(HostLimit::result_bytes) else {
            return Ok(loaded);
        };
        // A higher budget is no remedy where the host would cut what it lets through.
        let size = match &loaded {
            Loaded::Whole(whole) => {
                HostLimit::size_of(&serde_json::to_string(whole).map_err(Error::internal)?)
            }
            Loaded::Refused(refusal) => refusal.approx_tokens * 4,
        };
        Ok(if size > room { loaded.too_large_for_host(size, room) } else { loaded })
    }
}
