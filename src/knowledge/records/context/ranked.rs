//! What an agent should know before it has asked anything, most important first.

use std::collections::HashSet;

use super::Size;
use crate::base::Snapshot;
use crate::knowledge::Knowledge;
use crate::knowledge::for_file::JudgedItem;
use crate::model::record::{NO_DECISION, RecordType};
use crate::model::vocabulary::{ResolutionState, Severity};
use crate::model::{Key, Kind, Result};
use crate::store::RecordFilter;
use crate::store::survey::Filter;

/// The parts of the start-up block, in order. An item is in the first that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    BlockingRules,
    Contests,
    /// Open findings that are critical or high.
    SevereFindings,
    /// Newest first.
    Decisions,
    /// Constraints, requirements and contracts, and then the rest, each newest first.
    OtherRecords,
}

/// The items of some bases, in the order of the block. None is read or judged until it is asked for.
#[derive(Default)]
pub struct StartUp<'k> {
    items: Vec<StartUpItem<'k>>,
    /// The superseded and rejected records.
    pub dead_records: usize,
    /// The current claims and the open findings that are not severe, which come with their files.
    pub other_survey_items: usize,
}

pub struct StartUpItem<'k> {
    pub topic: Topic,
    /// Its position in its topic and base.
    position: usize,
    knowledge: &'k Knowledge<'k>,
    key: Key,
}

impl<'k> StartUp<'k> {
    /// Within each topic the bases take turns.
    pub fn of(bases: &'k [Knowledge<'k>]) -> Result<Self> {
        let mut start_up = Self::default();
        bases.iter().try_for_each(|knowledge| start_up.add(knowledge))?;
        start_up.items.sort_by_key(|item| (item.topic, item.position));
        Ok(start_up)
    }

    pub fn items(&self) -> &[StartUpItem<'k>] {
        &self.items
    }

    fn add(&mut self, knowledge: &'k Knowledge<'k>) -> Result<()> {
        use RecordType::{Constraint, Contract, Decision, Requirement};
        let store = knowledge.base.store();
        let mut records = store.live_records()?;
        self.dead_records += store.record_totals(RecordFilter::default())?.records - records.len();
        records.retain(|record| record.id != NO_DECISION);
        let is_one_of =
            |type_name: &str, types: &[RecordType]| type_name.parse().is_ok_and(|own| types.contains(&own));
        let (mut blocking, mut decisions, mut rules, mut others) = (vec![], vec![], vec![], vec![]);
        for record in records {
            let list = match &record.type_name {
                _ if record.is_blocking => &mut blocking,
                name if is_one_of(name, &[Decision]) => &mut decisions,
                name if is_one_of(name, &[Constraint, Requirement, Contract]) => &mut rules,
                _ => &mut others,
            };
            list.push(Key::record(record.id));
        }
        rules.append(&mut others);

        let open = Filter { state: Some(ResolutionState::Open.as_str()), ..Filter::default() };
        let mut severe = Vec::new();
        for severity in [Severity::Critical, Severity::High] {
            let ids = store.survey_ids(Kind::Finding, Filter { severity: Some(severity), ..open })?;
            severe.extend(ids.into_iter().map(|id| Key::new(Kind::Finding, id)));
        }
        let claims = store.survey_ids(Kind::Claim, Filter { state: Some("current"), ..open })?;
        self.other_survey_items += store.survey_ids(Kind::Finding, open)?.len() - severe.len() + claims.len();

        let contests = store.contested()?;
        let contested: HashSet<Key> = contests.iter().cloned().collect();
        let contests = contests.into_iter().filter(|key| !blocking.contains(key)).collect();
        for (topic, keys) in [
            (Topic::BlockingRules, blocking),
            (Topic::Contests, contests),
            (Topic::SevereFindings, severe),
            (Topic::Decisions, decisions),
            (Topic::OtherRecords, rules),
        ] {
            let keys = keys.into_iter().filter(|key| topic <= Topic::Contests || !contested.contains(key));
            self.items.extend(keys.enumerate().map(|(position, key)| StartUpItem {
                topic,
                position,
                knowledge,
                key,
            }));
        }
        Ok(())
    }
}

impl Size {
    /// What the base knows. Its items bear its name, unless calls reach it without one.
    pub fn knowledge<'a>(&'a self, base: &'a Snapshot) -> Knowledge<'a> {
        let mut knowledge = Knowledge::new(base);
        knowledge.name = (!self.is_default).then_some(&self.path);
        knowledge
    }
}

impl StartUpItem<'_> {
    pub fn judge(&self) -> Result<JudgedItem> {
        self.knowledge.judged(self.knowledge.indexed_item(&self.key)?)
    }
}
