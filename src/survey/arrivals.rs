//! The knowledge whose code has moved into a file from the one that it cites.

use super::entry::Evidence;
use super::reader::Reader;
use super::tree;
use crate::code::{Drift, FileWords, LineRange, baselines_of};
use crate::model::{Key, Kind, Result};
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
    let source = workspace.read(path).ok().flatten();
    let by_words = source.map(|source| store.cited_elsewhere(path, &FileWords::of(&source)));
    let mut keys = by_words.transpose()?.unwrap_or_default();
    // A file without words, such as an image, is known by its content alone.
    let namesakes =
        tree::blob(reader.base, path).map(|blob| store.evidence_of_blob(&blob, path)).transpose()?;
    keys.extend(namesakes.into_iter().flatten().map(|id| Key::new(Kind::Evidence, id)));
    keys.sort();
    keys.dedup();
    let lines_here =
        |drift: &Drift| drift.location.as_ref().filter(|now| now.file_path == path).map(|now| now.line_range);
    for key in keys {
        if key.kind == Kind::Evidence {
            let evidence = Evidence::load(reader.base, [key.id.as_str()])?.pop();
            if evidence.is_some_and(|evidence| workspace.may_have_moved_to(&evidence.cited, path)) {
                arrivals.evidence_ids.extend(lines_here(&reader.judge(&key.id)?.drift).map(|_| key.id));
            }
        } else if let Some(record) = store.record(&key.id)? {
            for (anchor, baseline) in baselines_of(&record) {
                let Some(cited) = baseline.filter(|cited| workspace.may_have_moved_to(cited, path)) else {
                    continue;
                };
                let (symbol, is_history) = (anchor.symbol.unwrap_or_default(), !record.standing().is_live());
                let anchored = Anchored { concept_id: record.id.clone(), symbol, is_history };
                arrivals.anchors.extend(lines_here(&workspace.judge(&cited)).map(|lines| (anchored, lines)));
            }
        }
    }
    Ok(arrivals)
}
