//! The citations whose code has moved into a file from the one that they name.

use super::reader::Knowledge;
use crate::code::{Drift, FileWords, LineRange, baselines_of};
use crate::model::entities::Evidence;
use crate::model::{Id, Key, Kind, Result};
use crate::store::survey::Anchored;
use crate::survey::tree;

#[derive(Default)]
pub struct MovedIn {
    pub evidence_ids: Vec<String>,
    /// Each with its present lines, unless it is on the whole file.
    pub anchors: Vec<(Anchored, Option<LineRange>)>,
}

impl MovedIn {
    pub fn find(knowledge: &Knowledge, path: &str) -> Result<Self> {
        let (store, workspace) = (knowledge.base.store(), knowledge.base.workspace());
        let mut moved_in = Self::default();
        let source = workspace.read(path).ok().flatten();
        let by_words = source.map(|source| store.cited_elsewhere(path, &FileWords::of(&source)));
        let mut keys = by_words.transpose()?.unwrap_or_default();
        // A file without words, such as an image, is known by its content alone.
        let by_content = tree::blob(knowledge.base, path).map(|blob| store.evidence_of_blob(&blob, path));
        keys.extend(by_content.transpose()?.into_iter().flatten().map(|id| Key::new(Kind::Evidence, id)));
        keys.sort();
        keys.dedup();
        let lines_here = |drift: &Drift| {
            drift.location.as_ref().filter(|now| now.file_path == path).map(|now| now.line_range)
        };
        for key in keys {
            if key.kind == Kind::Evidence {
                let cited = store.get(&Id::<Evidence>::new(&key.id))?.and_then(|evidence| evidence.cited);
                if cited.is_some_and(|cited| workspace.may_have_moved_to(&cited, path)) {
                    moved_in
                        .evidence_ids
                        .extend(lines_here(&knowledge.evidence(&key.id)?.drift).map(|_| key.id));
                }
            } else if let Some(record) = store.record(&key.id)? {
                for (anchor, baseline) in baselines_of(&record) {
                    let Some(cited) = baseline.filter(|cited| workspace.may_have_moved_to(cited, path))
                    else {
                        continue;
                    };
                    let (symbol, is_history) =
                        (anchor.symbol.unwrap_or_default(), !record.standing().is_live());
                    let anchored = Anchored { concept_id: record.id.clone(), symbol, is_history };
                    moved_in
                        .anchors
                        .extend(lines_here(&workspace.judge(&cited)).map(|lines| (anchored, lines)));
                }
            }
        }
        Ok(moved_in)
    }
}
