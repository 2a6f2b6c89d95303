//! The events of one entity, in their one order, and which of them had seen which.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::rc::Rc;

use super::{Change, Event, Operation};

/// One event's part in the life of one entity.
#[derive(Clone, Debug)]
pub struct Step {
    pub event_id: String,
    pub at: String,
    pub by: String,
    pub on_behalf_of: Option<String>,
    pub operation: Operation,
    pub note: Option<String>,
    pub parents: Vec<String>,
    pub change: Change,
}

impl Step {
    pub fn new(event: &Event, change: Change) -> Self {
        Self {
            event_id: event.id.clone(),
            at: event.at.clone(),
            by: event.by.clone(),
            on_behalf_of: event.on_behalf_of.clone(),
            operation: event.operation.clone(),
            note: event.data.note.clone(),
            parents: event.parents.clone(),
            change,
        }
    }
}

/// Where a step stands. Steps are split into chains, so a long straight history costs nothing extra.
#[derive(Clone)]
struct Clock {
    chain: usize,
    /// For every other chain, the last step of it that this one had seen.
    seen: Rc<BTreeMap<usize, usize>>,
}

/// Steps in the order "parents first, then `at` and `id`", whatever order they arrived in.
pub struct History {
    steps: Vec<Step>,
    parents: Vec<Vec<usize>>,
    clocks: Vec<Clock>,
}

