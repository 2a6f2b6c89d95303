//! What each rung of the ladder asks of a subsystem. A refusal and `get_next_steps` read the same list.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use serde_json::json;

use super::next_step::{NextStep, OFFENDERS_NAMED, StepItem, citations, one_of};
use super::reconcile::{self, Comparison};
use super::{ledger, tree};
use crate::base::Snapshot;
use crate::model::entities::{CitedEvidence, Claim, Concern, Finding, Subsystem, SurveyItem, Term, Verdict};
use crate::model::vocabulary::{
    ChallengeOutcome, ClaimState, Disposition, FileClassification, FileStanding, NarrativeSection,
    ResolutionState, SubsystemStatus,
};
use crate::model::{Code, Error, Id, Item, Kind, Result, offenders};
use crate::store::survey::Filter;

const GATE: &str = "gate";

/// Refuses unless the subsystem meets the gate of every rung above `from`, up to `to`.
pub fn check(
    base: &Snapshot,
    subsystem: &Subsystem,
    from: SubsystemStatus,
    to: SubsystemStatus,
) -> Result<()> {
    let gates = Gates::new(base);
    let mut unmet = Vec::new();
    for rung in SubsystemStatus::ladder().filter(|rung| from < *rung && *rung <= to) {
        unmet.extend(gates.steps_to(subsystem, rung)?);
    }
    if unmet.is_empty() {
        return Ok(());
    }
    let numbered = |words: &dyn Fn(&NextStep) -> String| {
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
    base: &'a Snapshot,
    /// For each commit asked about, whether this clone has it.
    commits: RefCell<HashMap<Option<String>, bool>>,
    comparison: OnceCell<Result<Comparison>>,
}

impl<'a> Gates<'a> {
    pub fn new(base: &'a Snapshot) -> Self {
        Self { base, commits: RefCell::default(), comparison: OnceCell::new() }
    }

    pub fn comparison(&self) -> Result<&Comparison> {
        self.comparison.get_or_init(|| reconcile::compare(self.base)).as_ref().map_err(Error::clone)
    }

    /// What the subsystem lacks for this one rung, in an order in which it can be done.
    pub fn steps_to(&self, subsystem: &Subsystem, rung: SubsystemStatus) -> Result<Vec<NextStep>> {
        let id = &subsystem.id;
        let steps = match rung {
            SubsystemStatus::Structural => {
                vec![self.ledger_row(subsystem)?, self.claim(id)?, self.vocabulary(subsystem)?]
            }
            SubsystemStatus::Concerns => vec![self.structure(id)?],
            SubsystemStatus::Adversarial => self.dispositions(id)?,
            SubsystemStatus::Mapped => {
                let new_files = vec![self.new_files(subsystem)?];
                [new_files, self.reading(id)?, self.challenges(id)?, self.reconciliation(subsystem)?].concat()
            }
            _ => Vec::new(),
        };
        Ok(steps
            .into_iter()
            .flatten()
            .map(|step| NextStep { gate: Some(rung), ..step.of(Some(id)) })
            .collect())
    }

    fn ids(&self, kind: Kind, id: &str, state: Option<&str>) -> Result<Vec<String>> {
        self.base.store().survey_ids(kind, Filter { subsystem_id: Some(id), state, ..Filter::default() })
    }

    fn ledger_row(&self, Subsystem { id, scope, .. }: &Subsystem) -> Result<Option<NextStep>> {
        // A scope is free text, but that of a proposed subsystem names a folder or the files in it.
        let is_folder =
            |scope: &&str| *scope == "*" || self.base.workspace().is_folder(scope.trim_end_matches("/*"));
        let pattern = scope.as_deref().filter(is_folder).unwrap_or("<file, folder or glob>");
        let files = json!([{"file_path": pattern, "why_in_scope": "<why>"}]);
        let call = json!({"subsystem_id": id, "files": files});
        let step = || NextStep::new(GATE, "its ledger lists no file", "add_files_to_scope", call);
        Ok(self.ids(Kind::File, id, None)?.is_empty().then(step))
    }

    fn claim(&self, id: &Id<Subsystem>) -> Result<Option<NextStep>> {
        let call = json!({
            "subsystem_id": id, "statement": "<what you read in the code>", "epistemic_kind": "observation",
            "citations": citations(),
        });
        let step = || NextStep::new(GATE, "it has no current claim", "add_claim", call);
        Ok(self.ids(Kind::Claim, id, Some(ClaimState::Current.as_str()))?.is_empty().then(step))
    }

    fn vocabulary(&self, subsystem: &Subsystem) -> Result<Option<NextStep>> {
        for term in self.ids(Kind::Term, &subsystem.id, None)? {
            let term = self.base.store().get::<Term>(&Id::new(term))?;
            if !self.base.store().cited_evidence(term.iter().flat_map(|term| &term.evidence_ids))?.is_empty()
            {
                return Ok(None);
            }
        }
        let reason =
            "it has no term with evidence (if it has no words of its own, call `decline_domain_vocabulary`)";
        let call = json!({"subsystem_id": subsystem.id, "term": "<term>", "gloss": "<meaning>", "citations": citations()});
        Ok(subsystem.vocabulary_declined.is_none().then(|| NextStep::new(GATE, reason, "define_term", call)))
    }

    fn structure(&self, id: &Id<Subsystem>) -> Result<Option<NextStep>> {
        let section = NarrativeSection::Structure;
        let call = json!({"subsystem_id": id, "section": section, "body": "<how it is built, and how data moves through it>"});
        let step = || NextStep::new(GATE, "it has no `structure` narrative", "record_narrative", call);
        Ok(self.base.store().get(&id.narrative(section))?.is_none().then(step))
    }

    fn dispositions(&self, id: &Id<Subsystem>) -> Result<Vec<Option<NextStep>>> {
        let store = self.base.store();
        let active =
            store.survey_ids(Kind::Concern, Filter { state: Some("active"), ..Filter::default() })?;
        if active.is_empty() {
            let call = json!({"code": "<code>", "probe": "<the question to ask of the code>"});
            return Ok(vec![Some(NextStep::new(
                GATE,
                "the checklist has no active concern",
                "add_concern",
                call,
            ))]);
        }
        let (mut unanswered, mut unsupported) = (Vec::new(), Vec::new());
        for code in active {
            match store.get(&id.verdict(&Id::new(&code)))? {
                None => unanswered.push(code),
                Some(verdict) if !self.can_be_checked(&verdict)? => unsupported.push(code),
                Some(_) => {}
            }
        }
        let call = |code: &str| {
            let probe = store.get::<Concern>(&Id::new(code)).ok().flatten().and_then(|concern| concern.probe);
            json!({
                "subsystem_id": id, "concern_code": code, "classification": one_of(Disposition::WORDS),
                "rationale": format!("<{}>", probe.as_deref().unwrap_or("why")), "citations": citations(),
            })
        };
        let lost = "verdicts whose evidence has lost both its commit and its text";
        Ok(vec![
            NextStep::for_each(GATE, "concerns without a verdict", &unanswered, "set_disposition", call),
            NextStep::for_each(GATE, lost, &unsupported, "set_disposition", call),
        ])
    }

    /// Whether a reader could still see some of what the verdict rests on.
    fn can_be_checked(&self, verdict: &Verdict) -> Result<bool> {
        for CitedEvidence { cited, .. } in self.base.store().cited_evidence(&verdict.evidence_ids)? {
            let is_at_commit = cited.unchecked.is_none() && self.has_commit(&cited.ref_sha)?;
            if is_at_commit || self.base.workspace().judge(&cited).state.is_fresh() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_commit(&self, commit: &Option<String>) -> Result<bool> {
        if let Some(known) = self.commits.borrow().get(commit) {
            return Ok(*known);
        }
        let is_here = tree::resolves(self.base, commit.as_deref())?;
        self.commits.borrow_mut().insert(commit.clone(), is_here);
        Ok(is_here)
    }

    fn new_files(&self, subsystem: &Subsystem) -> Result<Option<NextStep>> {
        let (patterns, paths): (Vec<_>, Vec<_>) =
            ledger::new_in_scope(self.base, subsystem)?.into_iter().unzip();
        let paths = Vec::from_iter(BTreeSet::from_iter(paths.into_iter().flatten()));
        let files: Vec<_> = patterns.iter().map(|pattern| json!({"file_path": pattern})).collect();
        let call = |_: &str| json!({"subsystem_id": subsystem.id, "files": files});
        Ok(NextStep::for_each(GATE, "new files in its scope", &paths, "add_files_to_scope", call))
    }

    /// Names the current claims that cite the step's files, which the next reading of them should check.
    fn with_claims(&self, mut step: NextStep) -> Result<NextStep> {
        let (store, mut keys) = (self.base.store(), BTreeSet::new());
        for path in &step.offenders {
            let live = store.mentions_under(path)?.into_iter().filter(|mention| !mention.is_history);
            keys.extend(live.map(|mention| mention.key).filter(|key| key.kind == Kind::Claim));
        }
        for key in keys.iter().take(OFFENDERS_NAMED) {
            let claim = store.entity(key.kind, &key.id)?.and_then(|stored| Item::of_entity(key.kind, stored));
            step.items.extend(claim.as_ref().map(StepItem::of));
        }
        if !keys.is_empty() {
            let ids: Vec<&String> = keys.iter().map(|key| &key.id).collect();
            step.reason.push_str(&format!("; check these claims as you read: {}", offenders(&ids)));
        }
        Ok(step)
    }

    fn reading(&self, id: &Id<Subsystem>) -> Result<Vec<Option<NextStep>>> {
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
            NextStep::new(
                GATE,
                "it has no examined file",
                "add_files_to_scope",
                json!({"subsystem_id": id, "files": files}),
            )
        };
        Ok(vec![
            NextStep::for_each(
                GATE,
                "candidate files, to be read whole or set aside with a reason",
                &unread,
                tool,
                read,
            ),
            NextStep::for_each(GATE, "stale files, changed since they were examined", &stale, tool, read)
                .map(|step| self.with_claims(step))
                .transpose()?,
            NextStep::for_each(
                GATE,
                "files that this clone cannot read, to be checked out first",
                &unknown,
                tool,
                read,
            ),
            NextStep::for_each(GATE, "absent files, still listed", &absent, tool, retire),
            (examined == 0 && unread.is_empty() && stale.is_empty()).then(none_read),
        ])
    }

    fn challenges(&self, id: &Id<Subsystem>) -> Result<Vec<Option<NextStep>>> {
        let (mut claims, mut to_supersede, mut findings) = (Vec::new(), Vec::new(), Vec::new());
        for claim in self.base.store().list_in::<Claim>(id)? {
            match claim.last_challenge() {
                _ if claim.is_closed() => {}
                None => claims.push(claim.id.into()),
                Some(ChallengeOutcome::Superseded) => to_supersede.push(claim.id.into()),
                Some(_) => {}
            }
        }
        for finding in self.base.store().list_in::<Finding>(id)? {
            let needs_challenge = finding.state == ResolutionState::Open && finding.challenges.is_empty();
            findings.extend(needs_challenge.then(|| finding.id.into()));
        }
        let challenge = |argument: &'static str| move |id: &str| json!({argument: id, "challenge": "<how you tried to disprove it>", "outcome": one_of(ChallengeOutcome::WORDS)});
        let supersede = |id: &str| json!({"predecessor_claim_id": id, "statement": "<the better statement>", "rationale": "<why>", "citations": citations()});
        Ok(vec![
            NextStep::for_each(
                GATE,
                "claims that a challenge found wanting",
                &to_supersede,
                "supersede_claim",
                supersede,
            ),
            NextStep::for_each(
                GATE,
                "unchallenged claims",
                &claims,
                "record_challenge",
                challenge("claim_id"),
            ),
            NextStep::for_each(
                GATE,
                "unchallenged open findings",
                &findings,
                "record_challenge",
                challenge("finding_id"),
            ),
        ])
    }

    fn reconciliation(&self, subsystem: &Subsystem) -> Result<Vec<Option<NextStep>>> {
        let outdated = self.comparison()?.outdates(reconcile::recorded(self.base)?.as_ref(), subsystem);
        Ok(vec![outdated.map(|reason| NextStep::new(GATE, reason, "detect_changes", json!({})))])
    }
}
