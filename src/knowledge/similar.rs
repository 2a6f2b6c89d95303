//! The live items that a new one may repeat or contradict.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::reader::Knowledge;
use crate::code;
use crate::model::cited::Cited;
use crate::model::entities::SurveyEntity;
use crate::model::record::{NO_DECISION, Record, RecordType};
use crate::model::{Item, Key, Kind, Result, is_human, time};
use crate::records::supersession::is_proposal;
use crate::search::opening;
use crate::search::similarity::{Wording, earlier_twins, likely_alike};
use crate::store::RecordFilter;

const COMPARED_KINDS: [Kind; 3] = [Kind::Record, Kind::Claim, Kind::Finding];

/// How many items a write names.
const MOST_NAMED: usize = 3;

/// How many of a new item's citations are compared.
const MOST_CITATIONS: usize = 4;

/// The likeness from which a write names an item. Two words of three pass.
const SIMILAR: f64 = 0.65;

/// The same, for an item that shares two rare words or more.
const SIMILAR_IN_RARE_WORDS: f64 = 0.5;

/// The likeness from which `doctor` lists a pair. It is higher, as that list is read again and again.
const TWIN: f64 = 0.8;

/// A live item that says nearly the same as another, or cites the same lines.
#[derive(Serialize, JsonSchema)]
pub struct Similar {
    #[schemars(with = "String")]
    pub kind: Kind,
    pub id: String,
    pub title: String,
    /// What the two share, and when to make the call.
    pub reason: String,
    /// The call that supersedes or merges. For items of two kinds, it raises a contradiction.
    pub tool: &'static str,
    /// Text in angle brackets is for the caller to fill in.
    pub arguments: Value,
}

/// Two live items of one kind that are worded nearly alike.
#[derive(Serialize, JsonSchema)]
pub struct Twins {
    /// The later of the two.
    pub id: String,
    pub title: String,
    pub twin: Similar,
}

impl Similar {
    /// `old`, as it is named to whoever wrote `new`.
    fn new(new: &Item, old: &Item, shared: &str) -> Self {
        let (id, old_id) = (new.id(), old.id());
        let (when, tool, arguments) = match (new.kind(), old.kind()) {
            _ if let (Item::Record(new), Item::Record(old)) = (new, old) => replacement(new, old),
            (Kind::Claim, Kind::Claim) => (
                format!("If {id} replaces it, close it."),
                "invalidate_claim",
                json!({"claim_id": old_id, "duplicate_of": id, "reason": format!("{id} replaces it.")}),
            ),
            (Kind::Finding, Kind::Finding) => (
                format!("If {id} is the same defect, merge them."),
                "update_finding_status",
                json!({"finding_id": id, "duplicate_of": old_id, "resolution_note": format!("The same as {old_id}.")}),
            ),
            (kind, old_kind) => (
                "If the two conflict, say so.".to_owned(),
                "add_contradiction",
                json!({"a": format!("{kind}:{id}"), "b": format!("{old_kind}:{old_id}"), "conflict_type": "<how>"}),
            ),
        };
        let reason = format!("It {shared}. {when}");
        Self { kind: old.kind(), id: old_id.to_owned(), title: opening(old.title()), reason, tool, arguments }
    }
}

/// When and how `new` replaces `old`. `kb_supersede` acts at once, so it would take a proposal past its approval.
fn replacement(new: &Record, old: &Record) -> (String, &'static str, Value) {
    let id = &new.id;
    if is_proposal(new) {
        let supersedes = [new.supersedes(), new.would_supersede(), vec![&old.id]].concat();
        let arguments = json!({"conceptId": id, "input": {"supersedes": supersedes}});
        return (format!("If {id} is to replace it once it is accepted, say so."), "kb_edit", arguments);
    }
    let is_by_person = |record: &Record| record.generated_by().is_some_and(is_human);
    let is_persons_decision = is_by_person(old) && old.type_name() == RecordType::Decision.as_str();
    let needs_approval = !is_by_person(new) && (old.is_blocking() || is_persons_decision);
    let condition = if needs_approval { " and the user agrees" } else { "" };
    let arguments = json!({"conceptId": old.id, "replacementId": id});
    (format!("If {id} replaces it{condition}, supersede it."), "kb_supersede", arguments)
}

/// Whether `new` already says that it would replace `old`.
fn is_proposed_for(new: &Item, old: &Item) -> bool {
    matches!((new, old), (Item::Record(new), Item::Record(old)) if new.would_supersede().contains(&&*old.id))
}

const SAME_WORDS: &str = "says nearly the same, or the opposite in the same words";

