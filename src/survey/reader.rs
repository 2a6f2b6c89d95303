//! Serves survey entities with their standing: whatever is served says why it might be wrong.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::entry::Evidence;
use super::{findings, seams, tree};
use crate::base::Base;
use crate::model::cited::{Cited, Drift, DriftState};
use crate::model::survey::{self, EVIDENCE_FIELDS, judged_evidence, scoped_id};
use crate::model::vocabulary::{ClaimState, NarrativeSection};
use crate::model::{Entity, Fields, Kind, Result, Warning};
use crate::records::standing::Standings;
use crate::store::survey::LedgerRow;

/// Fields that serve Fieldbook's own bookkeeping.
const UNSERVED: [&str; 3] = ["cited", "fix", "holder"];

/// Evidence, and how it stands to the working tree.
pub struct Judged {
    /// `None` if this checkout lacks the event that recorded it.
    pub evidence: Option<Evidence>,
    pub drift: Drift,
}

/// Reads for the length of one call, and judges each piece of evidence once.
pub struct Reader<'a> {
    pub base: &'a Base,
    pub standings: Standings<'a>,
    judged: RefCell<HashMap<String, Rc<Judged>>>,
    resolved: RefCell<HashMap<Option<String>, bool>>,
}

impl<'a> Reader<'a> {
    pub fn new(base: &'a Base) -> Self {
        let (judged, resolved) = Default::default();
        Self { base, standings: Standings::new(base), judged, resolved }
    }

    pub fn judge(&self, evidence_id: &str) -> Result<Rc<Judged>> {
        if let Some(known) = self.judged.borrow().get(evidence_id) {
            return Ok(known.clone());
        }
        Ok(self.remember(evidence_id.to_owned(), Evidence::load(self.base, [evidence_id])?.pop()))
    }

    /// Judges the evidence of these entities together, which reads their files on all cores.
    pub fn prepare(&self, kind: Kind, entities: &[Entity]) -> Result<()> {
        let evidence = match kind {
            Kind::Evidence => entities.iter().filter_map(Evidence::read).collect(),
            _ => {
                Evidence::load(self.base, entities.iter().flat_map(|one| judged_evidence(kind, &one.fields)))?
            }
        };
        self.base.workspace().prepare(evidence.iter().map(|evidence| &evidence.cited));
        evidence.into_iter().for_each(|evidence| drop(self.remember(evidence.id.clone(), Some(evidence))));
        Ok(())
    }

    fn remember(&self, evidence_id: String, evidence: Option<Evidence>) -> Rc<Judged> {
        let judge = || {
            let drift = match &evidence {
                Some(evidence) => self.base.workspace().judge(&evidence.cited),
                None => Drift::nowhere(DriftState::Unknown, "this checkout's log lacks the evidence"),
            };
            Rc::new(Judged { evidence, drift })
        };
        self.judged.borrow_mut().entry(evidence_id).or_insert_with(judge).clone()
    }

    /// Whether this clone has the commit at which the code was cited.
    pub fn resolves(&self, cited: &Cited) -> Result<bool> {
        if let Some(known) = self.resolved.borrow().get(&cited.ref_sha) {
            return Ok(*known);
        }
        let resolves = tree::resolves(self.base, cited.ref_sha.as_deref())?;
        self.resolved.borrow_mut().insert(cited.ref_sha.clone(), resolves);
        Ok(resolves)
    }

