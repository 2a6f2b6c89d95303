//! What an agent is told of the pinned bases before it has asked anything.

pub mod ranked;

use super::load::Plan;
use crate::base::{DEFAULT_FOLDER, Snapshot};
use crate::format::index_page;
use crate::format::pin_manifest::{Budgets, Mode};
use crate::knowledge::Knowledge;
use crate::model::record::{Record, estimate_tokens};
use crate::model::served::{Stub, Whole};
use crate::model::{Result, Warning};
use crate::store::RecordFilter;

const DEFAULT_BUDGET: usize = 4_000;

/// Claude Code cuts what a hook prints at 10,000 characters, and Codex at 10,000 bytes. These leave room
/// for the JSON around the block.
const HOOK_BUDGET: usize = 2_300;
const HOOK_BYTES: usize = 9_800;

/// No index line is shorter, so a count alone can show that an index will not fit.
const LEAST_LINE_TOKENS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub budget: usize,
    full_under: usize,
    is_for_hook: bool,
    /// The block holds the most important items that fit, and so needs no index of them all.
    pub is_ranked: bool,
}

impl Limits {
    /// `chosen` has the numbers of the flags and the manifests. For a hook, any budget is kept within
    /// what a host will take.
    pub fn new(chosen: Budgets, profile: Option<&str>, is_for_hook: bool, is_ranked: bool) -> Self {
        let (budget, full_under) = match profile {
            Some("session-start") => (DEFAULT_BUDGET, 1_500),
            Some("compact" | "turn") => (2_500, 0),
            _ => (DEFAULT_BUDGET, 0),
        };
        let budget = chosen.budget.unwrap_or(budget);
        let budget = if is_for_hook { budget.min(HOOK_BUDGET) } else { budget };
        Self { budget, full_under: chosen.full_under.unwrap_or(full_under), is_for_hook, is_ranked }
    }

    /// Tokens count characters, and text in most scripts has two or three bytes for each.
    pub fn allow(self, block: &str) -> bool {
        let fits_hook = || serde_json::to_string(block).is_ok_and(|json| json.len() <= HOOK_BYTES);
        estimate_tokens(block) <= self.budget && (!self.is_for_hook || fits_hook())
    }
}

/// A base and how large it is.
pub struct Size {
    pub path: String,
    /// Whether calls reach it without naming it.
    pub is_default: bool,
    pub records: usize,
    pub tokens: usize,
}

pub enum Content {
    Whole(Vec<Whole>, Vec<Stub>),
    /// The lines of its index, each with the first warning that the code gives, and that of a dependency.
    Index(Vec<(String, Vec<Warning>)>),
}

/// One base, in each form that could fit the block. A form that cannot is never read.
pub struct Excerpt {
    pub size: Size,
    pub whole: Option<Content>,
    pub index: Option<Content>,
}

impl Excerpt {
    pub fn read(base: &Snapshot, path: &str, mode: Option<Mode>, limits: Limits) -> Result<Self> {
        let totals = base.store().record_totals(RecordFilter::default())?;
        let (path, is_default) = (path.to_owned(), path == DEFAULT_FOLDER);
        let size = Size { path, is_default, records: totals.records, tokens: totals.whole_tokens };
        let mut excerpt = Self { size, whole: None, index: None };
        if totals.records * LEAST_LINE_TOKENS > limits.budget {
            return Ok(excerpt);
        }
        if !limits.is_ranked {
            excerpt.index = index(base, limits)?;
        }
        let room = match mode {
            Some(Mode::Full) => limits.budget,
            Some(Mode::Index) => 0,
            None => limits.full_under.min(limits.budget),
        };
        let plan = Plan::new(base, RecordFilter::default())?;
        if plan.tokens <= room {
            excerpt.whole = Some(Content::Whole(plan.read()?, plan.stubs));
        }
        Ok(excerpt)
    }
}

/// The base's index with the warnings that the code gives. No code is read for one that is over the budget without them.
fn index(base: &Snapshot, limits: Limits) -> Result<Option<Content>> {
    let (mut records, mut lines) = (Vec::new(), Vec::new());
    base.store().each_record(|record| {
        lines.push(index_page::line(&(&record).into()));
        records.push(record);
        Ok(())
    })?;
    if estimate_tokens(&lines.concat()) > limits.budget {
        return Ok(None);
    }
    let knowledge = Knowledge::new(base);
    knowledge.prepare_records(&records);
    let marked = |(line, record): (String, &Record)| {
        let mut warnings = Vec::from_iter(knowledge.code_warnings(record).into_iter().next());
        if record.standing().is_live() {
            warnings.extend(knowledge.dependency_warning(&record.id, &base.store().relations(&record.id)?)?);
        }
        Ok((line, warnings))
    };
    lines
        .into_iter()
        .zip(&records)
        .map(marked)
        .collect::<Result<_>>()
        .map(|lines| Some(Content::Index(lines)))
}
