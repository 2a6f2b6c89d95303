//! Orders the items that a task may need: by how closely each is tied to the task, and how much it matters.

use std::collections::{BTreeSet, HashMap};

use crate::knowledge::pinned::{ItemKey, Match};
use crate::knowledge::reader::Knowledge;
use crate::knowledge::related::Related;
use crate::model::{Importance, Result};

/// What each tie to the task counts for, where the best match of its wording counts for 1. They add up.
const AT_A_PLACE: f64 = 0.6;
const CITES_NAMED_CODE: f64 = 0.8;
const CITES_A_WORD: f64 = 0.3;

/// How many of the most closely tied items are read to weigh them. The rest follow in the order of their ties.
const MOST_WEIGHED: usize = 1000;

/// An item that the task may need.
pub struct Candidate {
    pub item: ItemKey,
    /// Only some of the task's words speak for it.
    pub is_partial: bool,
    score: f64,
    /// Its best position in any list that it was found in, so that equals come from each list in turn.
    position: usize,
}

/// Gathers the ties of each item to a task.
#[derive(Default)]
pub struct Ranking {
    candidates: Vec<Candidate>,
    index: HashMap<ItemKey, usize>,
}

impl Ranking {
    /// The items about one of the task's places. Each further place counts for half as much as the first.
    pub fn add_place(&mut self, related: &[Related]) {
        for (position, one) in related.iter().enumerate() {
            let is_known = self.index.contains_key(&one.item_key());
            self.add(one.item_key(), position, if is_known { AT_A_PLACE / 2.0 } else { AT_A_PLACE }, false);
        }
    }

    /// The items that cite a symbol which the task names as code, or else as a plain word.
    pub fn add_symbols(&mut self, related: &[Related], is_named_as_code: bool) {
        let score = if is_named_as_code { CITES_NAMED_CODE } else { CITES_A_WORD };
        related
            .iter()
            .enumerate()
            .for_each(|(position, one)| self.add(one.item_key(), position, score, false));
    }

    pub fn add_matches(&mut self, matches: Vec<Match>) {
        let best = matches.iter().map(|found| found.score).fold(f64::MIN_POSITIVE, f64::max);
        for (position, Match { item, score, is_partial }) in matches.into_iter().enumerate() {
            self.add(item, position, score / best, is_partial);
        }
    }

    fn add(&mut self, item: ItemKey, position: usize, score: f64, is_partial: bool) {
        let index = *self.index.entry(item.clone()).or_insert(self.candidates.len());
        match self.candidates.get_mut(index) {
            Some(known) => {
                known.score += score;
                known.position = known.position.min(position);
                known.is_partial &= is_partial;
            }
            None => self.candidates.push(Candidate { item, is_partial, score, position }),
        }
    }

    /// The best first. Closed items keep their order among themselves, as the brief puts them last.
    pub fn finish(self, knowledge: &Knowledge) -> Result<Vec<Candidate>> {
        let best_first =
            |a: &Candidate, b: &Candidate| b.score.total_cmp(&a.score).then(a.position.cmp(&b.position));
        let mut candidates = self.candidates;
        candidates.sort_by(best_first);
        let count = candidates.len().min(MOST_WEIGHED);
        for candidate in &mut candidates[..count] {
            candidate.score *= weight(knowledge.load(&candidate.item)?.1.importance());
        }
        candidates[..count].sort_by(best_first);
        Ok(candidates)
    }
}

/// Importance decides between items that are about equally close to the task. It does not lift one that is not.
fn weight(importance: Importance) -> f64 {
    match importance {
        Importance::Blocking => 1.4,
        Importance::SevereFinding => 1.3,
        Importance::Rule => 1.2,
        Importance::Decision | Importance::Defect => 1.1,
        Importance::Statement | Importance::Closed => 1.0,
        Importance::Background => 0.7,
    }
}

/// The words of a task, with each path in one piece.
pub fn words(task: &str) -> impl Iterator<Item = &str> {
    let words = task.split(|c: char| c.is_whitespace() || "`'\"(),;".contains(c));
    words.map(|word| word.trim_end_matches(['.', ':', '?', '!']))
}

/// The task with each file that it names cut down to what the file is called. Its folders and its extension
/// are in the anchors of every record about other code, and would make each of those a partial hit.
pub fn wording(task: &str, is_file: impl Fn(&str) -> bool) -> String {
    const FOLDERS_OWN: [&str; 5] = ["index", "mod", "lib", "main", "__init__"];
    words(task).filter(|word| is_file(word)).fold(task.to_owned(), |task, path| {
        let mut names = path.rsplit('/');
        let file = names.next().unwrap_or(path);
        let stem = file.split('.').find(|part| !part.is_empty()).unwrap_or(file);
        let folder = names.next().filter(|folder| FOLDERS_OWN.contains(&stem) && *folder != "src");
        task.replace(path, folder.unwrap_or(stem))
    })
}

/// The words of a task that may name a symbol: those that are written as code, and the plain ones. The
/// task's verb and short words such as `get` and `new` are left out, as some symbol has each for its name.
pub fn symbol_names(task: &str) -> (BTreeSet<&str>, BTreeSet<&str>) {
    const SHORTEST_PLAIN_NAME: usize = 5;
    let (mut code, mut plain, mut end) = (BTreeSet::new(), BTreeSet::new(), 0);
    let words: Vec<&str> =
        task.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    for (position, word) in words.iter().enumerate() {
        let start = end + task[end..].find(word).unwrap_or(0);
        end = start + word.len();
        let is_marked = task[..start].ends_with(['`', '.', ':', '#']) || task[end..].starts_with(['`', '(']);
        if is_marked || word.contains('_') || word.chars().skip(1).any(char::is_uppercase) || words.len() == 1
        {
            code.insert(*word);
        } else if position > 0 && word.chars().count() >= SHORTEST_PLAIN_NAME {
            plain.insert(*word);
        }
    }
    plain.retain(|word| !code.contains(word));
    (code, plain)
}