impl History {
    pub fn new(mut steps: Vec<Step>) -> Self {
        steps.sort_by(|a, b| (&a.at, &a.event_id).cmp(&(&b.at, &b.event_id)));
        let parents = known_parents(&steps);
        let order = parents_first(&parents);
        let mut place = vec![0; steps.len()];
        for (position, &step) in order.iter().enumerate() {
            place[step] = position;
        }
        // Dropping an edge that points forward breaks a cycle, which only a forged log can hold.
        let earlier = |step: usize| {
            parents[step].iter().map(|&parent| place[parent]).filter(|&p| p < place[step]).collect()
        };
        let parents: Vec<Vec<usize>> = order.iter().map(|&step| earlier(step)).collect();
        let mut placed: Vec<(usize, Step)> = place.into_iter().zip(steps).collect();
        placed.sort_by_key(|(position, _)| *position);
        let steps = placed.into_iter().map(|(_, step)| step).collect();
        Self { steps, clocks: clocks(&parents), parents }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the writer of step `later` had seen step `earlier`.
    pub fn had_seen(&self, later: usize, earlier: usize) -> bool {
        let (clock, chain) = (&self.clocks[later], self.clocks[earlier].chain);
        earlier < later
            && (clock.chain == chain || clock.seen.get(&chain).is_some_and(|&last| last >= earlier))
    }

    /// The writer of `step` had seen no step from this one on.
    pub fn horizon(&self, step: usize) -> usize {
        self.parents[step].iter().max().map_or(0, |last| last + 1)
    }

    /// Whether no two steps are concurrent.
    pub fn is_straight(&self) -> bool {
        (1..self.steps.len()).all(|step| self.had_seen(step, step - 1))
    }

    /// The included steps that no included step follows.
    pub fn heads(&self, included: &[bool]) -> Vec<usize> {
        let mut is_head = included.to_vec();
        for step in (0..self.steps.len()).filter(|&step| included[step]) {
            for &parent in &self.parents[step] {
                is_head[parent] = false;
            }
        }
        (0..is_head.len()).filter(|&step| is_head[step]).collect()
    }
}

/// The parents that are here. A change whose parents are all missing, as after a cherry-pick, must
/// still have come after the entity was made, so it follows the first creations.
fn known_parents(steps: &[Step]) -> Vec<Vec<usize>> {
    let index: HashMap<&str, usize> =
        steps.iter().enumerate().map(|(index, step)| (step.event_id.as_str(), index)).collect();
    let mut parents: Vec<Vec<usize>> = steps
        .iter()
        .map(|step| step.parents.iter().filter_map(|id| index.get(id.as_str()).copied()).collect())
        .collect();
    let (roots, orphans): (Vec<usize>, Vec<usize>) = (0..steps.len())
        .filter(|&step| parents[step].is_empty())
        .partition(|&step| steps[step].change.create);
    for orphan in orphans {
        parents[orphan] = roots.clone();
    }
    parents
}

fn parents_first(parents: &[Vec<usize>]) -> Vec<usize> {
    let mut waiting: Vec<usize> = parents.iter().map(Vec::len).collect();
    let mut children = vec![Vec::new(); parents.len()];
    for (step, parents) in parents.iter().enumerate() {
        parents.iter().for_each(|&parent| children[parent].push(step));
    }
    let mut ready: BinaryHeap<_> =
        (0..parents.len()).filter(|&step| waiting[step] == 0).map(Reverse).collect();
    let mut order = Vec::with_capacity(parents.len());
    while let Some(Reverse(step)) = ready.pop() {
        order.push(step);
        for &child in &children[step] {
            waiting[child] -= 1;
            if waiting[child] == 0 {
                ready.push(Reverse(child));
            }
        }
    }
    order.extend((0..parents.len()).filter(|&step| waiting[step] > 0));
    order
}

fn clocks(parents: &[Vec<usize>]) -> Vec<Clock> {
    let mut clocks: Vec<Clock> = Vec::with_capacity(parents.len());
    let mut tips: Vec<usize> = Vec::new();
    for (step, parents) in parents.iter().enumerate() {
        let extended = parents.iter().copied().find(|&parent| tips[clocks[parent].chain] == parent);
        let mut seen = extended.map(|parent| clocks[parent].seen.clone()).unwrap_or_default();
        for &parent in parents.iter().filter(|&&parent| Some(parent) != extended) {
            let seen = Rc::make_mut(&mut seen);
            let theirs = clocks[parent].seen.iter().map(|(&chain, &last)| (chain, last));
            for (chain, last) in theirs.chain([(clocks[parent].chain, parent)]) {
                seen.entry(chain).and_modify(|known| *known = last.max(*known)).or_insert(last);
            }
        }
        // A branch takes up the chain of one that was merged, or every clock would grow with each merge.
        let merged = || seen.iter().find(|(chain, last)| tips[**chain] == **last).map(|(chain, _)| *chain);
        let chain = extended.map(|parent| clocks[parent].chain).or_else(merged).unwrap_or(tips.len());
        tips.resize(tips.len().max(chain + 1), 0);
        tips[chain] = step;
        clocks.push(Clock { chain, seen });
    }
    clocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_do_not_grow_with_the_number_of_merges() {
        let mut parents = vec![vec![]];
        for _ in 0..500 {
            let fork = parents.len() - 1;
            parents.extend([vec![fork], vec![fork], vec![fork + 1, fork + 2]]);
        }
        assert_eq!(clocks(&parents).iter().map(|clock| clock.seen.len()).max(), Some(2));
    }

    #[test]
    fn a_step_has_seen_exactly_its_ancestors() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..200 {
            let mut earlier = |step: usize| -> Vec<usize> {
                let count = if step == 0 { 0 } else { random.usize(..4) };
                (0..count).map(|_| random.usize(step.saturating_sub(6)..step)).collect()
            };
            let parents: Vec<Vec<usize>> = (0..40).map(&mut earlier).collect();
            let mut ancestors: Vec<u64> = Vec::new();
            for parents in &parents {
                ancestors.push(parents.iter().fold(0, |all, &parent| all | ancestors[parent] | 1 << parent));
            }
            let history = History { steps: Vec::new(), clocks: clocks(&parents), parents };
            for (later, ancestors) in ancestors.iter().enumerate() {
                let seen = (0..40).filter(|&earlier| history.had_seen(later, earlier));
                assert_eq!(seen.fold(0, |all, step| all | 1 << step), *ancestors, "{:?}", history.parents);
            }
        }
    }
}
