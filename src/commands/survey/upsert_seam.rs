use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::seams::{self, UpsertSeam};

impl Command for UpsertSeam {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "upsert_seam",
        verb: "upsert-seam",
        group: Group::Survey,
        summary: "Record what two subsystems share.",
        guidance: "A new one needs shared_object and both parties.",
        example: "fieldbook upsert-seam --id keys --shared-object CacheKey --party-a cache --party-b http",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        done(json!({"id": self.id, "assessable": cx.write(|tx| seams::upsert(tx, &self))?}))
    }
}
