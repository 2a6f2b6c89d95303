//! Looks for cited code in the files that it was not cited in.

use std::cmp::Reverse;
use std::sync::Arc;

use super::digest::{Short, short};
use super::disk::Content;
use super::language::{Language, extension, file_name};
use super::locate::{Found, compare_whole, locate};
use super::source::{Source, line_key, words};
use super::successor::ALIKE;
use super::symbols::last_segment;
use super::target::{NEIGHBOUR, SAME_SCOPE, Target};
use super::workspace::Workspace;
use crate::model::Result;
use crate::model::cited::Cited;

/// How many files are parsed for one citation: those with all of its clues, and those with most.
const WITH_ALL_CLUES: usize = 8;
const WITH_MOST_CLUES: usize = 2;

/// The words and lines of a file as a Bloom filter: it may claim too many, but never too few.
#[derive(Debug)]
pub struct Sieve {
    bits: Vec<u64>,
}

impl Sieve {
    pub fn new(text: &str) -> Self {
        let mut sieve = Self { bits: vec![0; (text.len() / 32).next_power_of_two().clamp(8, 1 << 18)] };
        let mut scratch = Vec::new();
        let lines = text.lines().filter_map(|line| line_key(line.as_bytes(), &mut scratch));
        for key in words(text).map(short).chain(lines) {
            let (index, bit) = sieve.slot(key);
            sieve.bits[index] |= bit;
        }
        sieve
    }

    fn count(&self, keys: &[Short]) -> usize {
        keys.iter()
            .map(|key| self.slot(*key))
            .filter(|(index, bits)| self.bits[*index] & bits == *bits)
            .count()
    }

    fn slot(&self, key: Short) -> (usize, u64) {
        ((key as usize >> 6) & (self.bits.len() - 1), 1 << (key & 63) | 1 << (key >> 18 & 63))
    }
}

/// A file that code may have moved to.
pub struct Candidate {
    pub path: String,
    pub family: Option<Language>,
    pub sieve: Arc<Sieve>,
}

/// What another file holds of the cited code.
pub struct Sighting {
    pub source: Arc<Source>,
    pub found: Found,
    /// The fit, with a little more for a file of the same name.
    pub rank: u32,
}

impl Workspace {
    /// Where else the cited code, or a later version of it, now stands; best first.
    pub(super) fn search(&self, cited: &Cited, target: &Target) -> Result<Vec<Sighting>> {
        let mut sightings = Vec::new();
        let (mut with_all, mut with_most) = (0, 0);
        for (path, has_all_clues) in self.likely_files(cited, target)? {
            let tried = if has_all_clues { &mut with_all } else { &mut with_most };
            if *tried == if has_all_clues { WITH_ALL_CLUES } else { WITH_MOST_CLUES } {
                continue;
            }
            let Some(Content::Text(source)) = self.present_content(&path).ok().flatten() else { continue };
            let earlier =
                cited.ref_sha.as_ref().map(|commit| self.source_at(commit, &path)).transpose()?.flatten();
            if earlier.as_ref().is_some_and(|earlier| earlier.text() == source.text()) {
                continue;
            }
            *tried += 1;
            let found = match cited.line_range {
                Some(_) => locate(target, &source, None),
                None => compare_whole(target, &source),
            };
            let fit = match &found {
                Found::Same(one) => one.fit,
                Found::Several(all) => all.first().map_or(0, |one| one.fit),
                Found::Altered(next)
                    if next.in_place && (next.likeness > ALIKE || next.fit % SAME_SCOPE >= 4 * NEIGHBOUR) =>
                {
                    next.fit
                }
                Found::Altered(_) | Found::Missing => continue,
            };
            if !earlier.is_some_and(|earlier| was_there(cited, target, &found, &earlier, &source)) {
                let has_name = file_name(&path) == file_name(&cited.file_path);
                let is_same = !matches!(found, Found::Altered(_));
                sightings.push(Sighting {
                    source,
                    found,
                    rank: fit + 2 * u32::from(has_name) + 3 * u32::from(is_same),
                });
            }
        }
        sightings.sort_by_key(|sighting| Reverse(sighting.rank));
        Ok(sightings)
    }

    /// The file that a search for the cited code will parse first.
    pub(super) fn likeliest_new_file(&self, cited: &Cited) -> Option<Arc<Source>> {
        let target = Target::new(cited.marks.as_ref()?, cited.text.as_deref())?;
        let (path, _) = self.likely_files(cited, &target).ok()?.into_iter().next()?;
        self.present_content(&path).ok()??.into_text()
    }

    /// The files that have most of the citation's words, likeliest first, and whether they have all.
    fn likely_files(&self, cited: &Cited, target: &Target) -> Result<Vec<(String, bool)>> {
        let family = Language::of(&cited.file_path).map(Language::family);
        let neighbours: Vec<Short> =
            target.before.iter().chain(&target.after).copied().filter(|key| *key != 0).collect();
        let scope: Vec<Short> = words(last_segment(&target.marks.scope)).map(short).collect();
        let name = file_name(&cited.file_path);
        let candidates = self.candidates(cited.ref_sha.as_deref())?;
        let rank = |candidate: &Candidate| {
            let (sieve, clues) = (&candidate.sieve, target.clues.len());
            if target.marks.definition && sieve.count(&scope) < scope.len() {
                return None;
            }
            let found = sieve.count(&target.clues);
            if 2 * found < clues && clues > 4 {
                return None;
            }
            let (near, has_name) = (sieve.count(&neighbours), file_name(&candidate.path) == name);
            let is_likely = clues > 0 && 3 * found >= 2 * clues || 2 * near > neighbours.len() || has_name;
            let score = 16 * found / clues.max(1)
                + 2 * near
                + 4 * usize::from(has_name)
                + 4 * sieve.count(&scope).min(1);
            (is_likely && candidate.path != cited.file_path).then_some((Reverse(score), found == clues))
        };
        let mut ranked: Vec<_> = (candidates.iter().filter(|candidate| candidate.family == family))
            .filter_map(|candidate| Some((rank(candidate)?, &candidate.path)))
            .collect();
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|((_, has_all), path)| (path.clone(), has_all)).collect())
    }

    /// The new paths of a file that is no text, which only its blob id can identify.
    pub(super) fn search_blob(&self, cited: &Cited) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for path in self.files()?.iter().filter(|path| extension(path) == extension(&cited.file_path)) {
            if self.present_blob(path).ok().flatten().as_ref() == Some(&cited.blob) {
                let earlier =
                    cited.ref_sha.as_ref().map(|commit| self.blob_id_at(commit, path)).transpose()?.flatten();
                paths.extend((earlier.as_ref() != Some(&cited.blob)).then(|| path.clone()));
            }
        }
        Ok(paths)
    }
}

/// Whether a file already held what was found in it when the citation was made, so that it is a twin.
fn was_there(cited: &Cited, target: &Target, found: &Found, earlier: &Source, present: &Source) -> bool {
    match (found, cited.line_range) {
        (Found::Altered(_), None) => true,
        (Found::Altered(next), Some(_)) => {
            earlier.find_lines(present.digest(next.lines)).next().is_some()
                || !target.occurrences(earlier).is_empty()
        }
        (_, None) => target.is_at(earlier, earlier.whole()).is_some(),
        (_, Some(_)) => target.occurrences(earlier).len() >= target.occurrences(present).len().max(1),
    }
}
