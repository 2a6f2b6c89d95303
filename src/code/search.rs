//! Looks for cited code in the files that it was not cited in.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::digest::{ShortHash, short_hash};
use super::languages::family;
use super::locate::{Found, compare_whole, locate};
use super::source::Source;
use super::successor::SIMILAR;
use super::syntax::definition::last_segment;
use super::target::{NEIGHBOUR, SAME_SCOPE, Target};
use super::text::{extension, file_name, words};
use super::word_filter::WordFilter;
use super::workspace::Workspace;
use crate::model::Result;
use crate::model::cited::Cited;

/// How many files are parsed for one citation: those with all of its keywords, and those with most.
const WITH_ALL_KEYWORDS: usize = 8;
const WITH_MOST_KEYWORDS: usize = 2;
/// After this many likely files that have not changed, it is cheaper to ask git which have.
const OLD_COPIES: usize = 8;

/// What another file holds of the cited code.
pub struct FileMatch {
    pub source: Arc<Source>,
    pub found: Found,
    /// The fit, with a little more for a file of the same name.
    pub rank: u32,
    /// This clone can tell that the file did not hold it when the citation was made.
    pub has_history: bool,
}

impl FileMatch {
    /// Whether it is the same code in another definition, which for all we know was always there.
    pub fn may_be_old_copy(&self, cited: &Cited) -> bool {
        !self.has_history
            && matches!(self.found, Found::Same(one) if one.fit < SAME_SCOPE)
            && cited.marks.as_ref().is_some_and(|marks| !marks.scope.is_empty())
    }
}

/// The words and lines by which files are ranked for one citation.
pub struct SearchTerms<'a> {
    cited: &'a Cited,
    target: &'a Target<'a>,
    neighbours: Vec<ShortHash>,
    scope: Vec<ShortHash>,
}

impl<'a> SearchTerms<'a> {
    pub fn new(cited: &'a Cited, target: &'a Target<'a>) -> Self {
        let neighbours = target.before.iter().chain(&target.after).copied().filter(|key| *key != 0).collect();
        Self {
            cited,
            target,
            neighbours,
            scope: words(last_segment(&target.marks.scope)).map(short_hash).collect(),
        }
    }

    /// For a file that has most of the citation's words: its place among others, and whether it has all.
    pub fn rank(&self, path: &str, word_filter: &WordFilter) -> Option<(Reverse<usize>, bool)> {
        let Self { cited, target, neighbours, scope } = self;
        if target.marks.definition && word_filter.count(scope) < scope.len() {
            return None;
        }
        let (found, keywords) = (word_filter.count(&target.keywords), target.keywords.len());
        if 2 * found < keywords && keywords > 4 {
            return None;
        }
        let (near, has_name) =
            (word_filter.count(neighbours), file_name(path) == file_name(&cited.file_path));
        let is_likely = keywords > 0 && 3 * found >= 2 * keywords || 2 * near > neighbours.len() || has_name;
        let score = 16 * found / keywords.max(1)
            + 2 * near
            + 4 * usize::from(has_name)
            + 4 * word_filter.count(scope).min(1);
        (is_likely && path != cited.file_path).then_some((Reverse(score), found == keywords))
    }
}

impl Workspace {
    /// Where else the cited code, or a later version of it, now stands; best first.
    pub(super) fn search(&self, cited: &Cited, target: &Target) -> Result<Vec<FileMatch>> {
        let mut matches = Vec::new();
        let (mut with_all, mut with_most, mut unchanged, mut changed) = (0, 0, 0, None);
        for (path, has_all_keywords) in self.likely_files(cited, target)? {
            let tried = if has_all_keywords { &mut with_all } else { &mut with_most };
            if *tried == if has_all_keywords { WITH_ALL_KEYWORDS } else { WITH_MOST_KEYWORDS }
                || changed.as_ref().is_some_and(|changed: &Arc<BTreeSet<String>>| !changed.contains(&path))
            {
                continue;
            }
            if self.is_unchanged_since(cited, &path) {
                unchanged += 1;
                if let Some(commit) = cited.ref_sha.as_ref().filter(|_| unchanged == OLD_COPIES) {
                    changed = self.changed_since(commit)?;
                }
                continue;
            }
            *tried += 1;
            matches.extend(self.match_in(cited, target, &path));
        }
        matches.sort_by_key(|file_match| Reverse(file_match.rank));
        Ok(matches)
    }

