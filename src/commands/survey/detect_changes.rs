use schemars::JsonSchema;
use serde::Deserialize;

use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::reconcile::{self, ChangesDetected};

#[derive(Deserialize, JsonSchema)]
pub struct DetectChanges {
    ref_sha: Option<String>,
}

/// How many paths each list names in an agent's context. The counts are always whole.
const LISTED_OVER_MCP: usize = 100;

impl Command for DetectChanges {
    type Output = Done<ChangesDetected>;

    const SPEC: Spec = Spec {
        tool: "detect_changes",
        verb: "detect-changes",
        group: Group::Check,
        summary: "Reconcile the ledger with the tree: changed, absent, unledgered and shared files.",
        example: "fieldbook detect-changes",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let limit = if cx.budget().shortens_lists { LISTED_OVER_MCP } else { usize::MAX };
        cx.write(|tx| reconcile::detect(tx, self.ref_sha.as_deref(), limit)).map(Done::new)
    }
}
