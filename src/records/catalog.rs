//! The second rung: one line for every record, with no ceiling.

use super::lookup;
use super::standing::Standings;
use crate::base::Base;
use crate::format::catalog::{Catalog, Line};
use crate::model::Result;
use crate::model::record::{Status, Summary};

pub fn catalog(base: &Base, type_name: Option<&str>) -> Result<String> {
    let (filter, standings) = (lookup::of_type(base.store(), type_name)?, Standings::new(base));
    let mut summaries = base.store().summaries(filter)?;
    // They come by id, and the sort is stable.
    summaries.sort_by(|a, b| (&a.type_name, &a.title).cmp(&(&b.type_name, &b.title)));
    let line = |summary: Summary| {
        let heads =
            if summary.status == Status::Superseded { standings.heads(&summary.id)? } else { Vec::new() };
        Ok(Line { is_stale: standings.is_stale(summary.stale_after.as_deref()), heads, summary })
    };
    let lines = summaries.into_iter().map(line).collect::<Result<_>>()?;
    Ok(Catalog { bundle: base.dir(), type_name: filter.type_name, lines }.to_string())
}
