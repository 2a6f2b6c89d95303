//! Which project a host serves. The binding is derived again for every call, from git's files.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::location::Place;
use super::snapshot::Snapshot;
use crate::git::{self, Git};
use crate::model::{Code, Error, Result, ids};
use crate::platform::stamp::{Identity, signature_of};

pub struct Binding {
    dir: PathBuf,
    root: PathBuf,
    home: Option<PathBuf>,
    /// The signature of git's configuration when the project was last recognised. Any other repository
    /// at this path has another.
    checked: Cell<i64>,
    known: RefCell<ProjectId>,
    /// What `HEAD` was at the last look, while the origin is another than the known one. The history is
    /// then all that tells the project, so it is looked at again whenever `HEAD` moves.
    renamed_at: RefCell<Option<Option<String>>>,
}

/// What tells a project from another that takes its place.
#[derive(Default)]
struct ProjectId {
    origin: Option<String>,
    commit: Option<String>,
    /// Git's own folder, which outlasts a change of origin and not a new clone.
    repository: Identity,
}

impl ProjectId {
    /// Whether this is the same clone, still on the project's history, whatever its origin is now called.
    fn is_same_clone(&self, git: &Git) -> Result<bool> {
        if Identity::of(&git.layout().common_dir) != self.repository {
            return Ok(false);
        }
        let Some(commit) = &self.commit else { return Ok(true) };
        let Some(head) = git.head()? else { return Ok(false) };
        match git.merge_base(commit, &head) {
            Err(error) if error.code() == Code::NoMergeBase => Ok(false),
            found => found.map(|_| true),
        }
    }
}

impl Binding {
    pub fn new(place: &Place, home: Option<&Path>) -> Self {
        let (dir, root, home) = (place.dir.clone(), place.root.clone(), home.map(Path::to_owned));
        Self {
            dir,
            root,
            home,
            checked: Cell::new(0),
            known: RefCell::default(),
            renamed_at: RefCell::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The bound place as it is now. Refuses if it has gone, or holds another project.
    pub fn derive(&self, settings: &git::Settings) -> Result<Place> {
        let changed = |fact: &str| {
            Error::new(
                Code::BindingChanged,
                format!("{} {fact}", self.root.display()),
                "Nothing was read or written. Restart the server in the project that you mean.",
            )
        };
        let place = Place::of(&self.dir, self.home.as_deref()).map_err(|_| changed("is gone"))?;
        if place.dir != self.dir || place.root != self.root {
            return Err(changed("is no longer the root of the project that this server was bound to"));
        }
        let mut known = self.known.borrow_mut();
        let config = place.layout().map_or(0, |layout| signature_of(&layout.config_path()));
        let git = place.layout().map(|layout| Git::new(layout.clone(), settings));
        let head = || git.as_ref().map_or(Ok(None), Git::head);
        let has_moved = match &*self.renamed_at.borrow() {
            Some(before) => *before != head()?,
            None => false,
        };
        if config != self.checked.get() || has_moved {
            let origin = place.layout().and_then(git::Layout::origin);
            let is_same = match (&known.origin, &origin, &known.commit, &git) {
                (Some(before), Some(now), ..) => before == now,
                (_, _, Some(commit), Some(git)) => git.find_commit(commit)?.is_some(),
                (before, _, commit, _) => before.is_none() && commit.is_none(),
            };
            if is_same {
                let repository = place.layout().map(|layout| Identity::of(&layout.common_dir));
                *known = ProjectId { origin, commit: None, repository: repository.unwrap_or_default() };
                self.renamed_at.replace(None);
            } else if git.as_ref().map_or(Ok(false), |git| known.is_same_clone(git))? {
                self.renamed_at.replace(Some(head()?));
            } else {
                return Err(changed("now holds another project than the one that this server was bound to"));
            }
            self.checked.set(config);
        }
        if known.commit.is_none() {
            known.commit = place.layout().and_then(git::Layout::head_commit);
        }
        Ok(place)
    }
}

/// Says which project and which store an answer came from.
pub fn binding_receipt(base: &Snapshot) -> Result<BindingReceipt> {
    let project_key = match (base.location().layout().and_then(git::Layout::origin), base.workspace().git()) {
        (None, Some(git)) => git.root_commit()?,
        (origin, _) => origin,
    };
    let instance = &ids::sha256(base.location().root.as_os_str().as_encoded_bytes())[..32];
    Ok(BindingReceipt {
        project_key: project_key.unwrap_or_else(|| format!("local:{instance}")),
        canonical_root: base.location().root.to_string_lossy().into_owned(),
        workspace_instance_id: instance.to_owned(),
        storage_root: base.dir().to_string_lossy().into_owned(),
        storage_path: base.location().database().to_string_lossy().into_owned(),
        store_generation: base.base.is_on_disk().then(|| base.store().generation().to_owned()),
    })
}

/// Which project and store a caller is talking to.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BindingReceipt {
    /// The same in every clone: the origin, or else the first commit.
    project_key: String,
    canonical_root: String,
    /// Differs between two checkouts of one project.
    workspace_instance_id: String,
    storage_root: String,
    storage_path: String,
    pub store_generation: Option<String>,
}
