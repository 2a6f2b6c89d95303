//! Which project a host serves. The binding is derived again for every call, from git's files.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::disk::signature_of;
use super::{Base, Place};
use crate::git::{self, Git};
use crate::model::{Code, Error, Result, ids};

pub struct Binding {
    dir: PathBuf,
    root: PathBuf,
    home: Option<PathBuf>,
    /// The signature of git's configuration when the project was last recognised. Any other repository
    /// at this path has another.
    checked: Cell<i64>,
    known: RefCell<Marks>,
}

/// What tells a project from another that takes its place.
#[derive(Default)]
struct Marks {
    origin: Option<String>,
    commit: Option<String>,
}

impl Binding {
    pub fn new(place: &Place, home: Option<&Path>) -> Self {
        let (dir, root, home) = (place.dir.clone(), place.root.clone(), home.map(Path::to_owned));
        Self { dir, root, home, checked: Cell::new(0), known: RefCell::default() }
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
        if config != self.checked.get() {
            let origin = place.layout().and_then(git::Layout::origin);
            let is_same = match (&known.origin, &origin, &known.commit, place.layout()) {
                (Some(before), Some(now), ..) => before == now,
                (_, _, Some(commit), Some(layout)) => {
                    Git::new(layout.clone(), settings).find_commit(commit)?.is_some()
                }
                (before, _, commit, _) => before.is_none() && commit.is_none(),
            };
            if !is_same {
                return Err(changed("now holds another project than the one that this server was bound to"));
            }
            *known = Marks { origin, commit: None };
            self.checked.set(config);
        }
        if known.commit.is_none() {
            known.commit = place.layout().and_then(git::Layout::head_commit);
        }
        Ok(place)
    }
}

impl Base {
    /// Says which project and which store an answer came from.
    pub fn binding_receipt(&self) -> Result<Value> {
        let project_key = match (self.location.layout().and_then(git::Layout::origin), self.workspace.git()) {
            (None, Some(git)) => git.root_commit()?,
            (origin, _) => origin,
        };
        let instance = &ids::sha256(self.location.root.as_os_str().as_encoded_bytes())[..32];
        Ok(json!({
            "projectKey": project_key.unwrap_or_else(|| format!("local:{instance}")),
            "canonicalRoot": self.location.root.to_string_lossy(),
            "workspaceInstanceId": instance,
            "storageRoot": self.dir().to_string_lossy(),
            "storagePath": self.location.database().to_string_lossy(),
            "storeGeneration": self.is_on_disk().then(|| self.store.generation()),
        }))
    }
}
