//! One write to the survey in the making: its revision, its evidence and its session.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{checks, sessions};
use crate::base::{Base, Tx};
use crate::model::cited::{Citation, Cited};
use crate::model::secrets;
use crate::model::survey::EVIDENCE_FIELDS;
use crate::model::vocabulary::EvidenceKind;
use crate::model::{Change, Code, Draft, Entity, Error, Key, Kind, Operation, Result, ids};

// The evidence that a call gives. It has no doc comments, as a dozen tool schemas would repeat them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Support {
    #[serde(default)]
    #[schemars(schema_with = "citations_schema")]
    pub citations: Vec<Citation>,
    #[serde(default)]
    pub evidence_ids: Vec<String>,
    pub ref_sha: Option<String>,
}

/// A citation's keys alone. `add_evidence` says what they mean.
fn citations_schema(_: &mut SchemaGenerator) -> Schema {
    let keys = ["file_path", "symbol", "line_range", "excerpt", "kind", "ref_sha", "note"];
    let properties: Value = keys.into_iter().map(|key| (key, json!({"type": "string"}))).collect();
    json_schema!({"type": "array", "items": {"type": "object", "properties": properties, "required": ["file_path"]}})
}

/// A checked citation under its id.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub id: String,
    pub kind: EvidenceKind,
    pub note: Option<String>,
    pub cited: Cited,
    pub recorded_at: String,
}

impl Evidence {
    /// `None` for an entity whose citation this release cannot read.
    pub fn read(entity: &Entity) -> Option<Self> {
        Some(Self {
            id: entity.id.clone(),
            kind: entity.fields.word("kind").unwrap_or(EvidenceKind::PatternMatched),
            note: entity.fields.text("note").map(str::to_owned),
            cited: entity.fields.typed("cited")?,
            recorded_at: entity.fields.str("recorded_at").to_owned(),
        })
    }

    /// Those of `ids` that this checkout holds.
    pub fn load<'a>(base: &Base, ids: impl IntoIterator<Item = &'a str>) -> Result<Vec<Self>> {
        let load = |id| base.store().entity(Kind::Evidence, id).map(|found| Self::read(&found?));
        ids.into_iter().filter_map(|id| load(id).transpose()).collect()
    }

    /// Whether this shows nothing that `earlier` did not, whatever its id.
    fn repeats(&self, earlier: &Self) -> bool {
        let is_same_code =
            self.cited.file_path == earlier.cited.file_path && self.cited.same_text(&earlier.cited);
        let adds_a_note = self.note.is_some() && self.note != earlier.note;
        self.id == earlier.id || (is_same_code && self.kind == earlier.kind && !adds_a_note)
    }
}

/// A write that has been checked so far. Nothing is recorded until [`Entry::write`].
pub struct Entry<'a> {
    tx: &'a Tx<'a>,
    revision: Option<String>,
    session: String,
    evidence: Vec<Evidence>,
    /// The ids of the evidence that this call read from the working tree.
    read_from_disk: Vec<String>,
    /// What is recorded along with the write: new evidence, and a session that starts by itself.
    companions: Vec<Change>,
}

impl<'a> Entry<'a> {
    /// A write made at `ref_sha`, or else at HEAD.
    pub fn open(tx: &'a Tx<'a>, ref_sha: Option<&str>) -> Result<Self> {
        let (session, start) = sessions::join(tx)?;
        let revision = super::tree::revision(tx, ref_sha)?;
        let (evidence, read_from_disk) = Default::default();
        Ok(Self {
            tx,
            revision,
            session: session.into(),
            evidence,
            read_from_disk,
            companions: start.into_iter().map(Change::from).collect(),
        })
    }

    /// A write with evidence. The refusal names every id and citation that is wrong.
    pub fn citing(tx: &'a Tx<'a>, support: &Support) -> Result<Self> {
        let mut entry = Self::open(tx, support.ref_sha.as_deref())?;
        let mut errors = Vec::new();
        for id in &support.evidence_ids {
            match Evidence::load(tx, [id.as_str()])?.pop() {
                Some(_) if entry.evidence.iter().any(|listed| listed.id == *id) => {}
                Some(evidence) => entry.evidence.push(evidence),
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
            match entry.cite(&citation) {
                Ok(evidence) => {
                    entry.read_from_disk.extend(citation.ref_sha.is_none().then(|| evidence.id.clone()));
                    entry.evidence.push(evidence);
                }
                Err(error) => errors.push(error),
            }
        }
        Error::gather(errors).map(|()| entry)
    }

    /// Checks a citation and records it with this write, without counting it as the caller's evidence.
    pub fn cite(&mut self, citation: &Citation) -> Result<Evidence> {
        let mut cited = self.tx.workspace().cite(&spelled_out(self.tx, citation))?;
        // A finding about a leaked key must not leak it again. The digests still judge its drift.
        cited.text.take_if(|text| secrets::find(text).is_some());
        let evidence = Evidence {
            id: ids::random_id("ev"),
            kind: citation.kind.unwrap_or(EvidenceKind::CodeVerified),
            note: checks::given(&citation.note).map(str::to_owned),
            cited,
            recorded_at: self.tx.at().to_owned(),
        };
        let change = Change::create(Kind::Evidence, &evidence.id)
            .set("kind", evidence.kind)
            .set("note", &evidence.note)
            .stamp("cited", &evidence.cited);
        self.companions.push(self.attributed(change));
        Ok(evidence)
    }

    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }

    pub fn evidence_ids(&self) -> Vec<String> {
        self.evidence.iter().map(|evidence| evidence.id.clone()).collect()
    }

    pub fn was_read_from_disk(&self, evidence: &Evidence) -> bool {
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
    pub fn require_new_evidence(&self, subject: &Entity, act: &str) -> Result<()> {
        self.require_evidence(act)?;
        let known =
            Evidence::load(self.tx, EVIDENCE_FIELDS.iter().flat_map(|list| subject.fields.texts(list)))?;
        if self.evidence.iter().any(|given| !known.iter().any(|earlier| given.repeats(earlier))) {
            return Ok(());
        }
        Err(Error::new(
            Code::EvidenceRequired,
            format!("{act} needs new evidence, and {} already cites all that was given", subject.id),
            "Call again with `citations` of the code, test or run that changed your mind.",
        ))
    }

    /// Stamps a change with its revision, time, actor and session.
    pub fn signed(&self, change: Change) -> Change {
        self.attributed(change).stamp("ref_sha", &self.revision)
    }

    fn attributed(&self, change: Change) -> Change {
        change
            .stamp("recorded_at", self.tx.at())
            .stamp("recorded_by", self.tx.actor())
            .stamp("session_id", &self.session)
    }

    /// Records the operation as one event.
    pub fn write(self, draft: Draft) -> Result<()> {
        let mut draft = draft.with(self.companions);
        draft.data.session = Some(self.session);
        self.tx.emit(draft)
    }
}

/// Reads `path:lines` and `path:symbol`, as `why` takes and gives them, unless a file has that name.
fn spelled_out(base: &Base, citation: &Citation) -> Citation {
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

/// Records one citation as evidence.
pub fn add_evidence(tx: &Tx, citation: &Citation) -> Result<Evidence> {
    let mut entry = Entry::open(tx, None)?;
    let evidence = entry.cite(citation)?;
    entry.write(Draft::about(Operation::AddEvidence, Key::new(Kind::Evidence, &evidence.id)))?;
    Ok(evidence)
}
