//! The graph of records, walked breadth-first.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lookup;
use crate::model::Result;
use crate::model::record::Summary;
use crate::store::{RefKind, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Edge {
    Supersession,
    Anchor,
    Source,
    BodyLink,
}

impl Edge {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Supersession => "supersession",
            Self::Anchor => "anchor",
            Self::Source => "source",
            Self::BodyLink => "body-link",
        }
    }
}

/// A record that a walk came to.
#[derive(Debug)]
pub struct Reached {
    pub summary: Summary,
    pub depth: usize,
    /// The kinds of edge by which it was met; none for the root.
    pub via: Vec<Edge>,
}

/// Every record within `max_depth` steps of `root`, nearest first.
pub fn walk(store: &Store, root: &str, edges: &[Edge], max_depth: usize) -> Result<Vec<Reached>> {
    let Some(summary) = store.summary(root)? else { return Err(lookup::not_found(store, root)?) };
    let mut reached = vec![Reached { summary, depth: 0, via: Vec::new() }];
    let mut places = HashMap::from([(root.to_owned(), 0)]);
    let mut neighbours = Neighbours { store, hubs: HashMap::new() };
    let mut next = 0;
    while let Some(from) = reached.get(next).filter(|from| from.depth < max_depth) {
        let (id, depth) = (from.summary.id.clone(), from.depth + 1);
        for &edge in edges {
            for other in neighbours.of(&id, edge)? {
                match places.get(&other) {
                    Some(&place) if place == 0 || place == next || reached[place].via.contains(&edge) => {}
                    Some(&place) => reached[place].via.push(edge),
                    None => {
                        let Some(summary) = store.summary(&other)? else { continue };
                        places.insert(other, reached.len());
                        reached.push(Reached { summary, depth, via: vec![edge] });
                    }
                }
            }
        }
        next += 1;
    }
    Ok(reached)
}

/// The records at one file or source that nobody has met there yet, by symbol.
type Hub = HashMap<Option<String>, Vec<String>>;

struct Neighbours<'a> {
    store: &'a Store,
    hubs: HashMap<(RefKind, String), Hub>,
}

impl Neighbours<'_> {
    fn of(&mut self, id: &str, edge: Edge) -> Result<Vec<String>> {
        match edge {
            Edge::Supersession => {
                let later = self.store.successors(id)?.into_iter().map(|(id, _)| id);
                Ok(later.chain(self.store.predecessors(id)?).collect())
            }
            Edge::Anchor => self.sharing(id, RefKind::Anchor),
            Edge::Source => self.sharing(id, RefKind::Source),
            Edge::BodyLink => {
                Ok(self.store.refs_from(id, RefKind::Link)?.into_iter().map(|link| link.target).collect())
            }
        }
    }

    /// Thousands of records may share one file. Each is handed out once, not once to each of the others.
    fn sharing(&mut self, id: &str, kind: RefKind) -> Result<Vec<String>> {
        let mut met = Vec::new();
        for own in self.store.refs_from(id, kind)? {
            let hub = match self.hubs.entry((kind, own.target.clone())) {
                Entry::Occupied(hub) => hub.into_mut(),
                Entry::Vacant(place) => {
                    let hub = place.insert(Hub::new());
                    for other in self.store.refs_to(&own.target, kind)? {
                        hub.entry(other.symbol).or_default().push(other.from);
                    }
                    hub
                }
            };
            let symbols = match own.symbol {
                None => std::mem::take(hub),
                symbol => [symbol, None].iter().filter_map(|symbol| hub.remove_entry(symbol)).collect(),
            };
            for (symbol, ids) in symbols {
                // A record does not meet itself, and waits for the next one to come.
                let (own, others): (Vec<_>, Vec<_>) = ids.into_iter().partition(|other| other == id);
                hub.extend((!own.is_empty()).then_some((symbol, own)));
                met.extend(others);
            }
        }
        met.sort();
        Ok(met)
    }
}
