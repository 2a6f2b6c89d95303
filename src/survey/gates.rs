//! What each rung of the ladder asks of a subsystem. A refusal and `get_next_steps` read the same list.

use std::cell::OnceCell;

use serde_json::json;

use super::entry::Evidence;
use super::reader::Reader;
use super::reconcile::{self, Comparison};
use super::step::{Step, citations, one_of};
use super::tree;
use crate::base::Base;
use crate::model::survey::{challenges, claim_state, finding_state, scoped_id};
use crate::model::vocabulary::{
    ChallengeOutcome, ClaimState, Disposition, FileClassification, FileStanding, NarrativeSection,
    ResolutionState, SubsystemStatus,
};
use crate::model::{Code, Entity, Error, Kind, Result};
use crate::store::survey::Filter;

const GATE: &str = "gate";

/// Refuses unless the subsystem meets the gate of every rung above `from`, up to `to`.
pub fn check(base: &Base, subsystem: &Entity, from: SubsystemStatus, to: SubsystemStatus) -> Result<()> {
    let gates = Gates::new(base);
    let mut unmet = Vec::new();
    for rung in SubsystemStatus::ladder().filter(|rung| from < *rung && *rung <= to) {
        unmet.extend(gates.unmet(subsystem, rung)?);
    }
    if unmet.is_empty() {
        return Ok(());
    }
    let numbered = |words: &dyn Fn(&Step) -> String| {
        unmet.iter().zip(1..).map(|(step, n)| format!("({n}) {}", words(step))).collect::<Vec<_>>().join("; ")
    };
    let fact = numbered(&|step| format!("for `{}`, {}", step.gate.unwrap_or(to), step.reason));
    let calls = numbered(&|step| format!("{} {}", step.tool, step.arguments));
    Err(Error::new(
        Code::GateUnmet,
        format!("{} cannot become `{to}`: {fact}", subsystem.id),
        format!("Call {calls}"),
    ))
}

/// Judges gates for the length of one call.
pub struct Gates<'a> {
    base: &'a Base,
    reader: Reader<'a>,
    comparison: OnceCell<Result<Comparison>>,
}

impl<'a> Gates<'a> {
    pub fn new(base: &'a Base) -> Self {
        Self { base, reader: Reader::new(base), comparison: OnceCell::new() }
    }

    pub fn comparison(&self) -> Result<&Comparison> {
        self.comparison.get_or_init(|| reconcile::compare(self.base)).as_ref().map_err(Error::clone)
    }

    /// What the subsystem lacks for this one rung, in an order in which it can be done.
    pub fn unmet(&self, subsystem: &Entity, rung: SubsystemStatus) -> Result<Vec<Step>> {
        let id = subsystem.id.as_str();
        let steps = match rung {
            SubsystemStatus::Structural => {
                vec![self.ledger_row(id)?, self.claim(id)?, self.vocabulary(subsystem)?]
            }
            SubsystemStatus::Concerns => vec![self.structure(id)?],
            SubsystemStatus::Adversarial => self.dispositions(id)?,
            SubsystemStatus::Mapped => {
                [self.reading(id)?, self.challenges(id)?, self.reconciliation(id)?].concat()
            }
            _ => Vec::new(),
        };
        Ok(steps.into_iter().flatten().map(|step| Step { gate: Some(rung), ..step.of(Some(id)) }).collect())
    }

    fn ids(&self, kind: Kind, id: &str, state: Option<&str>) -> Result<Vec<String>> {
        self.base.store().survey_ids(kind, Filter { subsystem_id: Some(id), state, ..Filter::default() })
    }

    fn ledger_row(&self, id: &str) -> Result<Option<Step>> {
        let files = json!([{"file_path": "<file, folder or glob>", "why_in_scope": "<why>"}]);
        let call = json!({"subsystem_id": id, "files": files});
        let step = || Step::new(GATE, "its ledger lists no file", "add_files_to_scope", call);
        Ok(self.ids(Kind::File, id, None)?.is_empty().then(step))
    }

    fn claim(&self, id: &str) -> Result<Option<Step>> {
        let call = json!({
            "subsystem_id": id, "statement": "<what you read in the code>", "epistemic_kind": "observation",
            "citations": citations(),
        });
        let step = || Step::new(GATE, "it has no current claim", "add_claim", call);
        Ok(self.ids(Kind::Claim, id, Some(ClaimState::Current.as_str()))?.is_empty().then(step))
    }

    fn vocabulary(&self, subsystem: &Entity) -> Result<Option<Step>> {
        for term in self.ids(Kind::Term, &subsystem.id, None)? {
            let term = self.base.store().entity(Kind::Term, &term)?.unwrap_or_default();
            if !Evidence::load(self.base, term.fields.texts("evidence_ids"))?.is_empty() {
                return Ok(None);
            }
        }
        let reason =
            "it has no term with evidence (if it has no words of its own, call `decline_domain_vocabulary`)";
        let call = json!({"subsystem_id": subsystem.id, "term": "<term>", "gloss": "<meaning>", "citations": citations()});
        Ok(subsystem
            .fields
            .text("vocabulary_declined")
            .is_none()
            .then(|| Step::new(GATE, reason, "define_term", call)))
    }

    fn structure(&self, id: &str) -> Result<Option<Step>> {
        let section = NarrativeSection::Structure.as_str();
        let call = json!({"subsystem_id": id, "section": section, "body": "<how it is built, and how data moves through it>"});
        let step = || Step::new(GATE, "it has no `structure` narrative", "record_narrative", call);
        Ok(self.base.store().entity(Kind::Narrative, &scoped_id(id, section))?.is_none().then(step))
    }

