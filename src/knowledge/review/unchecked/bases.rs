//! A base that is absent, is not the one meant, or is not in git.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::{DEFAULT_FOLDER, STRAUSS_FOLDER};
use crate::knowledge::review::diff::{BaseFiles, Diff};
use crate::knowledge::review::report::{Cause, FailOn, Unchecked};
use crate::model::{Kind, Result, offenders};
use crate::platform::paths::PortablePath;

const UNSYNCED: &[FailOn] = &[FailOn::Unsynced];

impl Diff<'_> {
    /// A base that `init` has just made holds nothing, and is no fault unless the knowledge is elsewhere.
    pub(super) fn no_base(&self) -> Result<Option<Unchecked>> {
        let (base, store) = (self.base, self.base.store());
        if store.visible_events()? > 0 || !store.ids(Kind::Record)?.is_empty() {
            return Ok(None);
        }
        let is_made = match &self.files {
            Some(BaseFiles { versions, to: Some(to), .. }) => versions.is_in(to)?,
            _ => base.exists() && base.dir().join(".gitattributes").exists(),
        };
        let here = self.shown_path("");
        let paths = match &self.range.to {
            Some(to) => self.git.tree(to, "")?.into_keys().collect(),
            None => self.git.files()?,
        };
        let tracked: BTreeSet<&str> = paths.iter().filter_map(|path| base_around(path)).collect();
        let elsewhere: Vec<&str> = tracked.iter().copied().filter(|folder| *folder != here).collect();
        let is_chosen = is_made && base.location().is_named;
        let (problem, remedy) = if !is_made && tracked.contains(&*here) {
            let remedy =
                format!("Check it out; in a sparse checkout, with `git sparse-checkout add {here}`.");
            (format!("git has the base {here}, and this checkout does not"), remedy)
        } else if !elsewhere.is_empty() && !is_chosen {
            let problem = format!("there is no knowledge in {here}, but a base at {}", offenders(&elsewhere));
            (problem, "Run the review in the folder that holds the base, or name it with `--bundle`.".into())
        } else if !is_made && store.log_health()?.malformed == 0 {
            let remedy = "Commit the base, check out the submodule that holds it, or name it with `--bundle`. \
                          `fieldbook init` makes a new one.";
            (format!("there is no base at {here}, so nothing was checked"), remedy.into())
        } else {
            return Ok(None);
        };
        Ok(Some(Unchecked::new(Cause::NoBase, FailOn::OF_BASE, problem, remedy)))
    }

    /// The bases that are nearer to some changed code than this one. Naming a base says which is meant.
    pub(super) fn other_bases(&self) -> Vec<Unchecked> {
        let (location, root) = (self.base.location(), self.after.root());
        if location.is_named {
            return Vec::new();
        }
        let folders: BTreeSet<&Path> =
            self.changed.iter().flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
        let nearer = folders.into_iter().filter(|folder| !location.dir.starts_with(root.join(folder)));
        let bases = nearer.flat_map(|folder| [DEFAULT_FOLDER, STRAUSS_FOLDER].map(|name| folder.join(name)));
        let unchecked = |folder: &str| {
            let remedy = format!(
                "Review each base by name: once with `--bundle {folder}`, and once with `--bundle {}`.",
                self.shown_path("")
            );
            let problem =
                format!("the diff changes code that has a base of its own, {folder}, which was not read");
            Unchecked::new(Cause::OtherBase, &[FailOn::Drifted, FailOn::Violated], problem, remedy)
        };
        let is_base = |folder: &&str| {
            let mut entries = root.join(folder).read_dir().into_iter().flatten().flatten();
            entries.any(|entry| entry.file_name() != ".local")
        };
        bases.filter_map(|folder| folder.to_portable().as_deref().filter(is_base).map(unchecked)).collect()
    }

    pub(super) fn not_in_git(&self, files: &BaseFiles) -> Result<Option<Unchecked>> {
        let unchecked =
            |fails, problem, remedy| Ok(Some(Unchecked::new(Cause::NotInGit, fails, problem, remedy)));
        let stop_ignoring = "Stop ignoring the base, run `fieldbook sync`, and commit it. For private notes \
                             there is `fieldbook init --independent`.";
        if files.to.is_some() {
            return Ok(None);
        }
        if !files.diff.ignored.is_empty() {
            let problem = format!("git ignores {}, so no clone has that", offenders(&files.diff.ignored));
            return unchecked(UNSYNCED, problem, stop_ignoring);
        }
        if self.base.store().visible_events()? == 0 && files.versions.ignores_log()? {
            let problem =
                format!("git ignores the log of {}, and this checkout has no events", self.shown_path(""));
            return unchecked(FailOn::OF_BASE, problem, stop_ignoring);
        }
        if let Some(to) = self.range.to.as_ref().filter(|_| files.is_in_range)
            && !files.versions.is_in(to)?
        {
            let problem = format!("the base {} is not in the commit {to:.12}", self.shown_path(""));
            return unchecked(UNSYNCED, problem, "Commit it with `fieldbook commit`.");
        }
        Ok(None)
    }
}

/// The folder of the base that `path` is in, where its name tells.
fn base_around(path: &str) -> Option<&str> {
    let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    folders
        .find(|folder| [DEFAULT_FOLDER, STRAUSS_FOLDER].iter().any(|name| Path::new(folder).ends_with(name)))
}
