//! Where supersession leads. The walk follows both pointers, so one that is missing hides nothing.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crate::model::Result;
use crate::model::record::Status;
use crate::store::Store;

/// What lies at the ends of all the chains that start at a record.
#[derive(Debug, Default, PartialEq)]
pub struct Ends {
    /// The records that nothing replaces.
    pub heads: BTreeSet<String>,
    /// Replacements that are named and do not exist.
    pub missing: BTreeSet<String>,
    /// The records on any loop that the walk meets.
    pub cycle: BTreeSet<String>,
}

/// Walks chains by indexed look-ups, and visits each record once however many walks pass it.
pub struct Chains<'a> {
    store: &'a Store,
    known: RefCell<HashMap<String, Rc<Ends>>>,
}

impl<'a> Chains<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, known: RefCell::default() }
    }

    pub fn ends(&self, id: &str) -> Result<Rc<Ends>> {
        let ends = walk(id, &mut self.known.borrow_mut(), |id| self.store.successors(id))?;
        // A record that nothing replaces is the head of other chains, and has none of its own.
        Ok(if ends.heads.contains(id) {
            Rc::new(Ends { missing: ends.missing.clone(), ..Ends::default() })
        } else {
            ends
        })
    }

    /// The rejected records in which the chains of `id` end, if no live record is on the way to them.
    pub fn dead_ends(&self, id: &str) -> Result<Vec<String>> {
        let mut rejected = Vec::new();
        for head in &self.ends(id)?.heads {
            match self.store.summary(head)?.map(|head| head.status) {
                Some(Status::Rejected) => rejected.push(head.clone()),
                Some(Status::Superseded) | None => {}
                Some(_) => return Ok(Vec::new()),
            }
        }
        Ok(if rejected.is_empty() || has_live_replacement(self.store, id)? { Vec::new() } else { rejected })
    }
}

/// Whether `to` is `from`, or replaces it by any number of steps.
pub fn leads_to(store: &Store, from: &str, to: &str) -> Result<bool> {
    if from == to || store.predecessors(to)?.is_empty() {
        return Ok(from == to);
    }
    let (mut waiting, mut seen) = (vec![from.to_owned()], HashSet::new());
    while let Some(id) = waiting.pop() {
        if id == to {
            return Ok(true);
        }
        let next = store.successors(&id)?.into_iter().map(|(next, _)| next);
        waiting.extend(next.filter(|next| seen.insert(next.clone())));
    }
    Ok(false)
}

/// Whether a live record replaces `id`, by any number of steps.
pub fn has_live_replacement(store: &Store, id: &str) -> Result<bool> {
    let next = store.successors(id)?.into_iter().map(|(next, _)| next).collect();
    any_from(store, next, id, |_, status| Ok(status.standing().is_live()))
}

/// Whether one of `waiting`, or a record that replaces one, passes `test`. The walk never enters `avoided`.
pub fn any_from(
    store: &Store,
    mut waiting: Vec<String>,
    avoided: &str,
    test: impl Fn(&str, Status) -> Result<bool>,
) -> Result<bool> {
    let mut seen = HashSet::from([avoided.to_owned()]);
    while let Some(id) = waiting.pop() {
        let Some(summary) = store.summary(&id)?.filter(|_| seen.insert(id.clone())) else { continue };
        if test(&id, summary.status)? {
            return Ok(true);
        }
        waiting.extend(store.successors(&id)?.into_iter().map(|(next, _)| next));
    }
    Ok(false)
}

/// A record that the walk has entered and whose ends are not known yet.
struct Visit {
    id: String,
    successors: Vec<(String, bool)>,
}

