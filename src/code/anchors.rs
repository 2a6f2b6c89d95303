//! A record's anchors: their baselines and their drift.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::workspace::Workspace;
use crate::model::cited::{Cited, Drift, DriftState};
use crate::model::record::{Anchor, BASELINES, Record};
use crate::model::{Code, Error, Result, Warning};

/// What a record's anchors point at now.
#[derive(Debug, Default)]
pub struct Baselines {
    /// By [`Anchor::label`]: the value of the record's `$baselines`.
    pub cited: BTreeMap<String, Cited>,
    /// One for each anchor that has no baseline.
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AnchorDrift {
    #[serde(flatten)]
    pub anchor: Anchor,
    #[serde(flatten)]
    pub drift: Drift,
    /// Without one the drift is `gone` if the file is absent, and otherwise `unknown`.
    #[serde(skip)]
    pub baseline: Option<Cited>,
}

impl AnchorDrift {
    /// Whether the drift says anything about the code. That a baseline is lacking does not.
    pub fn is_telling(&self) -> bool {
        self.baseline.is_some() || self.drift.state.needs_look()
    }
}

/// The baselines that a record keeps for the anchors that it has now in this working tree.
pub fn baselines_of(record: &Record) -> Vec<(Anchor, Option<Cited>)> {
    let with_baseline = |anchor: Anchor| {
        let baseline = baseline_in(record, &anchor);
        (anchor, baseline)
    };
    record.anchors().into_iter().filter(|anchor| anchor.elsewhere.is_none()).map(with_baseline).collect()
}

/// A span without a baseline of its own may have one of its whole file, from a release that reads no spans.
fn baseline_in(record: &Record, anchor: &Anchor) -> Option<Cited> {
    let kept = record.fields.get(BASELINES).filter(|_| anchor.is_watched())?;
    Cited::deserialize(kept.get(anchor.label()).or_else(|| anchor.span.and(kept.get(&anchor.file)))?).ok()
}

fn not_watched(place: &str) -> String {
    format!("the anchor is about {place}, so it is not watched")
}

impl Workspace {
    /// The code that an anchor points at, as it is on disk.
    pub fn baseline(&self, anchor: &Anchor) -> Result<Cited> {
        if let Some(place) = anchor.elsewhere {
            return Err(Error::invalid(not_watched(place), "Only code in this working tree has a baseline."));
        }
        if !anchor.is_watched() {
            return Err(Error::invalid(
                "the anchor has `watch: false`",
                "Only code that is watched has a baseline.",
            ));
        }
        self.cite(&anchor.citation())
    }

    /// The baselines for a record that is being written or verified. An anchor that does not
    /// resolve is a warning, and one that only says where the record applies needs no baseline.
    pub fn baselines(&self, anchors: &[Anchor]) -> Result<Baselines> {
        let mut baselines = Baselines::default();
        for anchor in anchors.iter().filter(|anchor| anchor.elsewhere.is_none()) {
            if self.is_scope(anchor) {
                baselines.warnings.extend(self.scope_warning(anchor));
                continue;
            }
            match self.baseline(anchor) {
                Ok(cited) => drop(baselines.cited.insert(anchor.label(), cited)),
                Err(error) if matches!(error.code(), Code::GitFailed | Code::GitTimeout) => {
                    return Err(error);
                }
                Err(error) => baselines.warnings.push(Warning::UnresolvedAnchor {
                    anchor: anchor.label(),
                    reason: error.message().to_owned(),
                    hint: error.hint().to_owned(),
                }),
            }
        }
        Ok(baselines)
    }

    /// How each of the record's anchors stands to the working tree.
    pub fn anchor_drifts(&self, record: &Record) -> Vec<AnchorDrift> {
        let judged = |anchor: Anchor| {
            let baseline = baseline_in(record, &anchor);
            let drift = match (&baseline, anchor.elsewhere) {
                (Some(cited), _) => self.judge(cited),
                (None, Some(place)) => Drift::nowhere(DriftState::Unknown, not_watched(place)),
                (None, None) => self.judge_without_baseline(&anchor),
            };
            AnchorDrift { anchor, drift, baseline }
        };
        record.anchors().into_iter().map(judged).collect()
    }

    /// New baselines, by label, for the anchors that mean lines: other code may stand at those lines now.
    /// One whose code is not found keeps the baseline that it has.
    pub fn followed_lines(&self, record: &Record) -> Result<Vec<(String, Cited)>> {
        let mut followed = Vec::new();
        for (anchor, old) in baselines_of(record) {
            let Some(old) = old.filter(|old| anchor.has_lines() && old.line_range.is_some()) else {
                continue;
            };
            let new = self.judge(&old).location.map(|place| self.cite_again(&old, &place)).transpose()?;
            followed.push((anchor.label(), new.unwrap_or(old)));
        }
        Ok(followed)
    }

    /// All that can be said of an anchor without a baseline: whether what it names is there.
    pub fn judge_without_baseline(&self, anchor: &Anchor) -> Drift {
        if self.is_scope(anchor) {
            return self.judge_scope(anchor);
        }
        match self.contain(&anchor.file).ok().filter(|path| !self.is_file(path)) {
            Some(path) if let Err(cause) = self.require_checked_out(&path) => {
                Drift::nowhere(DriftState::Unknown, cause.message())
            }
            Some(path) => Drift::nowhere(
                DriftState::Gone,
                format!("{path} does not exist, and the anchor has no baseline to follow it by"),
            ),
            None => Drift::nowhere(
                DriftState::Unknown,
                "the anchor has no baseline; `verify` or `reanchor` takes one",
            ),
        }
    }
}
