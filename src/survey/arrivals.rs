//! The knowledge whose code has moved into a file from the one that it cites.

use super::reader::Reader;
use crate::code::{Drift, FileWords, LineRange};
use crate::model::{Kind, Result};
use crate::store::survey::Anchored;

#[derive(Default)]
pub struct Arrivals {
    pub evidence_ids: Vec<String>,
    /// Each with its present lines, unless it is on the whole file.
    pub anchors: Vec<(Anchored, Option<LineRange>)>,
}

pub fn at(reader: &Reader, path: &str) -> Result<Arrivals> {
    let (store, workspace) = (reader.base.store(), reader.base.workspace());
    let mut arrivals = Arrivals::default();
    let Ok(Some(source)) = workspace.read(path) else { return Ok(arrivals) };
    let lines_here =
        |drift: &Drift| drift.location.as_ref().filter(|now| now.file_path == path).map(|now| now.line_range);
    for key in store.cited_elsewhere(path, &FileWords::of(&source))? {
        if key.kind == Kind::Evidence {
            arrivals.evidence_ids.extend(lines_here(&reader.judge(&key.id)?.drift).map(|_| key.id));
        } else if let Some(record) = store.record(&key.id)? {
            for moved in workspace.anchor_drifts(&record) {
                let (symbol, is_history) =
                    (moved.anchor.symbol.unwrap_or_default(), !record.standing().is_live());
                let anchored = Anchored { concept_id: record.id.clone(), symbol, is_history };
                arrivals.anchors.extend(lines_here(&moved.drift).map(|lines| (anchored, lines)));
            }
        }
    }
    Ok(arrivals)
}
