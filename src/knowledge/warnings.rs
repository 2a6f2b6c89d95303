//! Why an item might be wrong. Whatever is served comes with these, and none of them withholds it.

use std::rc::Rc;

use super::reader::{JudgedCitation, Knowledge};
use crate::code;
use crate::model::entities::SurveyEntity;
use crate::model::record::{FileState, Record, Standing};
use crate::model::served::Assessment;
use crate::model::{Item, Kind, Result, Warning, time};
use crate::store::Relation;
use crate::survey::import;

impl Knowledge<'_> {
    pub fn warnings(&self, item: &Item) -> Result<Vec<Warning>> {
        let entity = match item {
            Item::Record(record) => return Ok(self.assess(record)?.warnings),
            Item::Survey(entity, _) => entity,
        };
        let (store, citations) = (self.base.store(), self.citations(item)?);
        let mut warnings = Vec::from_iter(Warning::contested(item.sides()));
        warnings.extend(self.check_results(item).into_iter().filter_map(Warning::of_check));
        warnings.extend(drift_warnings(&citations));
        if matches!(item.kind(), Kind::Claim | Kind::Finding) && !citations.is_empty() {
            warnings.extend(self.contradicted(item.kind(), item.id())?);
        }
        warnings.extend((item.is_live() && came_without_evidence(entity)).then_some(Warning::NoEvidence));
        match entity {
            SurveyEntity::Claim(claim) if item.is_live() => {
                let claims = store.current_claims_with_key(claim.key())?;
                warnings.extend((claims.len() > 1).then_some(Warning::ForkedKey { claims }));
            }
            SurveyEntity::Finding(finding) if finding.is_regression() => warnings.push(Warning::Regression),
            _ => {}
        }
        Ok(warnings)
    }

    /// How far a reader may rely on a record.
    pub fn assess(&self, record: &Record) -> Result<Assessment> {
        let (standing, mut superseded_by, mut warnings) = (record.standing(), Vec::new(), Vec::new());
        match standing {
            Standing::Current => {}
            Standing::Unsettled => warnings.push(Warning::Unsettled { status: record.status() }),
            Standing::Open => warnings.push(Warning::UnresolvedQuestion),
            Standing::Rejected => warnings.push(Warning::Rejected),
            Standing::Superseded => {
                superseded_by = self.heads(&record.id)?;
                warnings = self.chain_warnings(&record.id)?;
                warnings.push(Warning::Superseded { by: superseded_by.clone() });
            }
        }
        if standing.is_live() {
            let relations = self.base.store().relations(&record.id)?;
            warnings.extend(proposal_warnings(record, &relations));
            warnings.extend(self.dependency_warning(&record.id, &relations)?);
        }
        if let Some(date) = record.stale_after().filter(|date| self.is_stale(Some(date))) {
            warnings.push(Warning::Stale { stale_after: date.to_owned() });
        }
        if record.verified().is_empty() {
            warnings.push(Warning::Unverified);
        }
        warnings.extend(Warning::contested(&record.sides));
        warnings.extend(self.code_warnings(record));
        if standing.is_live() {
            warnings.extend(self.contradicted(Kind::Record, &record.id)?);
        }
        warnings.extend(file_warning(record));
        Ok(Assessment { standing, superseded_by, warnings })
    }

    /// Adds to an item's `drifted` warning the commit behind each change. That asks git, so it is for
    /// answers about one place or a few items.
    pub fn name_commits(&self, item: &Item, warnings: &mut [Warning]) -> Result<()> {
        for warning in warnings {
            let Warning::Drifted { citations: doubted } = warning else { continue };
            for JudgedCitation { label, cited, drift } in self.citations(item)?.iter().map(Rc::as_ref) {
                if let (Some(doubted), Some(cited)) = (doubted.iter_mut().find(|one| one.id == *label), cited)
                {
                    doubted.changed_in = self.base.workspace().changed_in(cited, drift);
                }
            }
        }
        Ok(())
    }

    /// What the working tree says against a record: its failing checks, then its drift.
    pub(super) fn code_warnings(&self, record: &Record) -> Vec<Warning> {
        let checks =
            if record.standing().is_live() { self.check_warnings(&record.checks()) } else { Vec::new() };
        // Another repository's convention is about the projects that pin it, and need cover nothing there.
        let is_convention =
            self.is_foreign && code::baselines_of(record).iter().all(|(_, cited)| cited.is_none());
        let anchors = if is_convention { Vec::new() } else { self.anchors(record) };
        checks.into_iter().chain(drift_warnings(&anchors)).collect()
    }

    /// The records that now stand in the place of `id`, sorted.
    pub fn heads(&self, id: &str) -> Result<Vec<String>> {
        Ok(self.chains.ends(id)?.heads.iter().cloned().collect())
    }

    /// Whether every chain of replacements from `id` ends in a rejection.
    pub fn nothing_stands(&self, id: &str) -> Result<bool> {
        Ok(!self.chains.dead_ends(id)?.is_empty())
    }

    pub fn is_stale(&self, stale_after: Option<&str>) -> bool {
        stale_after.is_some_and(|date| time::has_passed(date, self.now))
    }

    fn contradicted(&self, kind: Kind, id: &str) -> Result<Option<Warning>> {
        let contradictions = self.base.store().open_contradictions(kind, id)?;
        Ok((!contradictions.is_empty()).then_some(Warning::Contradicted { contradictions }))
    }

    fn chain_warnings(&self, id: &str) -> Result<Vec<Warning>> {
        let ends = self.chains.ends(id)?;
        let mut warnings: Vec<Warning> =
            ends.missing.iter().cloned().map(|missing| Warning::BrokenChain { missing }).collect();
        if !ends.cycle.is_empty() {
            warnings.push(Warning::ChainCycle { through: ends.cycle.iter().cloned().collect() });
        }
        let rejected = self.chains.dead_ends(id)?;
        warnings.extend((!rejected.is_empty()).then_some(Warning::NothingStands { rejected }));
        if ends.heads.len() > 1 {
            warnings.push(Warning::ForkedChain { heads: ends.heads.iter().cloned().collect() });
        }
        Ok(warnings)
    }
}

