use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::seams::{self, SeamRecorded, UpsertSeam};

impl Command for UpsertSeam {
    type Output = Done<SeamRecorded>;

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

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| seams::upsert(tx, &self)).map(Done::new)
    }
}
