//! What a diff does to each citation, and so to the knowledge that rests on it.

use std::collections::{BTreeMap, BTreeSet};

use super::Diff;
use crate::base::LateBaselines;
use crate::code::{Cited, Drift, DriftState, Location, Workspace, baselines_of};
use crate::model::record::Anchor;
use crate::model::review::{Cause, FailOn, Review, Reviewed, Unchecked};
use crate::model::survey::judged_evidence;
use crate::model::{Code, Error, Key, Kind, Result, offenders};
use crate::survey::entry::Evidence;

/// A citation, under its evidence's id or its anchor's label.
struct Cite {
    id: String,
    /// Absent for an anchor without a baseline.
    cited: Option<Cited>,
    file: String,
    /// With its record's id. Absent for evidence, which any number of things may rest on.
    anchor: Option<(String, Anchor)>,
}

struct Verdict {
    reviewed: Reviewed,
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
        let mut cites = self.cites(&of_added, review)?;
        self.assume_baselines(&mut cites)?;
        self.after.prepare(cites.iter().filter_map(|cite| cite.cited.as_ref()));
        let mut touched: BTreeMap<Key, Vec<(Reviewed, bool)>> = BTreeMap::new();
        for cite in &cites {
            let is_of_added = match &cite.anchor {
                Some((id, _)) => of_added.contains(&Key::record(id)),
                None => of_added.contains(&Key::new(Kind::Evidence, &cite.id)),
            };
            let Some(Verdict { reviewed, effect }) = self.judge(cite, is_of_added) else { continue };
            let mut keys = self.resting_on(cite)?;
            keys.retain(|key| effect != Effect::Outdated || self.added.contains(key));
            review
                .unchecked
                .extend(unknown_code(cite, &reviewed, &keys).filter(|_| effect == Effect::Unknown));
            for key in keys {
                let is_in_doubt = reviewed.drift.state.needs_look()
                    && (effect == Effect::Altered || self.added.contains(&key));
                touched.entry(key).or_default().push((reviewed.clone(), is_in_doubt));
            }
        }
        for (key, citations) in touched {
            let doubts: Vec<Reviewed> = citations
                .iter()
                .filter(|(_, is_in_doubt)| *is_in_doubt)
                .map(|(one, _)| one.clone())
                .collect();
            if !doubts.is_empty() {
                review.in_doubt.push(self.describe(&key, doubts)?);
            }
            let brief =
                |(one, _): (Reviewed, bool)| Reviewed { drift: Drift { diff: None, ..one.drift }, ..one };
            review.touched.push(self.describe(&key, citations.into_iter().map(brief).collect())?);
        }
        Ok(())
    }

    /// The added records, and the evidence of the other added knowledge. None if the whole base is new
    /// here, since its drift is then older than the diff.
    fn cited_by_added(&self) -> Result<BTreeSet<Key>> {
        let mut keys = BTreeSet::new();
        for key in self.added.iter().filter(|_| self.text.as_ref().is_some_and(|text| text.was_there)) {
            if key.kind == Kind::Record {
                keys.insert(key.clone());
            } else if let Some(entity) = self.knowledge.store().entity(key.kind, &key.id)? {
                let evidence = judged_evidence(key.kind, &entity.fields);
                keys.extend(evidence.into_iter().map(|id| Key::new(Kind::Evidence, id)));
            }
        }
        Ok(keys)
    }

    /// Every citation if any code changed, since cited code may have moved anywhere; else those `of_added`.
    fn cites(&self, of_added: &BTreeSet<Key>, review: &mut Review) -> Result<Vec<Cite>> {
        let store = self.knowledge.store();
        let added = |kind| of_added.iter().filter(move |key| key.kind == kind).map(|key| key.id.clone());
        let (evidence, needed, records): (Vec<Evidence>, Vec<String>, BTreeSet<String>);
        if self.changed.is_empty() {
            needed = added(Kind::Evidence).collect();
            evidence = Evidence::load(self.knowledge, needed.iter().map(String::as_str))?;
            records = added(Kind::Record).collect();
        } else {
            needed = store.relied_on_evidence()?;
            evidence = store.entities(Kind::Evidence)?.iter().filter_map(Evidence::read).collect();
            records = store.anchored_records()?.into_iter().collect();
        }
        let held: BTreeSet<&String> = evidence.iter().map(|one| &one.id).collect();
        for id in needed.iter().filter(|id| !held.contains(id)) {
            review.unchecked.push(Unchecked::new(
                Cause::MissingEvidence,
                &[FailOn::Drifted],
                format!("the log lacks the evidence {id} of {}", offenders(&store.citing(id)?)),
                "Commit the event that recorded it, or supersede, invalidate or close what rests on it.",
            ));
        }
        let of_evidence = |Evidence { id, cited, .. }| Cite {
            id,
            file: cited.file_path.clone(),
            cited: Some(cited),
            anchor: None,
        };
        let mut cites: Vec<Cite> = evidence.into_iter().map(of_evidence).collect();
        for id in records {
            let record = store.record(&id)?.filter(|record| record.standing().is_live());
            for (anchor, cited) in record.iter().flat_map(baselines_of) {
                let file = self.after.contain(&anchor.file).unwrap_or_else(|_| anchor.file.clone());
                cites.push(Cite { id: anchor.label(), cited, file, anchor: Some((id.clone(), anchor)) });
            }
        }
        Ok(cites)
    }

    /// An anchor without a baseline in a changed file is judged by its code before the diff. If the diff
    /// adds its record, that is the code that `sync` would take.
    fn assume_baselines(&self, cites: &mut [Cite]) -> Result<()> {
        let is_lacking = |cite: &&mut Cite| {
            cite.cited.is_none() && self.is_in_changed(&cite.file) && self.after.is_file(&cite.file)
        };
        let lacking: Vec<&mut Cite> = cites.iter_mut().filter(is_lacking).collect();
        let is_added = |id: &String| self.added.contains(&Key::record(id));
        let ids = lacking.iter().filter_map(|cite| Some(&cite.anchor.as_ref()?.0));
        let late = LateBaselines::new(self.knowledge, ids.filter(|id| is_added(id)))?;
        for cite in lacking {
            let Some((id, anchor)) = &cite.anchor else { continue };
            cite.cited = match self.before.filter(|_| !is_added(id)) {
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

    /// Whether the diff changes this file, something in this folder, or the submodule that holds it.
    fn is_in_changed(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.changed.contains(path)
            || self.changed.range(folder.clone()..).next().is_some_and(|inner| inner.starts_with(&folder))
            || path.match_indices('/').any(|(slash, _)| self.changed.contains(&path[..slash]))
    }

    /// `None` if the diff has nothing to do with the citation.
    fn judge(&self, cite: &Cite, is_of_added: bool) -> Option<Verdict> {
        let is_in_changed = self.is_in_changed(&cite.file);
        let verdict = |cited, drift, effect| {
            Some(Verdict { reviewed: Reviewed { id: cite.id.clone(), cited, drift }, effect })
        };
        let Some(cited) = &cite.cited else {
            let place = Location { file_path: cite.file.clone(), line_range: None };
            let (drift, effect) = self.judge_unresolved(cite)?;
            return verdict(place, drift, effect);
        };
        let now = self.after.judge(cited);
        let then = self.before.filter(|_| !now.state.is_fresh()).map(|before| (before, before.judge(cited)));
        let lies_in_changed = |drift: &Drift| {
            drift.location.iter().chain(&drift.candidates).any(|place| self.is_in_changed(&place.file_path))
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
    fn judge_unresolved(&self, cite: &Cite) -> Option<(Drift, Effect)> {
        let (_, anchor) = cite.anchor.as_ref().filter(|_| self.is_in_changed(&cite.file))?;
        let now = self.after.judge_without_baseline(&cite.file);
        if now.state.needs_look() {
            let is_deleted =
                self.before.is_some_and(|before| before.judge_without_baseline(&cite.file) != now);
            return Some((now, if is_deleted { Effect::Altered } else { Effect::Touched }));
        }
        if self.after.is_folder(&cite.file) {
            return Some((now, Effect::Touched));
        }
        let refusals =
            self.before.into_iter().chain([self.after]).filter_map(|tree| tree.baseline(anchor).err());
        let reason = refusals.last().map(|error| format!("the anchor has no baseline, and {error}"));
        Some((Drift { reason: reason.or(now.reason.clone()), ..now }, Effect::Unknown))
    }

    /// The live knowledge that rests on a citation. Evidence that nothing has ever used stands for itself.
    fn resting_on(&self, cite: &Cite) -> Result<Vec<Key>> {
        if let Some((id, _)) = &cite.anchor {
            return Ok(vec![Key::record(id)]);
        }
        let store = self.knowledge.store();
        let mut keys = store.citing(&cite.id)?;
        if keys.is_empty() && !store.is_listed(&cite.id)? {
            let history = store.history(Kind::Evidence, &cite.id)?;
            let stands_alone = history.steps().first().is_some_and(|step| step.operation == "add_evidence");
            keys.extend(stands_alone.then(|| Key::new(Kind::Evidence, &cite.id)));
        }
        Ok(keys)
    }
}

/// Whether a citation was refused because the code is not there, rather than because it cannot be read.
fn is_absence(error: &Error) -> bool {
    matches!(error.code(), Code::FileNotFound | Code::SymbolNotFound)
}

/// `None` if no knowledge rests on the citation.
fn unknown_code(cite: &Cite, reviewed: &Reviewed, keys: &[Key]) -> Option<Unchecked> {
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
    (!keys.is_empty()).then(|| gap.at(&cite.file, None))
}

fn text_at(workspace: &Workspace, drift: &Drift) -> Option<String> {
    let place = drift.location.as_ref()?;
    match workspace.read(&place.file_path).ok()? {
        Some(source) => Some(source.slice(place.line_range.unwrap_or(source.whole())).to_owned()),
        None => workspace.blob_id(&place.file_path).ok()?,
    }
}
