//! Rules out, from one file and its neighbours, that cited code has moved there. That spares the
//! question about one file a search of the whole project.

use super::candidates::family;
use super::judge::find_at_home;
use super::search::{Sighting, Wanted};
use super::target::Target;
use super::workspace::Workspace;
use crate::model::Result;
use crate::model::cited::Cited;

/// How many look-alikes are parsed for a rival before the whole search decides.
const RIVALS_TRIED: usize = 32;

impl Workspace {
    /// False if `path` is not the one place to which the cited code has moved. If true, only
    /// [`Workspace::judge`] can say.
    pub fn may_have_moved_to(&self, cited: &Cited, path: &str) -> bool {
        cited.file_path != path && self.is_unrefuted(cited, path).unwrap_or(true)
    }

    fn is_unrefuted(&self, cited: &Cited, path: &str) -> Result<bool> {
        let home = self.contain(&cited.file_path)?;
        let blob = self.present_blob(&home)?;
        if blob.as_ref() == Some(&cited.blob) || self.is_unchanged_since(cited, path) {
            return Ok(false);
        }
        let Some(target) = cited.marks.as_ref().and_then(|marks| Target::new(marks, cited.text.as_deref()))
        else {
            return Ok(true);
        };
        let Some(here) = self.sight(cited, &target, path).filter(|_| family(path) == family(&home)) else {
            return Ok(false);
        };
        if find_at_home(cited, &target, self.read(&home)?.as_deref()).is_settled()
            || here.may_be_old_copy(cited)
        {
            return Ok(false);
        }
        Ok(here.knows_past || !self.has_rival(cited, &target, &here)?)
    }

    /// Whether another file fits as well as `here`. Copies tend to be neighbours, so the nearest go first.
    fn has_rival(&self, cited: &Cited, target: &Target, here: &Sighting) -> Result<bool> {
        let (files, wanted, path) = (self.files()?, Wanted::new(cited, target), here.source.path());
        let start = files.partition_point(|file| file.as_str() < path);
        let outwards =
            (1..=files.len()).flat_map(|distance| [start + distance, start.wrapping_sub(distance)]);
        let is_likely = |file: &&String| {
            family(file) == family(path)
                && self.is_plain(file)
                && self.sieve(file).ok().flatten().is_some_and(|sieve| wanted.rank(file, &sieve).is_some())
        };
        let mut likely = outwards.filter_map(|at| files.get(at)).filter(is_likely).take(RIVALS_TRIED);
        Ok(likely.any(|file| self.sight(cited, target, file).is_some_and(|rival| rival.rank >= here.rank)))
    }
}
