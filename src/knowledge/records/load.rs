//! The whole base, or a refusal. A part would read as the whole, so nothing is cut.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::base::Snapshot;
use crate::knowledge::Knowledge;
use crate::model::Result;
use crate::model::anchor::AnchorEntries;
use crate::model::check::Check;
use crate::model::record::{Record, Status, Summary};
use crate::model::served::{Assessment, Stub, Whole};
use crate::records::lookup;
use crate::store::RecordFilter;

/// The default ceiling of `load` and `pack`, in tokens.
pub const DEFAULT_BUDGET: usize = 25_000;

/// What a load would hold, measured without reading a body.
pub struct Plan<'a> {
    base: &'a Snapshot,
    filter: RecordFilter<'a>,
    knowledge: Knowledge<'a>,
    pub record_count: usize,
    pub tokens: usize,
    pub stubs: Vec<Stub>,
}

pub fn stub(summary: Summary, knowledge: &Knowledge) -> Result<Stub> {
    let superseded_by = knowledge.heads(&summary.id)?;
    let nothing_stands = knowledge.nothing_stands(&summary.id)?;
    Ok(Stub {
        concept_id: summary.id,
        title: summary.title,
        superseded_by,
        nothing_stands,
        at: summary.generated_at,
    })
}

/// Reads and assesses records, in the order given.
pub fn read_whole<'a>(
    base: &Snapshot,
    knowledge: &Knowledge,
    ids: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<Whole>> {
    let records: Vec<Record> =
        ids.into_iter().map(|id| lookup::record(base.store(), id)).collect::<Result<_>>()?;
    knowledge.prepare_records(&records);
    records.into_iter().map(|record| Ok(Whole { assessment: knowledge.assess(&record)?, record })).collect()
}

impl<'a> Plan<'a> {
    pub fn new(base: &'a Snapshot, filter: RecordFilter<'a>) -> Result<Self> {
        let (knowledge, totals) = (Knowledge::new(base), base.store().record_totals(filter)?);
        let superseded =
            base.store().summaries(RecordFilter { statuses: &[Status::Superseded], ..filter })?;
        let stubs: Vec<Stub> =
            superseded.into_iter().map(|summary| stub(summary, &knowledge)).collect::<Result<_>>()?;
        let tokens = totals.whole_tokens + stubs.iter().map(Stub::tokens).sum::<usize>();
        Ok(Self { base, filter, knowledge, record_count: totals.records, tokens, stubs })
    }

    /// The records that are not superseded, by id.
    pub fn read(&self) -> Result<Vec<Whole>> {
        let summaries = self.base.store().summaries(self.filter)?;
        let whole = summaries.iter().filter(|summary| summary.status != Status::Superseded);
        read_whole(self.base, &self.knowledge, whole.map(|summary| &summary.id))
    }
}

/// The whole base, or why it is not given.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Loaded {
    Whole(WholeBase),
    Refused(LoadRefusal),
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WholeBase {
    loaded: bool,
    pub record_count: usize,
    pub tokens_loaded: usize,
    budget_tokens: Option<usize>,
    pub records: Vec<LoadedRecord>,
    pub superseded: Vec<Stub>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoadedRecord {
    pub concept_id: String,
    pub title: Option<String>,
    #[serde(flatten)]
    pub assessment: Assessment,
    /// As the record's file has them.
    anchors: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checks: Vec<Check>,
    pub body: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoadRefusal {
    loaded: bool,
    record_count: usize,
    pub approx_tokens: usize,
    budget_tokens: Option<usize>,
    pub message: String,
}

impl Loaded {
    /// The refusal of this load, which has `size` bytes, where the caller's host passes on only `room`.
    pub fn too_large_for_host(&self, size: usize, room: usize) -> Self {
        let (records, tokens, budget) = match self {
            Self::Whole(whole) => (whole.record_count, whole.tokens_loaded, whole.budget_tokens),
            Self::Refused(refusal) => (refusal.record_count, refusal.approx_tokens, refusal.budget_tokens),
        };
        let excess = format!("{size} bytes, and this host passes on only {room} in one reply");
        refusal(records, tokens, budget, &excess, "To load fewer, name a `type`.")
    }
}

fn refusal(
    record_count: usize,
    approx_tokens: usize,
    budget_tokens: Option<usize>,
    excess: &str,
    remedy: &str,
) -> Loaded {
    let message = format!(
        "Nothing was loaded: {record_count} records come to about {excess}. Call kb_catalog for one line on each, \
         then kb_pack on the one that matters, or kb_query to look one up by its wording. {remedy}"
    );
    Loaded::Refused(LoadRefusal { loaded: false, record_count, approx_tokens, budget_tokens, message })
}

/// `None` lifts the ceiling.
pub fn load(base: &Snapshot, type_name: Option<&str>, budget: Option<usize>) -> Result<Loaded> {
    let plan = Plan::new(base, lookup::of_type(base.store(), type_name)?)?;
    let (tokens, record_count) = (plan.tokens, plan.record_count);
    if let Some(most) = budget.filter(|budget| tokens > *budget) {
        let excess = format!("{tokens} tokens, and the budget is {most}");
        let remedy = "To load anyway, name a `type`, raise `budgetTokens` (--budget) or pass `all`.";
        return Ok(refusal(record_count, tokens, budget, &excess, remedy));
    }
    let loaded = |Whole { record, assessment }| LoadedRecord {
        title: record.title().map(str::to_owned),
        assessment,
        anchors: AnchorEntries::read(&record.fields).0,
        checks: record.checks().readable().cloned().collect(),
        body: record.body().to_owned(),
        concept_id: record.id,
    };
    Ok(Loaded::Whole(WholeBase {
        loaded: true,
        record_count,
        tokens_loaded: tokens,
        budget_tokens: budget,
        records: plan.read()?.into_iter().map(loaded).collect(),
        superseded: plan.stubs,
    }))
}
