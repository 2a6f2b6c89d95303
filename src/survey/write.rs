//! One write to the survey being prepared: its revision, its evidence and its session.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{arguments, sessions, tree};
use crate::base::{Snapshot, Tx};
use crate::model::cited::{Citation, Cited, LineRange};
use crate::model::entities::{CitedEvidence, Evidence, HasProvenance, Provenance, Session, SurveyItem};
use crate::model::vocabulary::EvidenceKind;
use crate::model::{Change, Code, Draft, Edit, EntityType, Error, Id, Operation, Result, ids, secrets};

/// How much one of several events carries, so that its line stays well within the limit.
const EVENT_BYTES: usize = 1 << 20;

// The evidence that a call gives. It has no doc comments, as a dozen tool schemas would repeat them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Support {
    #[serde(default)]
    #[schemars(schema_with = "citations_schema")]
    pub citations: Vec<Citation>,
    #[serde(default)]
    pub evidence_ids: Vec<Id<Evidence>>,
    pub ref_sha: Option<String>,
}

/// A citation's keys alone. `add_evidence` says what they mean.
fn citations_schema(_: &mut SchemaGenerator) -> Schema {
    let keys = ["file_path", "symbol", "line_range", "excerpt", "kind", "ref_sha", "note"];
    let properties: Value = keys.into_iter().map(|key| (key, json!({"type": "string"}))).collect();
    json_schema!({"type": "array", "items": {"type": "object", "properties": properties, "required": ["file_path"]}})
}

/// A write that has been checked so far. Nothing is recorded until [`SurveyWrite::record`].
pub struct SurveyWrite<'a> {
    tx: &'a Tx<'a>,
    revision: Option<String>,
    session: Id<Session>,
    evidence: Vec<CitedEvidence>,
    /// The ids of the evidence that this call read from the working tree.
    read_from_disk: Vec<Id<Evidence>>,
    /// What is recorded along with the write: new evidence, and a session that starts by itself.
    other_changes: Vec<Change>,
}

impl<'a> SurveyWrite<'a> {
    /// A write made at `ref_sha`, or else at HEAD.
    pub fn open(tx: &'a Tx<'a>, ref_sha: Option<&str>) -> Result<Self> {
        let (session, start) = sessions::join(tx)?;
        let revision = tree::revision(tx, ref_sha)?;
        let (evidence, read_from_disk) = Default::default();
        Ok(Self {
            tx,
            revision,
            session,
            evidence,
            read_from_disk,
            other_changes: start.into_iter().map(Change::from).collect(),
        })
    }

    /// A write with evidence. The refusal names every id and citation that is wrong.
    pub fn citing(tx: &'a Tx<'a>, support: &Support) -> Result<Self> {
        let mut write = Self::open(tx, support.ref_sha.as_deref())?;
        let mut errors = Vec::new();
        for id in &support.evidence_ids {
            match tx.store().cited_evidence([id])?.pop() {
                Some(_) if write.evidence.iter().any(|listed| listed.id == *id) => {}
                Some(evidence) => write.evidence.push(evidence),
                None => errors.push(Error::new(
                    Code::NotFound,
                    format!("no evidence has the id {id:?}"),
                    "Use an id that `add_evidence` gave, or cite the code itself in `citations`.",
                )),
            }
        }
        for citation in &support.citations {
            let ref_sha = citation.ref_sha.clone().or_else(|| support.ref_sha.clone());
            let citation = Citation { ref_sha, ..citation.clone() };
            match write.cite(&citation) {
                Ok(evidence) => {
                    write.read_from_disk.extend(citation.ref_sha.is_none().then(|| evidence.id.clone()));
                    write.evidence.push(evidence);
                }
                Err(error) => errors.push(error),
            }
        }
        Error::gather(errors).map(|()| write)
    }

    /// Checks a citation and records it with this write, without counting it as the caller's evidence.
    pub fn cite(&mut self, citation: &Citation) -> Result<CitedEvidence> {
        let cited = check_citation(self.tx, citation)?;
        cited.guess_notice().into_iter().for_each(|notice| self.tx.note(notice));
        let evidence = CitedEvidence {
            id: Id::new(ids::random_id("ev")),
            kind: citation.kind.unwrap_or(EvidenceKind::CodeVerified),
            note: arguments::given(&citation.note).map(str::to_owned),
            cited,
            recorded_at: self.tx.at().to_owned(),
        };
        let edit =
            Evidence::create(&evidence.id).kind(evidence.kind).note(&evidence.note).cited(&evidence.cited);
        self.other_changes.push(self.signed(edit).into());
        Ok(evidence)
    }

    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    pub fn evidence(&self) -> &[CitedEvidence] {
        &self.evidence
    }

    pub fn evidence_ids(&self) -> Vec<Id<Evidence>> {
        self.evidence.iter().map(|evidence| evidence.id.clone()).collect()
    }

    pub fn was_read_from_disk(&self, evidence: &CitedEvidence) -> bool {
        self.read_from_disk.contains(&evidence.id)
    }