/// Gabow's search for strongly connected components, on explicit stacks. The records of one component
/// lie on a loop and share their ends; a diamond is no loop.
fn walk(
    start: &str,
    known: &mut HashMap<String, Rc<Ends>>,
    successors: impl Fn(&str) -> Result<Vec<(String, bool)>>,
) -> Result<Rc<Ends>> {
    let (mut open, mut place) = (Vec::<Visit>::new(), HashMap::<String, usize>::new());
    // Places in `open`: where each component may start, and the path with the successors tried.
    let (mut starts, mut path) = (Vec::<usize>::new(), Vec::<(usize, usize)>::new());
    let mut next = Some(start.to_owned());
    loop {
        if let Some(id) = next.take().filter(|id| !known.contains_key(id)) {
            if let Some(&earlier) = place.get(&id) {
                starts.truncate(starts.partition_point(|&start| start <= earlier));
            } else {
                starts.push(open.len());
                path.push((open.len(), 0));
                place.insert(id.clone(), open.len());
                open.push(Visit { successors: successors(&id)?, id });
            }
        }
        let Some((at, tried)) = path.pop() else { return Ok(known.get(start).cloned().unwrap_or_default()) };
        if let Some((id, exists)) = open[at].successors.get(tried) {
            next = exists.then(|| id.clone());
            path.push((at, tried + 1));
        } else if starts.pop_if(|start| *start == at).is_some() {
            let component = open.split_off(at);
            let ends = ends_of(&component, known);
            known.extend(component.into_iter().map(|visit| (visit.id, ends.clone())));
        }
    }
}

/// Every successor outside the component is known by now.
fn ends_of(component: &[Visit], known: &HashMap<String, Rc<Ends>>) -> Rc<Ends> {
    if let [Visit { successors, .. }] = component
        && let [(only, true)] = successors.as_slice()
        && let Some(ends) = known.get(only)
    {
        return ends.clone();
    }
    let mut ends = Ends::default();
    for Visit { id, successors } in component {
        if !successors.iter().any(|(_, exists)| *exists) {
            ends.heads.insert(id.clone());
        }
        for (successor, exists) in successors {
            match known.get(successor) {
                _ if !exists => _ = ends.missing.insert(successor.clone()),
                None => _ = ends.cycle.insert(id.clone()),
                Some(further) => {
                    ends.heads.extend(further.heads.iter().cloned());
                    ends.missing.extend(further.missing.iter().cloned());
                    ends.cycle.extend(further.cycle.iter().cloned());
                }
            }
        }
    }
    Rc::new(ends)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// The heads, missing records and cycle from `a`. Each pair of letters is a step; `?` does not exist.
    fn ends(steps: &str) -> [String; 3] {
        let successors = |id: &str| {
            let next = steps.split(' ').filter_map(|step| step.strip_prefix(id));
            Ok(next.map(|next| (next.to_owned(), next != "?")).collect())
        };
        let ends = walk("a", &mut HashMap::new(), successors).unwrap();
        [&ends.heads, &ends.missing, &ends.cycle].map(|ids| ids.iter().cloned().collect())
    }

    #[test]
    fn chains_of_every_shape() {
        assert_eq!(ends("ab bc"), ["c", "", ""]);
        assert_eq!(ends("ab ac"), ["bc", "", ""]);
        assert_eq!(ends("ab ac bd cd"), ["d", "", ""]);
        assert_eq!(ends("ab b?"), ["b", "?", ""]);
        assert_eq!(ends("aa"), ["", "", "a"]);
        assert_eq!(ends("ab bc cb"), ["", "", "bc"]);
        assert_eq!(ends("ab bc ca bd de ef fe cg"), ["g", "", "abcef"]);
    }

    #[test]
    fn walks_from_every_link_of_a_long_chain_visit_each_once() {
        let (mut known, visits) = (HashMap::new(), Cell::new(0));
        let successors = |id: &str| {
            visits.set(visits.get() + 1);
            let next = id.parse::<usize>().unwrap() + 1;
            Ok(Vec::from_iter((next < 50_000).then(|| (next.to_string(), true))))
        };
        for id in 0..50_000 {
            assert!(walk(&id.to_string(), &mut known, successors).unwrap().heads.contains("49999"));
        }
        assert_eq!(visits.get(), 50_000);
    }
}