/// Only an import makes a statement that should have evidence and has none.
fn came_without_evidence(entity: &SurveyEntity) -> bool {
    let (evidence, recorded) = match entity {
        SurveyEntity::Claim(claim) => (&claim.evidence_ids, &claim.recorded),
        SurveyEntity::Finding(finding) => (&finding.evidence_ids, &finding.recorded),
        SurveyEntity::Term(term) => (&term.evidence_ids, &term.recorded),
        SurveyEntity::Disposition(verdict) => (&verdict.evidence_ids, &verdict.recorded),
        _ => return false,
    };
    evidence.is_empty() && recorded.by.as_deref() == Some(import::AUTHOR)
}

fn drift_warnings(citations: &[Rc<JudgedCitation>]) -> impl Iterator<Item = Warning> {
    let drifted =
        Warning::of_drift(citations.iter().map(|citation| (citation.label.clone(), &citation.drift)));
    drifted.into_iter().chain(Warning::of_nearby(citations.iter().map(|citation| &citation.drift)))
}

/// What a live record proposes to replace, and the live records that propose to replace it.
fn proposal_warnings(record: &Record, relations: &[Relation]) -> impl Iterator<Item = Warning> {
    let records: Vec<String> = record.would_supersede().into_iter().map(str::to_owned).collect();
    let proposals =
        relations.iter().filter(|one| one.is_proposal() && one.source != record.id && one.is_other_live());
    let by: Vec<String> = proposals.map(|proposal| proposal.source.clone()).collect();
    let own = (!records.is_empty()).then_some(Warning::WouldSupersede { records });
    own.into_iter().chain((!by.is_empty()).then_some(Warning::ReplacementProposed { by }))
}

/// Says that the log's version is being served in place of what the record's file holds.
fn file_warning(record: &Record) -> Option<Warning> {
    let file = || format!("{}.md", record.id);
    match record.file_state {
        FileState::Clean | FileState::Working => None,
        FileState::Stale => Some(Warning::StaleFile { file: file() }),
        FileState::Conflicted => Some(Warning::ConflictedFile { file: file() }),
        FileState::Unreadable => Some(Warning::UnreadableFile { file: file() }),
    }
}
