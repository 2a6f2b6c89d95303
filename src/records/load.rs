//! The first rung: the whole base, or a refusal. A part would read as the whole, so nothing is cut.

use serde_json::{Value, json};

use super::lookup;
use super::standing::Standings;
use crate::base::Base;
use crate::model::Result;
use crate::model::record::{ANCHORS, Record, Status, Summary};
use crate::model::served::{Stub, Whole};
use crate::store::RecordFilter;

/// The default ceiling of `load` and `pack`, in tokens.
pub const DEFAULT_BUDGET: usize = 25_000;

/// What a load would hold, measured without reading a body.
pub struct Plan<'a> {
    base: &'a Base,
    filter: RecordFilter<'a>,
    standings: Standings<'a>,
    pub record_count: usize,
    pub tokens: usize,
    pub stubs: Vec<Stub>,
}

pub fn stub(summary: Summary, standings: &Standings) -> Result<Stub> {
    let superseded_by = standings.heads(&summary.id)?;
    Ok(Stub { concept_id: summary.id, title: summary.title, superseded_by, at: summary.generated_at })
}

/// Reads and assesses records, in the order given.
pub fn read_whole<'a>(
    base: &Base,
    standings: &Standings,
    ids: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<Whole>> {
    let records: Vec<Record> =
        ids.into_iter().map(|id| lookup::record(base.store(), id)).collect::<Result<_>>()?;
    standings.prepare(&records);
    records.into_iter().map(|record| Ok(Whole { assessment: standings.assess(&record)?, record })).collect()
}

impl<'a> Plan<'a> {
    pub fn new(base: &'a Base, filter: RecordFilter<'a>) -> Result<Self> {
        let (standings, totals) = (Standings::new(base), base.store().record_totals(filter)?);
        let superseded =
            base.store().summaries(RecordFilter { status: Some(Status::Superseded), ..filter })?;
        let stubs: Vec<Stub> =
            superseded.into_iter().map(|summary| stub(summary, &standings)).collect::<Result<_>>()?;
        let tokens = totals.whole_tokens + stubs.iter().map(Stub::tokens).sum::<usize>();
        Ok(Self { base, filter, standings, record_count: totals.records, tokens, stubs })
    }

    /// The records that are not superseded, by id.
    pub fn read(&self) -> Result<Vec<Whole>> {
        let summaries = self.base.store().summaries(self.filter)?;
        let whole = summaries.iter().filter(|summary| summary.status != Status::Superseded);
        read_whole(self.base, &self.standings, whole.map(|summary| &summary.id))
    }
}

/// The answer to a load, and the size of what was asked for.
pub struct Loaded {
    pub reply: Value,
    pub is_whole: bool,
    pub tokens: usize,
    record_count: usize,
    budget: Option<usize>,
}

impl Loaded {
    /// The refusal for a load of `size` bytes, where the caller's host passes on only `room`.
    pub fn too_large_for_host(&self, size: usize, room: usize) -> Value {
        self.refusal(
            &format!("{size} bytes, and this host passes on only {room} in one reply"),
            "To load fewer, name a `type`.",
        )
    }

    fn refusal(&self, excess: &str, remedy: &str) -> Value {
        let message = format!(
            "Nothing was loaded: {} records come to about {excess}. Call kb_catalog for one line on each, then \
             kb_pack on the one that matters, or kb_query to look one up by its wording. {remedy}",
            self.record_count
        );
        json!({
            "loaded": false, "recordCount": self.record_count, "approxTokens": self.tokens,
            "budgetTokens": self.budget, "message": message,
        })
    }
}

/// `None` lifts the ceiling.
pub fn load(base: &Base, type_name: Option<&str>, budget: Option<usize>) -> Result<Loaded> {
    let plan = Plan::new(base, lookup::of_type(base.store(), type_name)?)?;
    let (tokens, record_count) = (plan.tokens, plan.record_count);
    let unloaded = Loaded { reply: Value::Null, is_whole: false, tokens, record_count, budget };
    if let Some(budget) = budget.filter(|budget| tokens > *budget) {
        let reply = unloaded.refusal(
            &format!("{tokens} tokens, and the budget is {budget}"),
            "To load anyway, name a `type`, raise `budgetTokens` (--budget) or pass `all`.",
        );
        return Ok(Loaded { reply, ..unloaded });
    }
    let served = |Whole { record, assessment }| {
        json!({
            "conceptId": record.id, "title": record.title(), "standing": assessment.standing,
            "supersededBy": assessment.superseded_by, "warnings": assessment.warnings,
            "anchors": record.fields.list(ANCHORS), "body": record.body(),
        })
    };
    let mut result = json!({
        "loaded": true, "recordCount": plan.record_count, "tokensLoaded": plan.tokens, "budgetTokens": budget,
    });
    result["records"] = plan.read()?.into_iter().map(served).collect();
    result["superseded"] = json!(plan.stubs);
    Ok(Loaded { reply: result, is_whole: true, ..unloaded })
}