    /// Whether another file is known to be what it was when the citation was made.
    pub(super) fn is_unchanged_since(&self, cited: &Cited, path: &str) -> bool {
        let Some(commit) = cited.ref_sha.as_ref() else { return false };
        let Ok(Some(stored)) = self.stored_id(commit, path) else { return false };
        let Ok(Some(blob)) = self.present_blob(path) else { return false };
        stored == blob
            || matches!(self.version(commit, path, false), Ok(Some((earlier, _))) if earlier == blob)
    }

    /// What one file holds of the cited code, unless it held that all along.
    pub(super) fn match_in(&self, cited: &Cited, target: &Target, path: &str) -> Option<FileMatch> {
        let source = self.candidate_source(path)?;
        let found = match cited.line_range {
            Some(_) => locate(target, &source, None),
            None => compare_whole(target, &source),
        };
        let fit = match &found {
            Found::Same(one) => one.fit,
            Found::Several(all) => all.first().map_or(0, |one| one.fit),
            Found::Edited(next)
                if next.in_place && (next.similarity > SIMILAR || next.fit % SAME_SCOPE >= 4 * NEIGHBOUR) =>
            {
                next.fit
            }
            Found::Edited(_) | Found::Missing => return None,
        };
        let commit = cited.ref_sha.as_ref().filter(|commit| self.has_commit(commit));
        let past = commit.and_then(|commit| self.version(commit, path, false).ok());
        let has_history = past.is_some();
        let earlier = past.flatten().and_then(|(_, content)| content.into_text());
        if earlier.is_some_and(|earlier| was_there(cited, target, &found, &earlier, &source)) {
            return None;
        }
        let has_name = file_name(path) == file_name(&cited.file_path);
        let is_same = !matches!(found, Found::Edited(_));
        Some(FileMatch {
            source,
            found,
            rank: fit + 2 * u32::from(has_name) + 3 * u32::from(is_same),
            has_history,
        })
    }

    /// The file that a search for the cited code will parse first.
    pub(super) fn likeliest_new_file(&self, cited: &Cited) -> Option<Arc<Source>> {
        let target = Target::new(cited.marks.as_ref()?, cited.text.as_deref())?;
        let (path, _) = self.likely_files(cited, &target).ok()?.into_iter().next()?;
        self.candidate_source(&path)
    }

    /// The files that have most of the citation's words, likeliest first, and whether they have all.
    fn likely_files(&self, cited: &Cited, target: &Target) -> Result<Vec<(String, bool)>> {
        let candidates = self.candidates(cited.ref_sha.as_deref(), family(&cited.file_path))?;
        let wanted = SearchTerms::new(cited, target);
        let mut ranked: Vec<_> = candidates
            .filters
            .iter()
            .filter_map(|(path, word_filter)| Some((wanted.rank(path, word_filter)?, path)))
            .collect();
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|((_, has_all), path)| (path.clone(), has_all)).collect())
    }

    /// Why a search that found nothing may have missed the code: a file of its kind could not be read.
    pub(super) fn gap_in_search(&self, cited: &Cited) -> Result<Option<String>> {
        let candidates = self.candidates(cited.ref_sha.as_deref(), family(&cited.file_path))?;
        let gap = candidates.unread.iter().find(|(path, _)| extension(path) == extension(&cited.file_path));
        Ok(gap.map(|(_, cause)| cause.message().to_owned()))
    }

    /// The new paths of a file that only its blob id can identify.
    pub(super) fn search_blob(&self, cited: &Cited) -> Result<Vec<String>> {
        let changed = cited.ref_sha.as_ref().map(|commit| self.changed_since(commit)).transpose()?.flatten();
        let mut paths = match changed {
            Some(changed) => changed.iter().cloned().collect(),
            None => self.files_with_submodules()?,
        };
        let blob_of = |path: &str| match self.pinned() {
            Some(commit) => self.version(commit, path, false).ok()?.map(|(blob, _)| blob),
            None => self.comparable_blob(path, None).ok()?,
        };
        paths.retain(|path| {
            extension(path) == extension(&cited.file_path)
                && self.is_citable(path)
                && blob_of(path).as_ref() == Some(&cited.blob)
                && !self.is_unchanged_since(cited, path)
        });
        Ok(paths)
    }
}

/// Whether a file already held what was found in it when the citation was made, so that it is a twin.
fn was_there(cited: &Cited, target: &Target, found: &Found, earlier: &Source, present: &Source) -> bool {
    match (found, cited.line_range) {
        (Found::Edited(_), None) => true,
        (Found::Edited(next), Some(_)) => {
            earlier.find_lines(present.digest(next.lines)).next().is_some()
                || !target.occurrences(earlier).is_empty()
        }
        (_, None) => target.is_at(earlier, earlier.whole()).is_some(),
        (_, Some(_)) => target.occurrences(earlier).len() >= target.occurrences(present).len().max(1),
    }
}
