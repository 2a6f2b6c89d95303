//! The verdict on a citation: where its code is in the working tree, and whether it is the same.

use std::collections::HashMap;

use super::content::{Content, refuse_placeholder};
use super::locate::{Found, compare_whole, locate};
use super::search::FileMatch;
use super::source::Source;
use super::successor::SIMILAR;
use super::syntax::definition::last_segment;
use super::target::{Occurrence, Target};
use super::workspace::Workspace;
use super::{diff, first_release, nearby};
use crate::model::Result;
use crate::model::cited::DriftState::{Ambiguous, Changed, Gone, Intact, Moved, Reformatted, Unknown};
use crate::model::cited::{Cited, Drift, LineRange, Location};
use crate::platform::parallel;

impl Workspace {
    /// How the cited code stands to the working tree. What cannot be compared is `unknown`.
    pub fn judge(&self, cited: &Cited) -> Drift {
        self.try_judge(cited).unwrap_or_else(|error| Drift::nowhere(Unknown, error.message()))
    }

    /// Reads and parses, on all cores, what judging these citations will need. It changes no verdict.
    pub fn prepare<'a>(&self, citations: impl IntoIterator<Item = &'a Cited>) {
        let mut by_path: HashMap<&str, Vec<&Cited>> = HashMap::new();
        for cited in citations {
            by_path.entry(&cited.file_path).or_default().push(cited);
        }
        let files: Vec<_> =
            by_path.into_iter().filter_map(|(path, cited)| Some((self.contain(path).ok()?, cited))).collect();
        if !self.is_pinned() {
            let disk = &self.disk;
            parallel::for_each(&files, |(path, _)| drop(disk.blob_id(path)));
        }
        let mut sources = Vec::new();
        for (path, citations) in files {
            match self.present_blob(&path) {
                Ok(Some(blob)) if citations.iter().all(|cited| cited.blob == blob) => {}
                Ok(Some(_)) => {
                    sources.extend(self.present_content(&path).ok().flatten().and_then(Content::into_text))
                }
                Ok(None) if self.require_checked_out(&path).is_ok() => {
                    sources.extend(citations.into_iter().filter_map(|cited| self.likeliest_new_file(cited)))
                }
                _ => {}
            }
        }
        parallel::for_each(&sources, |source| _ = source.syntax());
    }

    fn try_judge(&self, cited: &Cited) -> Result<Drift> {
        if let Some(why) = &cited.unchecked {
            return Ok(Drift::nowhere(
                Unknown,
                format!("{} was imported unchecked: {why}", cited.location()),
            ));
        }
        let path = self.contain(&cited.file_path)?;
        if self.present_blob(&path)?.as_ref() == Some(&cited.blob) {
            return Ok(Drift::at(Intact, cited.location()));
        }
        match &cited.marks {
            Some(marks) if first_release::may_be_misplaced(cited) => self.judge_misplaced(cited, marks),
            _ => self.judge_text(cited),
        }
    }

    /// The verdict on a citation whose file is not as it was.
    pub(super) fn judge_text(&self, cited: &Cited) -> Result<Drift> {
        let drift = self.find_and_compare(cited)?;
        match cited.marks.as_ref().filter(|marks| !marks.reach.is_empty()) {
            Some(marks) => self.judge_rest_of_guess(marks, drift),
            None => Ok(drift),
        }
    }

    fn find_and_compare(&self, cited: &Cited) -> Result<Drift> {
        let path = self.contain(&cited.file_path)?;
        let content = self.present_content(&path)?;
        match &content {
            Some(content) => refuse_placeholder(&path, content)?,
            None => self.require_checked_out(&path)?,
        }
        let Some(marks) = &cited.marks else {
            return match self.with_marks(cited) {
                Some(marked) => self.try_judge(&marked),
                None => self.judge_opaque(cited, content.is_some()),
            };
        };
        let Some(target) = Target::new(marks, cited.text.as_deref()) else {
            return Ok(Drift::nowhere(Unknown, "this release cannot read the citation's digests"));
        };
        let source = match content {
            Some(Content::Opaque(why)) => return Ok(Drift::nowhere(Unknown, format!("{path} is now {why}"))),
            content => content.and_then(Content::into_text),
        };
        let in_cited_file = find_in_cited_file(cited, &target, source.as_deref());
        let is_recognised = match &in_cited_file {
            Found::Same(_) | Found::Several(_) => true,
            Found::Edited(successor) => successor.similarity > SIMILAR,
            Found::Missing => false,
        };
        if source.is_some() && !is_recognised {
            self.require_filter(&path)?;
        }
        if !in_cited_file.is_settled() {
            let mut matches = self.search(cited, &target)?;
            matches.retain(|file_match| {
                in_cited_file == Found::Missing || !matches!(file_match.found, Found::Edited(_))
            });
            if let Some(drift) = self.judge_matches(cited, &matches)? {
                return Ok(drift);
            }
            if let Some(gap) = self.gap_in_search(cited)?.filter(|_| in_cited_file == Found::Missing) {
                return Ok(Drift::nowhere(Unknown, format!("the code has left {path}, and {gap}")));
            }
        }
        let Some(source) = source else {
            return Ok(Drift::nowhere(
                Gone,
                format!("{path} no longer exists, and no other file has the code"),
            ));
        };
        let is_hidden = || {
            let has_errors = || source.syntax().is_some_and(|syntax| syntax.has_errors);
            match marks.value.is_empty() {
                true => {
                    marks.definition && has_errors() && source.text().contains(last_segment(&marks.scope))
                }
                false => source.keys().is_none(),
            }
        };
        Ok(match self.verdict(cited, &source, &in_cited_file)? {
            Some(drift) => drift,
            None if is_hidden() => {
                Drift::nowhere(Unknown, format!("{path} does not parse, so {} cannot be found", marks.scope))
            }
            None => Drift::nowhere(Gone, format!("the code is no longer in {path}, or in any other file")),
        })
    }

    fn judge_matches(&self, cited: &Cited, matches: &[FileMatch]) -> Result<Option<Drift>> {
        let Some(best) = matches.first() else { return Ok(None) };
        if best.may_be_old_copy(cited) {
            let reason = "the same code stands in another definition, and without the cited commit it cannot be told from an old copy";
            let candidates = copies(cited, &best.source, &best.found);
            return Ok(Some(Drift { candidates, ..Drift::nowhere(Ambiguous, reason) }));
        }
        let equals = matches.iter().filter(|other| other.rank == best.rank);
        let places: Vec<Location> =
            equals.flat_map(|other| copies(cited, &other.source, &other.found)).collect();
        if places.len() > 1 {
            Ok(Some(ambiguous(places)))
        } else if let Some(place) = self.left_out(best.source.path())? {
            Ok(Some(place))
        } else {
            self.verdict(cited, &best.source, &best.found)
        }
    }

    /// The verdict on code that was followed to `path`, if that is not checked out.
    fn left_out(&self, path: &str) -> Result<Option<Drift>> {
        let reason =
            || format!("the code seems to have moved to {path}, which is outside the sparse checkout");
        Ok((!self.is_file(path) && self.is_left_out(path)?).then(|| Drift::nowhere(Unknown, reason())))
    }

    fn verdict(&self, cited: &Cited, source: &Source, found: &Found) -> Result<Option<Drift>> {
        Ok(Some(match found {
            Found::Missing => return Ok(None),
            Found::Several(_) => ambiguous(copies(cited, source, found)),
            Found::Same(Occurrence { lines, verbatim, .. }) => {
                let location = place(cited, source, *lines);
                let state = if !verbatim {
                    Reformatted
                } else if location == cited.location() {
                    Intact
                } else {
                    Moved
                };
                Drift { nearby_changed: nearby::changed(cited, source), ..Drift::at(state, location) }
            }
            Found::Edited(successor) => {
                let drift = Drift::at(Changed, place(cited, source, successor.lines));
                // A diff is served and published, and a planted citation could name a file of secrets.
                if !self.is_in_head(source.path())? && self.is_ignored(source.path())? {
                    return Ok(Some(Drift {
                        reason: Some("git ignores the file, so no diff is shown".into()),
                        ..drift
                    }));
                }
                if self.is_concealed(source.path(), self.pinned())? || self.may_have_been_encrypted(cited) {
                    let reason = "a git filter may encrypt the file, so no diff is shown";
                    return Ok(Some(Drift { reason: Some(reason.into()), ..drift }));
                }
                let first_line = cited.line_range.map_or(1, |lines| lines.start);
                match self.cited_text(cited) {
                    Some(old) => {
                        let diff = diff::unified(
                            &old,
                            first_line,
                            source.slice(successor.lines),
                            successor.lines.start,
                        );
                        Drift { diff: Some(diff), ..drift }
                    }
                    None => Drift {
                        reason: Some("only digests of the cited text were kept, so no diff is shown".into()),
                        ..drift
                    },
                }
            }
        }))
    }

    /// The diff to show for this drift. For code that is gone it is the cited text, taken away.
    pub fn diff_to_settle(&self, cited: &Cited, drift: &Drift) -> Option<String> {
        match cited.text.as_ref().filter(|_| drift.state == Gone && !self.may_have_been_encrypted(cited)) {
            Some(old) => Some(diff::removal(old, cited.line_range.map_or(1, |lines| lines.start))),
            None => drift.diff.clone(),
        }
    }

    /// Where git cannot say, the cited text is withheld as if it was.
    fn may_have_been_encrypted(&self, cited: &Cited) -> bool {
        self.is_concealed(&cited.file_path, cited.ref_sha.as_deref()).unwrap_or(true)
    }

    /// A file of which only the id was kept when it was cited, and whose blob is no longer at its path.
    fn judge_opaque(&self, cited: &Cited, exists: bool) -> Result<Drift> {
        if exists {
            let path = &cited.file_path;
            self.require_filter(path)?;
            let reason = match self.is_concealed(path, self.pinned())? {
                true => format!("{path} differs, and a git filter may encrypt it, so only its id was kept"),
                false => format!("{path} differs, but it was no text, or too large, when it was cited"),
            };
            return Ok(Drift { reason: Some(reason), ..Drift::at(Changed, cited.location()) });
        }
        let paths = self.search_blob(cited)?.into_iter();
        let mut places: Vec<Location> =
            paths.map(|file_path| Location { file_path, line_range: cited.line_range }).collect();
        Ok(match places.len() {
            0 => Drift::nowhere(Gone, format!("{} no longer exists", cited.file_path)),
            1 => self.left_out(&places[0].file_path)?.unwrap_or_else(|| Drift::at(Moved, places.remove(0))),
            _ => ambiguous(places),
        })
    }

    /// The text that was cited: as it was kept, or else from git while git has it.
    fn cited_text(&self, cited: &Cited) -> Option<String> {
        let Some(commit) = cited.ref_sha.as_ref().filter(|_| cited.text.is_none() && !cited.uncommitted)
        else {
            return cited.text.clone();
        };
        let source = self.source_at(commit, &cited.file_path).ok()??;
        Some(source.slice(cited.line_range.unwrap_or(source.whole())).to_owned())
    }
}

/// What the cited file, if it still exists, holds of the cited code.
pub(super) fn find_in_cited_file(cited: &Cited, target: &Target, source: Option<&Source>) -> Found {
    match (source, cited.line_range) {
        (None, _) => Found::Missing,
        (Some(source), None) => compare_whole(target, source),
        (Some(source), cited_at) => locate(target, source, cited_at),
    }
}

fn place(cited: &Cited, source: &Source, lines: LineRange) -> Location {
    Location { file_path: source.path().to_owned(), line_range: cited.line_range.and(Some(lines)) }
}

fn copies(cited: &Cited, source: &Source, found: &Found) -> Vec<Location> {
    let occurrences = match found {
        Found::Same(one) => std::slice::from_ref(one),
        Found::Several(all) => all,
        Found::Edited(_) | Found::Missing => &[],
    };
    occurrences.iter().map(|one| place(cited, source, one.lines)).collect()
}

fn ambiguous(mut candidates: Vec<Location>) -> Drift {
    let reason = format!("the same code stands in {} equally likely places", candidates.len());
    candidates.truncate(10);
    Drift { candidates, ..Drift::nowhere(Ambiguous, reason) }
}
