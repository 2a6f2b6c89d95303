//! Lists one kind of survey entity. Only the items that are asked for are judged against the code.

mod listed;
mod selection;

pub use listed::{HistoryStep, Listed};
pub use selection::Selection;
use selection::{Listable, WantedState};

use super::reader::Knowledge;
use crate::model::entities::Subsystem;
use crate::model::{Id, Item, Key, Kind, Result};
use crate::store::survey::Filter;
use crate::survey::{arguments, ledger};

/// How many items are judged together: about what one reply over MCP holds.
const BATCH: usize = 64;

/// The entities that a selection names, in the order in which they are served.
pub struct Listing<'a> {
    knowledge: &'a Knowledge<'a>,
    kind: Kind,
    pub ids: Vec<String>,
    is_single: bool,
    subsystem_id: Option<Id<Subsystem>>,
}

impl<'a> Listing<'a> {
    pub fn new(knowledge: &'a Knowledge<'a>, selection: &Selection) -> Result<Self> {
        let (Listable(kind), base) = (selection.kind, knowledge.base);
        let subsystem_id = arguments::optional_id(base, &selection.subsystem_id)?;
        let file_path =
            arguments::given(&selection.file_path).map(|path| ledger::pattern(base, path)).transpose()?;
        let state =
            arguments::given(&selection.state).map(|state| WantedState::parse(kind, state)).transpose()?;
        selection::refuse_inapplicable_filters(kind, selection)?;
        let filter = Filter {
            subsystem_id: subsystem_id.as_deref().filter(|_| kind != Kind::Concern),
            state: state.filter(|state| !state.is_derived).map(|state| state.word),
            severity: selection.severity,
            file_path: file_path.as_deref(),
        };
        let single_id = arguments::given(&selection.id);
        let ids = match single_id {
            Some(id) => {
                // The id of a ledger row or a verdict may be given without its subsystem.
                let owner = subsystem_id.as_ref().filter(|_| matches!(kind, Kind::File | Kind::Disposition));
                let owner = owner.filter(|owner| !id.starts_with(owner.file("").as_str()));
                let scoped = owner.map(|owner| owner.file(id));
                vec![arguments::existing_of_kind(base, kind, scoped.as_deref().unwrap_or(id))?.id]
            }
            None => base.store().survey_ids(kind, filter)?,
        };
        let mut listing = Self { knowledge, kind, ids, is_single: single_id.is_some(), subsystem_id };
        if let Some(wanted) = state.filter(|state| state.is_derived && !listing.is_single) {
            let mut ids = Vec::new();
            for item in listing.load(0) {
                let item = item?;
                ids.extend((knowledge.state(&item)?.as_str() == wanted.word).then(|| item.id().to_owned()));
            }
            listing.ids = ids;
        }
        Ok(listing)
    }

    /// The items from number `skipped` on, judged a batch at a time as they are asked for.
    pub fn items(&self, skipped: usize) -> impl Iterator<Item = Result<Listed>> {
        self.load(skipped).map(|item| self.serve(&item?))
    }

    fn load(&self, skipped: usize) -> impl Iterator<Item = Result<Item>> {
        let batch = |ids: &[String]| -> Result<Vec<Item>> {
            let load = |id: &String| self.knowledge.indexed_item(&Key::new(self.kind, id));
            let items = ids.iter().map(load).collect::<Result<Vec<_>>>()?;
            self.knowledge.prepare(&items).map(|()| items)
        };
        let batches = self.ids.get(skipped..).unwrap_or_default().chunks(BATCH).map(batch);
        batches.flat_map(|batch| match batch {
            Ok(items) => items.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    fn serve(&self, item: &Item) -> Result<Listed> {
        let mut listed = Listed::of(self.knowledge, item)?;
        if let (Kind::Concern, Some(owner)) = (self.kind, &self.subsystem_id) {
            let verdict = self.knowledge.item(&owner.verdict(&Id::new(item.id())).key())?;
            let verdict = verdict.map(|verdict| Listed::of(self.knowledge, &verdict)).transpose()?;
            listed.disposition = Some(verdict.map(Box::new));
        }
        if self.is_single { listed.with_details(self.knowledge, item) } else { Ok(listed) }
    }
}