    /// Why a survey entity may not be relied on: `contested`, `drifted`, `drift-unknown`, `forked-key`,
    /// `contradicted` and `regression`.
    pub fn warnings(&self, kind: Kind, entity: &Entity) -> Result<Vec<Warning>> {
        let (store, fields) = (self.base.store(), &entity.fields);
        let mut warnings = Vec::from_iter(Warning::contested(&entity.sides));
        let ids = judged_evidence(kind, fields);
        let judged = ids.iter().map(|id| self.judge(id)).collect::<Result<Vec<_>>>()?;
        warnings
            .extend(Warning::of_drift(ids.iter().zip(&judged).map(|(id, one)| (id.to_string(), &one.drift))));
        if matches!(kind, Kind::Claim | Kind::Finding) && !ids.is_empty() {
            let open = store.open_contradictions(kind, &entity.id)?;
            warnings.extend((!open.is_empty()).then_some(Warning::Contradicted { contradictions: open }));
        }
        if kind == Kind::Claim && survey::claim_state(fields) == ClaimState::Current {
            let rivals = store.current_claims_with_key(fields.str("claim_key"))?;
            warnings.extend((rivals.len() > 1).then_some(Warning::ForkedKey { claims: rivals }));
        }
        if kind == Kind::Finding
            && survey::regressions(fields) > 0
            && !survey::finding_state(fields).is_closed()
        {
            warnings.push(Warning::Regression);
        }
        Ok(warnings)
    }

    /// All that is recorded of an entity, with what follows from it now.
    pub fn item(&self, kind: Kind, entity: &Entity) -> Result<Value> {
        let mut item = Map::from_iter([("id".to_owned(), json!(entity.id))]);
        item.extend(id_argument(kind).map(|name| (name.to_owned(), json!(entity.id))));
        let served = entity.fields.iter().filter(|(field, _)| !UNSERVED.contains(&field.as_str()));
        item.extend(served.map(|(field, value)| (field.clone(), value.clone())));
        let mut item = Value::Object(item);
        merge(&mut item, self.derived(kind, entity)?);
        let cited: Vec<&str> = EVIDENCE_FIELDS.iter().flat_map(|list| entity.fields.texts(list)).collect();
        if !cited.is_empty() {
            let place = |id: &str| {
                let drift = &self.judge(id)?.drift;
                Ok(json!({"id": id, "drift": drift.state, "location": drift.location}))
            };
            item["evidence"] = cited.into_iter().map(place).collect::<Result<_>>()?;
        }
        item["warnings"] = json!(self.warnings(kind, entity)?);
        Ok(item)
    }

    /// A claim, finding or term in few words, for an answer with a budget.
    pub fn summary(&self, kind: Kind, entity: &Entity) -> Result<Value> {
        let fields = &entity.fields;
        let mut item = json!({id_argument(kind).unwrap_or("id"): entity.id});
        let copied: &[&str] = match kind {
            Kind::Claim => &["statement", "epistemic_kind", "state", "superseded_by", "closed_reason"],
            Kind::Finding => &["severity", "symptom", "root_cause", "duplicate_of"],
            _ => &["gloss", "subsystem_ids"],
        };
        merge(
            &mut item,
            copied.iter().filter_map(|field| Some((*field, fields.get(*field)?.clone()))).collect(),
        );
        if kind == Kind::Finding {
            item["resolution_state"] = json!(survey::finding_state(fields));
            item["provisional"] = json!(findings::is_provisional(self.base, fields)?);
        }
        if kind != Kind::Term {
            item["challenges"] = json!(survey::challenges(fields).len());
        }
        let mut places = Vec::new();
        for id in judged_evidence(kind, fields) {
            let place = self.judge(id)?.drift.location.as_ref().map(ToString::to_string);
            places.extend(place.filter(|place| !places.contains(place)));
        }
        item["at"] = json!(places);
        item["warnings"] = json!(self.warnings(kind, entity)?);
        Ok(item)
    }

