//! One line for every record, however many there are.

use std::path::PathBuf;

use crate::base::Snapshot;
use crate::knowledge::Knowledge;
use crate::model::Result;
use crate::model::record::{Status, Summary};
use crate::records::lookup;
use crate::store::RecordFilter;

pub struct Catalog {
    pub bundle: PathBuf,
    pub type_name: Option<String>,
    pub tags: Vec<String>,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub summary: Summary,
    /// What stands in its place, if it is superseded.
    pub heads: Vec<String>,
    pub nothing_stands: bool,
    pub is_stale: bool,
    /// Whether the code breaks one of its checks.
    pub is_violated: bool,
}

pub fn catalog(base: &Snapshot, type_name: Option<&str>, tags: &[String]) -> Result<Catalog> {
    let (filter, knowledge) = (lookup::of_type(base.store(), type_name)?, Knowledge::new(base));
    let mut summaries = base.store().summaries(RecordFilter { tags, ..filter })?;
    // They come by id, and the sort is stable.
    summaries.sort_by(|a, b| (&a.type_name, &a.title).cmp(&(&b.type_name, &b.title)));
    let violated = knowledge.violated_records(|id| summaries.iter().any(|summary| summary.id == id))?;
    let line = |summary: Summary| {
        let heads =
            if summary.status == Status::Superseded { knowledge.heads(&summary.id)? } else { Vec::new() };
        let nothing_stands = !heads.is_empty() && knowledge.nothing_stands(&summary.id)?;
        Ok(Line {
            is_stale: knowledge.is_stale(summary.stale_after.as_deref()),
            is_violated: violated.contains(&summary.id),
            heads,
            nothing_stands,
            summary,
        })
    };
    let lines = summaries.into_iter().map(line).collect::<Result<_>>()?;
    Ok(Catalog {
        bundle: base.dir().to_owned(),
        type_name: filter.type_name.map(str::to_owned),
        tags: tags.to_vec(),
        lines,
    })
}
