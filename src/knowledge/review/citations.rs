//! What a diff does to each citation, and so to the knowledge that rests on it.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::Diff;
use super::report::{Cause, FailOn, Review, ReviewedCitation, Unchecked};
use crate::base::LateBaselines;
use crate::code::{Cited, Drift, DriftState, Location, Workspace, baselines_of};
use crate::model::entities::{CitedEvidence, Evidence};
use crate::model::paths::{PathSet, has_wildcard};
use crate::model::record::Anchor;
use crate::model::{Code, Error, Id, Key, Kind, Operation, Result, offenders};

/// A citation, under its evidence's id or its anchor's label.
struct StoredCitation {
    id: String,
    /// Absent for an anchor without a baseline.
    cited: Option<Cited>,
    file: String,
    /// With its record's id. Absent for evidence, which any number of things may rest on.
    anchor: Option<(String, Anchor)>,
}

struct Verdict {
    reviewed: ReviewedCitation,
    effect: Effect,
}

/// What the diff did to the cited code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// It changed the file, and left the cited code as it was.
    Touched,
    Altered,
    /// It changed the file, and the cited code cannot be compared.
    Unknown,
    /// Nothing, but knowledge that it adds cites code that is no longer there.
    Outdated,
}

impl Diff<'_> {
    /// Fills in `touched` and `in_doubt`, and adds to `unchecked` what cannot be compared.
    pub(super) fn judge_citations(&self, review: &mut Review) -> Result<()> {
        let of_added = self.cited_by_added()?;
        let mut stored = self.stored_citations(&of_added, review)?;
        self.assume_baselines(&mut stored)?;
        self.after.prepare(stored.iter().filter_map(|citation| citation.cited.as_ref()));
        let mut touched: BTreeMap<Key, Vec<(ReviewedCitation, bool)>> = BTreeMap::new();
        for citation in &stored {
            let is_of_added = match &citation.anchor {
                Some((id, _)) => of_added.contains(&Key::record(id)),
                None => of_added.contains(&Key::new(Kind::Evidence, &citation.id)),
            };
            let Some(Verdict { reviewed, effect }) = self.judge(citation, is_of_added) else { continue };
            let mut keys = self.resting_on(citation)?;
            keys.retain(|key| effect != Effect::Outdated || self.added.contains(key));
            review
                .unchecked
                .extend(unknown_code(citation, &reviewed, &keys).filter(|_| effect == Effect::Unknown));
            for key in keys {
                let is_in_doubt = reviewed.drift.state.needs_look()
                    && (effect == Effect::Altered || self.added.contains(&key));
                touched.entry(key).or_default().push((reviewed.clone(), is_in_doubt));
            }
        }
        for (key, citations) in touched {
            let doubts: Vec<ReviewedCitation> = citations
                .iter()
                .filter(|(_, is_in_doubt)| *is_in_doubt)
                .map(|(one, _)| one.clone())
                .collect();
            if !doubts.is_empty() {
                review.in_doubt.push(self.describe(&key, doubts)?);
            }
            let brief = |(one, _): (ReviewedCitation, bool)| ReviewedCitation {
                drift: Drift { diff: None, ..one.drift },
                ..one
            };
            review.touched.push(self.describe(&key, citations.into_iter().map(brief).collect())?);
        }
        Ok(())
    }

    /// The added records, and the evidence of the other added knowledge. None if the whole base is new
    /// here, since its drift is then older than the diff.
    fn cited_by_added(&self) -> Result<BTreeSet<Key>> {
        let mut keys = BTreeSet::new();
        for key in self.added.iter().filter(|_| self.files.as_ref().is_some_and(|files| files.was_there)) {
            if key.kind == Kind::Record {
                keys.insert(key.clone());
            } else if let Some(entity) = self.base.store().survey_entity(key)? {
                keys.extend(entity.judged_evidence().into_iter().map(Id::key));
            }
        }
        Ok(keys)
    }

    /// Every citation if any code changed, since cited code may have moved anywhere; else those `of_added`.
    fn stored_citations(&self, of_added: &BTreeSet<Key>, review: &mut Review) -> Result<Vec<StoredCitation>> {
        let store = self.base.store();
        let added = |kind| of_added.iter().filter(move |key| key.kind == kind).map(|key| key.id.clone());
        let (evidence, needed, records): (Vec<CitedEvidence>, Vec<String>, BTreeSet<String>);
        if self.changed.is_empty() {
            needed = added(Kind::Evidence).collect();
            evidence = store.cited_evidence(&needed.iter().map(Id::new).collect::<Vec<_>>())?;
            records = added(Kind::Record).collect();
        } else {
            needed = store.relied_on_evidence()?;
            evidence = store.list()?.into_iter().filter_map(Evidence::into_cited).collect();
            records = store.anchored_records()?.into_iter().collect();
        }
        let held: BTreeSet<&str> = evidence.iter().map(|one| one.id.as_str()).collect();
        for id in needed.iter().filter(|id| !held.contains(id.as_str())) {
            review.unchecked.push(Unchecked::new(
                Cause::MissingEvidence,
                &[FailOn::Drifted],
                format!("the log lacks the evidence {id} of {}", offenders(&store.citing(id)?)),
                "Commit the event that recorded it, or supersede, invalidate or close what rests on it.",
            ));
        }
        let of_evidence = |CitedEvidence { id, cited, .. }| StoredCitation {
            id: id.into(),
            file: cited.file_path.clone(),
            cited: Some(cited),
            anchor: None,
        };
        let mut stored: Vec<StoredCitation> = evidence.into_iter().map(of_evidence).collect();
        for id in records {
            let record = store.record(&id)?.filter(|record| record.standing().is_live());
            for (anchor, cited) in record.iter().flat_map(baselines_of) {
                let file = self.after.contain(&anchor.file).unwrap_or_else(|_| anchor.file.clone());
                stored.push(StoredCitation {
                    id: anchor.label(),
                    cited,
                    file,
                    anchor: Some((id.clone(), anchor)),
                });
            }
        }
        Ok(stored)
    }

    /// An anchor without a baseline in a changed file is judged by its code before the diff. If the diff
    /// adds its record, that is the code that `sync` would take.
    fn assume_baselines(&self, stored: &mut [StoredCitation]) -> Result<()> {
        let is_lacking = |citation: &&mut StoredCitation| {
            citation.cited.is_none() && self.changes(&citation.file) && self.after.is_file(&citation.file)
        };
        let lacking: Vec<&mut StoredCitation> = stored.iter_mut().filter(is_lacking).collect();
        let is_added = |id: &String| self.added.contains(&Key::record(id));
        let ids = lacking.iter().filter_map(|citation| Some(&citation.anchor.as_ref()?.0));
        let late = LateBaselines::new(self.base, ids.filter(|id| is_added(id)))?;
        for citation in lacking {
            let Some((id, anchor)) = &citation.anchor else { continue };
            citation.cited = match self.before.filter(|_| !is_added(id)) {
                None => late.of(id, anchor)?,
                Some(before) => match before.baseline(anchor) {
                    Ok(cited) => Some(cited),
                    Err(error) if is_absence(&error) => self.after.baseline(anchor).ok(),
                    Err(_) => None,
                },
            };
        }
        Ok(())
    }

    /// `None` if the diff has nothing to do with the citation.
    fn judge(&self, citation: &StoredCitation, is_of_added: bool) -> Option<Verdict> {
        let is_in_changed = self.changes(&citation.file);
        let verdict = |cited, drift, effect| {
            Some(Verdict { reviewed: ReviewedCitation { id: citation.id.clone(), cited, drift }, effect })
        };
        let Some(cited) = &citation.cited else {
            let place = Location { file_path: citation.file.clone(), line_range: None };
            let (drift, effect) = self.judge_unresolved(citation)?;
            return verdict(place, drift, effect);
        };
        let now = self.after.judge(cited);
        let then = self.before.filter(|_| !now.state.is_fresh()).map(|before| (before, before.judge(cited)));
        let lies_in_changed = |drift: &Drift| {
            drift.location.iter().chain(&drift.candidates).any(|place| self.changes(&place.file_path))
        };
        let is_touched = is_in_changed
            || lies_in_changed(&now)
            || then.as_ref().is_some_and(|(_, then)| lies_in_changed(then));
        // Drift that was there before, and that the diff leaves as it is, is not this diff's doing.
        let is_altered = || {
            then.as_ref().is_none_or(|(before, then)| {
                then.state != now.state || text_at(before, then) != text_at(self.after, &now)
            })
        };
        let effect = match now.state {
            state if !is_touched => (is_of_added && state.needs_look()).then_some(Effect::Outdated)?,
            DriftState::Unknown => Effect::Unknown,
            _ if is_altered() => Effect::Altered,
            _ => Effect::Touched,
        };
        verdict(cited.location(), now, effect)
    }

    /// An anchor that has no baseline, and for which none could be assumed.
    fn judge_unresolved(&self, citation: &StoredCitation) -> Option<(Drift, Effect)> {
        let (_, anchor) = citation.anchor.as_ref()?;
        let covered = PathSet::new(std::slice::from_ref(&anchor.file), &[]);
        let is_glob = has_wildcard(&anchor.file) || anchor.file == ".";
        if !(self.changes(&citation.file) || is_glob && self.changed.iter().any(|path| covered.covers(path)))
        {
            return None;
        }
        let now = self.after.judge_without_baseline(anchor);
        if now.state.needs_look() {
            let is_deleted =
                self.before.is_some_and(|before| before.judge_without_baseline(anchor).state != now.state);
            return Some((now, if is_deleted { Effect::Altered } else { Effect::Touched }));
        }
        if now.state.is_fresh() {
            return Some((now, Effect::Touched));
        }
        let refusals =
            self.before.into_iter().chain([self.after]).filter_map(|tree| tree.baseline(anchor).err());
        let reason = refusals.last().map(|error| format!("the anchor has no baseline, and {error}"));
        Some((Drift { reason: reason.or(now.reason.clone()), ..now }, Effect::Unknown))
    }

    /// The live knowledge that rests on a citation. Evidence that nothing has ever used stands for itself.
    fn resting_on(&self, citation: &StoredCitation) -> Result<Vec<Key>> {
        if let Some((id, _)) = &citation.anchor {
            return Ok(vec![Key::record(id)]);
        }
        let store = self.base.store();
        let mut keys = store.citing(&citation.id)?;
        if keys.is_empty() && !store.is_listed(&citation.id)? {
            let history = store.history(Kind::Evidence, &citation.id)?;
            let stands_alone =
                history.steps().first().is_some_and(|step| step.operation == Operation::AddEvidence);
            keys.extend(stands_alone.then(|| Key::new(Kind::Evidence, &citation.id)));
        }
        Ok(keys)
    }
}

