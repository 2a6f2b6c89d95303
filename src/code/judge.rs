//! The verdict on a citation: where its code is in the working tree, and whether it is the same.

use super::diff;
use super::disk::Content;
use super::locate::{Found, compare_whole, locate};
use super::search::Sighting;
use super::source::Source;
use super::symbols::last_segment;
use super::target::{Occurrence, SAME_SCOPE, Target};
use super::workspace::Workspace;
use crate::model::Result;
use crate::model::cited::DriftState::{Ambiguous, Changed, Gone, Intact, Moved, Reformatted, Unknown};
use crate::model::cited::{Cited, Drift, LineRange, Location};

impl Workspace {
    /// How the cited code stands to the working tree. What cannot be compared is `unknown`.
    pub fn judge(&self, cited: &Cited) -> Drift {
        self.try_judge(cited).unwrap_or_else(|error| Drift::nowhere(Unknown, error.message()))
    }

    fn try_judge(&self, cited: &Cited) -> Result<Drift> {
        let path = self.contain(&cited.file_path)?;
        let blob = self.present_blob(&path)?;
        if blob.as_ref() == Some(&cited.blob) {
            return Ok(Drift::at(Intact, cited.location()));
        }
        if blob.is_none() && self.is_left_out(&path)? {
            return Ok(Drift::nowhere(Unknown, format!("{path} is outside the sparse checkout")));
        }
        let Some(marks) = &cited.marks else { return self.judge_opaque(cited, blob.is_some()) };
        let Some(target) = Target::new(marks, cited.text.as_deref()) else {
            return Ok(Drift::nowhere(Unknown, "this release cannot read the citation's digests"));
        };
        let source = match self.present_content(&path)? {
            Some(Content::Opaque(why)) => return Ok(Drift::nowhere(Unknown, format!("{path} is now {why}"))),
            Some(Content::Text(source)) => Some(source),
            None => None,
        };
        let at_home = match (&source, cited.line_range) {
            (None, _) => Found::Missing,
            (Some(source), None) => compare_whole(&target, source),
            (Some(source), home) => locate(&target, source, home),
        };
        let is_settled = match &at_home {
            Found::Same(_) | Found::Several(_) => true,
            Found::Altered(successor) => successor.in_place,
            Found::Missing => false,
        };
        if !is_settled {
            let mut sightings = self.search(cited, &target)?;
            sightings
                .retain(|sighting| at_home == Found::Missing || !matches!(sighting.found, Found::Altered(_)));
            if let Some(drift) = self.judge_sightings(cited, &sightings)? {
                return Ok(drift);
            }
        }
        let Some(source) = source else {
            return Ok(Drift::nowhere(
                Gone,
                format!("{path} no longer exists, and no other file has the code"),
            ));
        };
        let is_hidden = || {
            marks.definition
                && source.syntax().is_some_and(|syntax| syntax.has_errors)
                && source.text().contains(last_segment(&marks.scope))
        };
        Ok(match self.verdict(cited, &source, &at_home)? {
            Some(drift) => drift,
            None if is_hidden() => {
                Drift::nowhere(Unknown, format!("{path} does not parse, so {} cannot be found", marks.scope))
            }
            None => Drift::nowhere(Gone, format!("the code is no longer in {path}, or in any other file")),
        })
    }

    fn judge_sightings(&self, cited: &Cited, sightings: &[Sighting]) -> Result<Option<Drift>> {
        let Some(best) = sightings.first() else { return Ok(None) };
        let may_be_old_copy = matches!(best.found, Found::Same(one) if one.fit < SAME_SCOPE)
            && cited.marks.as_ref().is_some_and(|marks| !marks.scope.is_empty());
        if may_be_old_copy && !self.has_commit(cited)? {
            let reason = "the same code stands in another definition, and without the cited commit it cannot be told from an old copy";
            let candidates = copies(cited, &best.source, &best.found);
            return Ok(Some(Drift { candidates, ..Drift::nowhere(Ambiguous, reason) }));
        }
        let equals = sightings.iter().filter(|other| other.rank == best.rank);
        let places: Vec<Location> =
            equals.flat_map(|other| copies(cited, &other.source, &other.found)).collect();
        if places.len() > 1 {
            Ok(Some(ambiguous(places)))
        } else {
            self.verdict(cited, &best.source, &best.found)
        }
    }

    fn has_commit(&self, cited: &Cited) -> Result<bool> {
        let commit = self.git().zip(cited.ref_sha.as_ref()).map(|(git, commit)| git.find_commit(commit));
        Ok(commit.transpose()?.flatten().is_some())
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
                Drift::at(state, location)
            }
            Found::Altered(successor) => {
                let drift = Drift::at(Changed, place(cited, source, successor.lines));
                // A diff is served and published, and a planted citation could name a file of secrets.
                if !self.is_in_head(source.path())? && self.is_ignored(source.path())? {
                    return Ok(Some(Drift {
                        reason: Some("git ignores the file, so no diff is shown".into()),
                        ..drift
                    }));
                }
                let first_line = cited.line_range.map_or(1, |lines| lines.start);
                match self.cited_text(cited)? {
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

    /// A file that was no text when it was cited, and whose blob is no longer at its path.
    fn judge_opaque(&self, cited: &Cited, exists: bool) -> Result<Drift> {
        if exists {
            let reason =
                format!("{} differs, but it was no text, or too large, when it was cited", cited.file_path);
            return Ok(Drift { reason: Some(reason), ..Drift::at(Changed, cited.location()) });
        }
        let paths = self.search_blob(cited)?.into_iter();
        let mut places: Vec<Location> =
            paths.map(|file_path| Location { file_path, line_range: None }).collect();
        Ok(match places.len() {
            0 => Drift::nowhere(Gone, format!("{} no longer exists", cited.file_path)),
            1 => Drift::at(Moved, places.remove(0)),
            _ => ambiguous(places),
        })
    }

    /// The text that was cited: as it was kept, or else from git while git has it.
    fn cited_text(&self, cited: &Cited) -> Result<Option<String>> {
        let Some(commit) = cited.ref_sha.as_ref().filter(|_| cited.text.is_none() && !cited.uncommitted)
        else {
            return Ok(cited.text.clone());
        };
        let source = self.source_at(commit, &cited.file_path)?;
        Ok(source.map(|source| source.slice(cited.line_range.unwrap_or(source.whole())).to_owned()))
    }
}

fn place(cited: &Cited, source: &Source, lines: LineRange) -> Location {
    Location { file_path: source.path().to_owned(), line_range: cited.line_range.and(Some(lines)) }
}

fn copies(cited: &Cited, source: &Source, found: &Found) -> Vec<Location> {
    let occurrences = match found {
        Found::Same(one) => std::slice::from_ref(one),
        Found::Several(all) => all,
        Found::Altered(_) | Found::Missing => &[],
    };
    occurrences.iter().map(|one| place(cited, source, one.lines)).collect()
}

fn ambiguous(mut candidates: Vec<Location>) -> Drift {
    let reason = format!("the same code stands in {} equally likely places", candidates.len());
    candidates.truncate(10);
    Drift { candidates, ..Drift::nowhere(Ambiguous, reason) }
}
