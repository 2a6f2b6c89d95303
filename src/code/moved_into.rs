//! Rules out, from one file and its neighbours, that cited code has moved there. That spares the
//! question about one file a search of the whole project.

use super::judge::find_in_cited_file;
use super::languages::family;
use super::search::{FileMatch, SearchTerms};
use super::target::Target;
use super::workspace::Workspace;
use crate::model::Result;
use crate::model::cited::Cited;

/// How many similar files are parsed before the whole search decides.
const OTHER_FILES_TRIED: usize = 32;

impl Workspace {
    /// False if `path` is not the one place to which the cited code has moved. If true, only
    /// [`Workspace::judge`] can say.
    pub fn may_have_moved_to(&self, cited: &Cited, path: &str) -> bool {
        cited.file_path != path && self.cannot_rule_out_move(cited, path).unwrap_or(true)
    }

    fn cannot_rule_out_move(&self, cited: &Cited, path: &str) -> Result<bool> {
        let cited_path = self.contain(&cited.file_path)?;
        let blob = self.present_blob(&cited_path)?;
        if blob.as_ref() == Some(&cited.blob) || self.is_unchanged_since(cited, path) {
            return Ok(false);
        }
        let Some(target) = cited.marks.as_ref().and_then(|marks| Target::new(marks, cited.text.as_deref()))
        else {
            return Ok(true);
        };
        let Some(here) = self.match_in(cited, &target, path).filter(|_| family(path) == family(&cited_path))
        else {
            return Ok(false);
        };
        if find_in_cited_file(cited, &target, self.read(&cited_path)?.as_deref()).is_settled()
            || here.may_be_old_copy(cited)
        {
            return Ok(false);
        }
        Ok(here.has_history || !self.has_equal_match(cited, &target, &here)?)
    }

    /// Whether another file fits as well as `here`. Copies tend to be neighbours, so the nearest go first.
    fn has_equal_match(&self, cited: &Cited, target: &Target, here: &FileMatch) -> Result<bool> {
        let (files, wanted, path) = (self.files()?, SearchTerms::new(cited, target), here.source.path());
        let start = files.partition_point(|file| file.as_str() < path);
        let outwards =
            (1..=files.len()).flat_map(|distance| [start + distance, start.wrapping_sub(distance)]);
        let is_likely = |file: &&String| {
            family(file) == family(path)
                && self.is_citable(file)
                && self
                    .word_filter(file)
                    .ok()
                    .flatten()
                    .is_some_and(|word_filter| wanted.rank(file, &word_filter).is_some())
        };
        let mut likely = outwards.filter_map(|at| files.get(at)).filter(is_likely).take(OTHER_FILES_TRIED);
        Ok(likely.any(|file| self.match_in(cited, target, file).is_some_and(|other| other.rank >= here.rank)))
    }
}
