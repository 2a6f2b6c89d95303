use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Offer, Paging, Reach, Spec, Stdin};
use crate::knowledge::Knowledge;
use crate::knowledge::why::PlaceReport;
use crate::model::Result;
use crate::platform::links::RealPath;
use crate::platform::paths::PortablePath;

#[derive(Deserialize, JsonSchema)]
pub struct DescribeLocus {
    /// path, path:line, path:symbol, folder, subsystem or term
    locus: String,
    /// A past revision
    as_of: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl DescribeLocus {
    /// A path that was typed in a subfolder means what it would to the shell, if it names something there.
    fn as_seen_from_root(&self, cx: &Context) -> Option<String> {
        let directory = Some(&cx.options().directory).filter(|_| cx.caller().reach == Reach::Anywhere)?;
        let (path, part) = self.locus.split_at(self.locus.find(':').unwrap_or(self.locus.len()));
        let root = &cx.location().ok()?.root;
        let found =
            directory.join(path).real_path().ok().filter(|_| directory != root && !path.is_empty())?;
        let inside = found.strip_prefix(root).ok()?.to_portable()?;
        Some(if found.is_dir() { format!("./{inside}") } else { format!("{inside}{part}") })
    }
}

impl Command for DescribeLocus {
    type Output = PlaceReport;

    const SPEC: Spec = Spec {
        tool: "describe_locus",
        verb: "describe-locus",
        group: Group::Ask,
        summary: "What is known of a place, and what is not. Call it before editing.",
        example: "fieldbook why src/cache.rs:evict",
        short_forms: &["why"],
        offer: Offer::Core,
        positionals: &["locus..."],
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<PlaceReport> {
        let base = cx.base_as_of(self.as_of.as_deref())?;
        // A revision names a state of this repository alone.
        let pinned = if self.as_of.is_none() { cx.pinned_bases()? } else { Vec::new() };
        let locus = self.as_seen_from_root(cx).unwrap_or(self.locus);
        Knowledge::with_pinned(&base, &pinned).why(&locus, self.paging.skip()?, self.paging.limit)
    }
}