    /// What is served beside the recorded fields. `state` is what `get_survey` filters by.
    fn derived(&self, kind: Kind, Entity { id, fields, .. }: &Entity) -> Result<Value> {
        let open_until = |field: &str, then: &str| json!({"state": if fields.text(field).is_some() { then } else { "open" }});
        Ok(match kind {
            Kind::Subsystem => {
                let status = survey::subsystem_status(fields);
                json!({"status": status, "state": status, "cannot_justify": status.cannot_justify()})
            }
            Kind::File => {
                let standing = tree::standing(self.base, &ledger_row(fields));
                json!({"standing": standing, "state": standing})
            }
            Kind::Concern => json!({"state": if fields.flag("retired") { "retired" } else { "active" }}),
            Kind::Disposition => json!({"state": fields.value("classification")}),
            Kind::Evidence => self.evidence(id)?,
            Kind::Claim => json!({"state": survey::claim_state(fields)}),
            Kind::Finding => json!({
                "state": survey::finding_state(fields),
                "resolution_state": survey::finding_state(fields),
                "provisional": findings::is_provisional(self.base, fields)?,
                "regression": survey::regressions(fields) > 0,
                "fix_sha": fields.value("fix")["sha"],
            }),
            Kind::Seam => {
                let assessable = seams::is_assessable(self.base, fields)?;
                json!({"assessable": assessable, "state": if assessable { "assessable" } else { "waiting" }})
            }
            Kind::Note => open_until("follow_up", "resolved"),
            Kind::Contradiction => open_until("resolution", "resolved"),
            Kind::Carried => open_until("outcome", fields.str("outcome")),
            Kind::Session => open_until("ended_at", "ended"),
            Kind::Record | Kind::Term | Kind::Narrative | Kind::Reconciliation => json!({}),
        })
    }

    fn evidence(&self, id: &str) -> Result<Value> {
        let judged = self.judge(id)?;
        let mut item = json!(judged.drift);
        item["state"] = json!(judged.drift.state);
        if let Some(Evidence { cited, .. }) = &judged.evidence {
            let as_cited = json!({
                "file_path": cited.file_path, "line_range": cited.line_range, "symbol": cited.symbol,
                "ref_sha": cited.ref_sha, "uncommitted": cited.uncommitted, "blob_id": cited.blob,
                "revision_resolves": self.resolves(cited)?, "text": cited.text,
            });
            merge(&mut item, as_cited);
        }
        Ok(item)
    }

    /// A subsystem's prose, by section.
    pub fn narratives(&self, subsystem_id: &str) -> Result<Value> {
        let mut sections = Vec::new();
        for section in NarrativeSection::ALL {
            let narrative =
                self.base.store().entity(Kind::Narrative, &scoped_id(subsystem_id, section.as_str()))?;
            sections.extend(narrative.map(|narrative| {
                let warnings = Vec::from_iter(Warning::contested(&narrative.sides));
                json!({"section": section, "body": narrative.fields.value("body"), "warnings": warnings})
            }));
        }
        Ok(json!(sections))
    }

    /// Every event that changed an entity, oldest first, with the values that it gave.
    pub fn history(&self, kind: Kind, id: &str) -> Result<Value> {
        let history = self.base.store().history(kind, id)?;
        let steps = history.steps().iter().map(|step| {
            let given = [&step.change.set, &step.change.stamp, &step.change.add]
                .into_iter()
                .flat_map(|part| part.iter());
            let is_served = |field: &str| !UNSERVED.contains(&field) && !field.starts_with("recorded_");
            let values: Value =
                given.filter(|(field, _)| is_served(field)).map(|(k, v)| (k, v.clone())).collect();
            json!({
                "event": step.event_id, "at": step.at, "by": step.by, "operation": step.operation,
                "note": step.note, "values": values,
            })
        });
        Ok(steps.collect())
    }
}

/// The name under which tools take the id of this kind, where that is not `id`.
fn id_argument(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Concern => Some("code"),
        Kind::Claim => Some("claim_id"),
        Kind::Finding => Some("finding_id"),
        Kind::Term => Some("term"),
        Kind::Carried => Some("carried_id"),
        Kind::Session => Some("session_id"),
        _ => None,
    }
}

fn ledger_row(fields: &Fields) -> LedgerRow {
    LedgerRow {
        subsystem_id: fields.str("subsystem_id").to_owned(),
        file_path: fields.str("file_path").to_owned(),
        classification: survey::classification(fields),
        examined_blob: fields.text("examined_blob").map(str::to_owned),
        examined_sha: fields.text("examined_sha").map(str::to_owned),
    }
}

/// Adds the keys of the object `more` to the object `item`.
pub fn merge(item: &mut Value, more: Value) {
    if let (Value::Object(item), Value::Object(more)) = (item, more) {
        item.extend(more);
    }
}