impl Knowledge<'_> {
    /// The few live items that are most like the one at `key`. Its cost does not grow with the base.
    pub fn similar_to(&self, key: &Key) -> Result<Vec<Similar>> {
        let (store, item) = (self.base.store(), self.indexed_item(key)?);
        let (wording, mut citations) = (wording_of(&item), self.cited_lines(&item)?);
        citations.truncate(MOST_CITATIONS);
        let alike = likely_alike(store, item.title(), item.description().unwrap_or_default())?;
        let mut others: BTreeMap<Key, usize> = alike.into_iter().collect();
        for cited in &citations {
            store.likely_citing(cited)?.into_iter().for_each(|other| _ = others.entry(other).or_default());
        }
        others.retain(|other, _| {
            other != key && COMPARED_KINDS.contains(&other.kind) && other.id != NO_DECISION
        });

        let mut found = Vec::new();
        for (other, rare_words) in others {
            let other = self.item(&other)?.filter(|other| other.is_live() && !is_proposed_for(&item, other));
            let Some(other) = other else { continue };
            let theirs = if citations.is_empty() { Vec::new() } else { self.cited_lines(&other)? };
            let lines =
                citations.iter().find(|ours| theirs.iter().any(|theirs| are_same_lines(ours, theirs)));
            let likeness = wording.likeness(&wording_of(&other));
            let least = if rare_words > 1 { SIMILAR_IN_RARE_WORDS } else { SIMILAR };
            let shared = match (likeness >= least, lines.map(Cited::location)) {
                (true, Some(lines)) => format!("{SAME_WORDS}, and also cites {lines}"),
                (true, None) => SAME_WORDS.to_owned(),
                (false, Some(lines)) => format!("cites the same lines, {lines}"),
                (false, None) => continue,
            };
            found.push((likeness, Similar::new(&item, &other, &shared)));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(found.into_iter().take(MOST_NAMED).map(|(_, similar)| similar).collect())
    }

    /// Each live record, claim and finding that repeats an earlier one of its kind.
    pub fn twins(&self) -> Result<Vec<Twins>> {
        let mut twins = Vec::new();
        for kind in COMPARED_KINDS {
            let (keys, wordings): (Vec<Key>, Vec<Wording>) = self.live_wordings(kind)?.into_iter().unzip();
            for (later, earlier) in earlier_twins(&wordings, TWIN) {
                let (new, old) = (self.indexed_item(&keys[later])?, self.indexed_item(&keys[earlier])?);
                if !is_proposed_for(&new, &old) {
                    let twin = Similar::new(&new, &old, SAME_WORDS);
                    twins.push(Twins { id: new.id().to_owned(), title: opening(new.title()), twin });
                }
            }
        }
        Ok(twins)
    }

    /// Oldest first. No record's body is read.
    fn live_wordings(&self, kind: Kind) -> Result<Vec<(Key, Wording)>> {
        let mut dated = Vec::new();
        if kind == Kind::Record {
            let records = self.base.store().summaries(RecordFilter::default())?.into_iter();
            for one in records.filter(|one| one.status.standing().is_live() && one.id != NO_DECISION) {
                let title = one.title.as_deref().unwrap_or(&one.id);
                let wording = Wording::new(title, one.description.as_deref().unwrap_or_default());
                dated.push((one.generated_at, Key::record(one.id), wording));
            }
        } else {
            for item in self.all(kind)?.into_iter().filter(Item::is_live) {
                let at = match &item {
                    Item::Survey(SurveyEntity::Claim(claim), _) => claim.recorded.at.clone(),
                    Item::Survey(SurveyEntity::Finding(finding), _) => finding.recorded.at.clone(),
                    _ => None,
                };
                dated.push((at, item.key(), wording_of(&item)));
            }
        }
        dated.sort_by_cached_key(|(at, ..)| at.as_deref().and_then(time::parse));
        Ok(dated.into_iter().map(|(_, key, wording)| (key, wording)).collect())
    }

    /// The code that an item rests on, as it was cited. A whole file is left out, as too many items share one.
    fn cited_lines(&self, item: &Item) -> Result<Vec<Cited>> {
        let mut all: Vec<Cited> = match item {
            Item::Record(record) => {
                code::baselines_of(record).into_iter().filter_map(|(_, cited)| cited).collect()
            }
            Item::Survey(entity, _) => {
                let evidence = self.base.store().cited_evidence(entity.judged_evidence())?;
                evidence.into_iter().map(|one| one.cited).collect()
            }
        };
        all.retain(|cited| cited.line_range.is_some());
        Ok(all)
    }
}

fn wording_of(item: &Item) -> Wording {
    Wording::new(item.title(), item.description().unwrap_or_default())
}

/// In one version of a file, line numbers tell: half of the longer range must be shared. Between versions,
/// the text or the definition must be the same.
fn are_same_lines(a: &Cited, b: &Cited) -> bool {
    let (Some(ours), Some(theirs)) = (a.line_range, b.line_range) else { return false };
    if a.file_path != b.file_path {
        return false;
    }
    if a.blob == b.blob {
        let shared = (ours.end.min(theirs.end) + 1).saturating_sub(ours.start.max(theirs.start));
        return 2 * shared >= ours.count().max(theirs.count());
    }
    a.marks
        .as_ref()
        .zip(b.marks.as_ref())
        .is_some_and(|(a, b)| a.scope == b.scope && (a.lines == b.lines || a.definition && b.definition))
}