    /// Refuses a call without evidence. `act` completes "… needs evidence".
    pub fn require_evidence(&self, act: &str) -> Result<()> {
        if !self.evidence.is_empty() {
            return Ok(());
        }
        Err(Error::new(
            Code::EvidenceRequired,
            format!("{act} needs evidence"),
            "Call again with `citations: [{file_path, and a symbol, line_range or excerpt}]`, or with \
             `evidence_ids`.",
        ))
    }

    /// Refuses a call that shows only what `subject` already cites.
    pub fn require_new_evidence(&self, subject: &impl SurveyItem, act: &str) -> Result<()> {
        self.require_evidence(act)?;
        let known = self.tx.store().cited_evidence(subject.listed_evidence())?;
        if self.evidence.iter().any(|given| !known.iter().any(|earlier| given.repeats(earlier))) {
            return Ok(());
        }
        Err(Error::new(
            Code::EvidenceRequired,
            format!("{act} needs new evidence, and {} already cites all that was given", subject.id()),
            "Call again with `citations` of the code, test or run that changed your mind.",
        ))
    }

    /// Stamps a change with its revision, time, actor and session.
    pub fn signed<E: HasProvenance>(&self, edit: Edit<E>) -> Edit<E> {
        edit.recorded(&Provenance {
            at: Some(self.tx.at().to_owned()),
            by: Some(self.tx.actor().to_owned()),
            session_id: Some(self.session.clone()),
            ref_sha: self.revision.clone(),
        })
    }

    /// Records an operation that makes one signed change.
    pub fn record_signed<E: HasProvenance>(self, operation: Operation, edit: Edit<E>) -> Result<()> {
        let draft = Draft::new(operation, self.signed(edit));
        self.record(draft)
    }

    /// Records the operation as one event.
    pub fn record(mut self, draft: Draft) -> Result<()> {
        self.emit(draft)
    }

    /// Records changes in as many events as they need. One that holds a secret gets an event of its own, so
    /// that the refusal names it.
    pub fn record_many(mut self, operation: Operation, changes: Vec<Change>, note: &str) -> Result<()> {
        let (mut drafts, mut room): (Vec<Draft>, usize) = (Vec::new(), 0);
        for change in changes {
            let text = serde_json::to_string(&change).map_err(Error::internal)?;
            let size = if secrets::find(&text).is_some() { usize::MAX } else { text.len() };
            match drafts.last_mut().filter(|_| size <= room) {
                Some(draft) => draft.data.changes.push(change),
                None => {
                    drafts.push(Draft::new(operation.clone(), change).note(note));
                    room = EVENT_BYTES;
                }
            }
            room = room.saturating_sub(size);
        }
        drafts.into_iter().try_for_each(|draft| self.emit(draft))
    }

    fn emit(&mut self, draft: Draft) -> Result<()> {
        let mut draft = draft.with(self.other_changes.drain(..));
        draft.data.session = Some(self.session.to_string());
        self.tx.emit(draft)
    }
}

/// The citation as the log may keep it.
pub fn check_citation(tx: &Tx, citation: &Citation) -> Result<Cited> {
    let mut cited = tx.workspace().cite(&with_place_split(tx, citation))?;
    // A finding about a leaked key must not leak it again. The digests still judge its drift.
    cited.text.take_if(|text| secrets::find(text).is_some());
    Ok(cited)
}

/// Reads `path:lines` and `path:symbol`, as `why` takes and gives them, unless a file has that name.
fn with_place_split(base: &Snapshot, citation: &Citation) -> Citation {
    let workspace = base.workspace();
    let is_place = |path: &str| workspace.is_file(path) && !workspace.is_file(&citation.file_path);
    let mut plain = citation.clone();
    if let Some((path, part)) = citation.file_path.split_once(':').filter(|(path, _)| is_place(path)) {
        match part.parse() {
            Ok(lines) if plain.line_range.is_none() => plain.line_range = Some(lines),
            Err(_) if plain.symbol.is_none() => plain.symbol = Some(part.to_owned()),
            _ => return plain,
        }
        plain.file_path = path.to_owned();
    }
    plain
}

/// The evidence that `add_evidence` recorded.
#[derive(Serialize, JsonSchema)]
pub struct EvidenceAdded {
    pub id: Id<Evidence>,
    pub kind: EvidenceKind,
    pub file_path: String,
    pub line_range: Option<LineRange>,
    pub ref_sha: Option<String>,
    /// The file on disk was not the file in that commit.
    pub uncommitted: bool,
    /// The lines of the symbol are a guess, because that code is not parsed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guessed: bool,
}

/// Records one citation as evidence.
pub fn add_evidence(tx: &Tx, citation: &Citation) -> Result<EvidenceAdded> {
    let mut write = SurveyWrite::open(tx, None)?;
    let CitedEvidence { id, kind, cited, .. } = write.cite(citation)?;
    write.record(Draft::about(Operation::AddEvidence, id.key()))?;
    let (line_range, uncommitted) = (cited.line_range, cited.uncommitted);
    Ok(EvidenceAdded {
        id,
        kind,
        guessed: cited.guess_notice().is_some(),
        file_path: cited.file_path,
        line_range,
        ref_sha: cited.ref_sha,
        uncommitted,
    })
}