    fn dispositions(&self, id: &str) -> Result<Vec<Option<Step>>> {
        let store = self.base.store();
        let active =
            store.survey_ids(Kind::Concern, Filter { state: Some("active"), ..Filter::default() })?;
        if active.is_empty() {
            let call = json!({"code": "<code>", "probe": "<the question to ask of the code>"});
            return Ok(vec![Some(Step::new(
                GATE,
                "the checklist has no active concern",
                "add_concern",
                call,
            ))]);
        }
        let (mut unanswered, mut unsupported) = (Vec::new(), Vec::new());
        for code in active {
            match store.entity(Kind::Disposition, &scoped_id(id, &code))? {
                None => unanswered.push(code),
                Some(verdict) if !self.can_be_checked(&verdict)? => unsupported.push(code),
                Some(_) => {}
            }
        }
        let call = |code: &str| {
            let probe = store.entity(Kind::Concern, code).ok().flatten().unwrap_or_default();
            json!({
                "subsystem_id": id, "concern_code": code, "classification": one_of(Disposition::WORDS),
                "rationale": format!("<{}>", probe.fields.text("probe").unwrap_or("why")), "citations": citations(),
            })
        };
        let lost = "verdicts whose evidence has lost both its commit and its text";
        Ok(vec![
            Step::for_each(GATE, "concerns without a verdict", &unanswered, "set_disposition", call),
            Step::for_each(GATE, lost, &unsupported, "set_disposition", call),
        ])
    }

    /// Whether a reader could still see some of what the verdict rests on.
    fn can_be_checked(&self, verdict: &Entity) -> Result<bool> {
        for Evidence { cited, .. } in Evidence::load(self.base, verdict.fields.texts("evidence_ids"))? {
            if self.reader.resolves(&cited)? || self.base.workspace().judge(&cited).state.is_fresh() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn reading(&self, id: &str) -> Result<Vec<Option<Step>>> {
        let (mut unread, mut stale, mut absent, mut examined) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut unknown = Vec::new();
        for row in self.base.store().ledger_of(id)? {
            match tree::standing(self.base, &row) {
                FileStanding::Examined => examined += 1,
                FileStanding::ExaminedStale => stale.push(row.file_path),
                _ if row.classification == FileClassification::DeferredWithReason => {}
                FileStanding::ScopedUnread => unread.push(row.file_path),
                FileStanding::Absent => absent.push(row.file_path),
                FileStanding::Unknown => unknown.push(row.file_path),
                _ => {}
            }
        }
        let tool = "update_file_classification";
        let read = |path: &str| json!({"subsystem_id": id, "file_path": path, "classification": "examined"});
        let retire = |path: &str| json!({"subsystem_id": id, "file_path": path, "classification": "irrelevant", "reason": "<what became of it>"});
        let none_read = || {
            let files = json!([{"file_path": "<a file that you have read>", "classification": "examined"}]);
            Step::new(
                GATE,
                "it has no examined file",
                "add_files_to_scope",
                json!({"subsystem_id": id, "files": files}),
            )
        };
        Ok(vec![
            Step::for_each(
                GATE,
                "candidate files, to be read whole or set aside with a reason",
                &unread,
                tool,
                read,
            ),
            Step::for_each(GATE, "stale files, changed since they were examined", &stale, tool, read),
            Step::for_each(
                GATE,
                "files that this clone cannot read, to be checked out first",
                &unknown,
                tool,
                read,
            ),
            Step::for_each(GATE, "absent files, still listed", &absent, tool, retire),
            (examined == 0 && unread.is_empty() && stale.is_empty()).then(none_read),
        ])
    }

    fn challenges(&self, id: &str) -> Result<Vec<Option<Step>>> {
        let (mut claims, mut outdone, mut findings) = (Vec::new(), Vec::new(), Vec::new());
        for claim in self.base.store().entities_in(Kind::Claim, id)? {
            match challenges(&claim.fields).last().map(|last| last.outcome) {
                _ if claim_state(&claim.fields) != ClaimState::Current => {}
                None => claims.push(claim.id),
                Some(ChallengeOutcome::Superseded) => outdone.push(claim.id),
                Some(_) => {}
            }
        }
        for finding in self.base.store().entities_in(Kind::Finding, id)? {
            let is_owed = finding_state(&finding.fields) == ResolutionState::Open
                && challenges(&finding.fields).is_empty();
            findings.extend(is_owed.then_some(finding.id));
        }
        let challenge = |argument: &'static str| move |id: &str| json!({argument: id, "challenge": "<how you tried to disprove it>", "outcome": one_of(ChallengeOutcome::WORDS)});
        let supersede = |id: &str| json!({"predecessor_claim_id": id, "statement": "<the better statement>", "rationale": "<why>", "citations": citations()});
        Ok(vec![
            Step::for_each(
                GATE,
                "claims that a challenge found wanting",
                &outdone,
                "supersede_claim",
                supersede,
            ),
            Step::for_each(GATE, "unchallenged claims", &claims, "record_challenge", challenge("claim_id")),
            Step::for_each(
                GATE,
                "unchallenged open findings",
                &findings,
                "record_challenge",
                challenge("finding_id"),
            ),
        ])
    }

    fn reconciliation(&self, id: &str) -> Result<Vec<Option<Step>>> {
        let outdated = self.comparison()?.outdates(reconcile::recorded(self.base)?.as_ref(), id);
        Ok(vec![outdated.map(|reason| Step::new(GATE, reason, "detect_changes", json!({})))])
    }
}