/// Whether a citation was refused because the code is not there, rather than because it cannot be read.
fn is_absence(error: &Error) -> bool {
    matches!(error.code(), Code::FileNotFound | Code::SymbolNotFound)
}

/// `None` if no knowledge rests on the citation.
fn unknown_code(citation: &StoredCitation, reviewed: &ReviewedCitation, keys: &[Key]) -> Option<Unchecked> {
    let keys: Vec<&Key> = keys.iter().filter(|key| key.kind != Kind::Evidence).collect();
    let reason = reviewed.drift.reason.as_deref().unwrap_or("it cannot be read");
    let problem = format!(
        "the diff may change {}, on which {} rests, and that cannot be compared: {reason}",
        reviewed.cited,
        offenders(&keys)
    );
    let remedy = "Make that code readable here, as by checking out its submodule. Or read it yourself, and \
                  give its place with `fieldbook reanchor <id> --citation`.";
    let gap = Unchecked::new(Cause::UnknownCode, &[FailOn::Drifted], problem, remedy);
    (!keys.is_empty()).then(|| gap.at(&citation.file, None))
}

fn text_at(workspace: &Workspace, drift: &Drift) -> Option<String> {
    let place = drift.location.as_ref()?;
    match workspace.read(&place.file_path).ok()? {
        Some(source) => Some(source.slice(place.line_range.unwrap_or(source.whole())).to_owned()),
        None => workspace.blob_id(&place.file_path).ok()?,
    }
}
