//! Pins: which bases an agent is shown at the start, and which are frozen.

use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::user_file;
use crate::base;
use crate::format::gitattributes;
use crate::format::pin_manifest::{Budgets, Manifest, PinSettings};
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::paths::PortablePath;
use crate::store::Lock;

const FOLDER: &str = ".strauss";
const SHARED: &str = "kb-pins.json";
const LOCAL: &str = "kb-pins.local.json";

/// In the order in which they win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    #[default]
    Project,
    Local,
    User,
}

/// One layer's manifest, which need not exist.
#[derive(Clone, Debug)]
pub struct PinFile {
    pub layer: Layer,
    /// What its paths are relative to.
    root: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub file: PinFile,
    pub settings: PinSettings,
    /// The base's folder, with links followed.
    pub dir: PathBuf,
}

/// What some manifests say together.
#[derive(Default)]
pub struct Pins {
    manifests: Vec<(PinFile, Manifest)>,
    /// Manifests that cannot be used, and so say nothing.
    pub faults: Vec<(PinFile, Error)>,
}

impl Layer {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::Local => "local",
            Self::User => "user",
        }
    }
}

impl PinFile {
    /// The manifests of a workspace and of the user, in the order in which they win.
    pub fn all(workspace: Option<&Path>, user: Option<&Path>) -> Vec<Self> {
        let roots = [(Layer::Project, workspace), (Layer::Local, workspace), (Layer::User, user)];
        roots.into_iter().filter_map(|(layer, root)| Some(Self { layer, root: root?.to_owned() })).collect()
    }

    /// Its path from its root.
    pub fn name(&self) -> String {
        format!("{FOLDER}/{}", if self.layer == Layer::Local { LOCAL } else { SHARED })
    }

    /// A link in a workspace may have come with a clone, and is not followed. The user's own is.
    fn path(&self) -> Result<PathBuf> {
        let path = self.root.join(self.name());
        if self.layer == Layer::User {
            return Ok(base::resolve(&path));
        }
        match path.ancestors().take(2).find(|part| part.is_symlink()) {
            None => Ok(path),
            Some(link) => Err(Error::new(
                Code::Untrusted,
                format!("{} is a symbolic link, and none is followed to a project's pins", link.display()),
                "Replace the link with the file or folder itself.",
            )),
        }
    }

    fn read(&self) -> Result<Option<Manifest>> {
        if self.root.join(self.name()).symlink_metadata().is_err() {
            return Ok(None);
        }
        let path = self.path()?;
        let parse = |text: String| Manifest::parse(&text).map_err(|why| user_file::unreadable(&path, why));
        user_file::read(&path)?.map(parse).transpose()
    }

    /// Whether a manifest that cannot be parsed could be holding a base frozen.
    pub fn may_freeze(&self) -> bool {
        self.path()
            .and_then(|path| user_file::read(&path))
            .ok()
            .flatten()
            .is_some_and(|text| text.contains("\"frozen\""))
    }

    fn dir_of(&self, settings: &PinSettings) -> PathBuf {
        base::resolve(&self.root.join(&settings.path))
    }

    /// Keeps two processes from each writing the manifest without the other's pin.
    fn lock(&self) -> Result<Lock> {
        let folder = self.path()?.with_file_name("");
        std::fs::create_dir_all(&folder).context("create", &folder)?;
        Lock::take(&folder, &std::env::temp_dir().join("fieldbook-pins.lock"))
    }

    /// Pins the base at `dir`, or changes of its pin what `wanted` gives. Says whether it was pinned before.
    pub fn pin(&self, dir: &Path, wanted: PinSettings) -> Result<(PinSettings, bool)> {
        let _lock = self.lock()?;
        let manifest = self.read()?.unwrap_or_default();
        let found = manifest.entries().iter().enumerate().find(|(_, settings)| self.dir_of(settings) == dir);
        let settings = match found {
            None => PinSettings { path: relative(&base::resolve(&self.root), dir), ..wanted },
            Some((_, old)) => PinSettings {
                mode: wanted.mode.or(old.mode),
                profiles: wanted.profiles.or_else(|| old.profiles.clone()),
                frozen: wanted.frozen.or(old.frozen),
                ..old.clone()
            },
        };
        if self.layer == Layer::Local {
            self.hide_from_git()?;
        }
        if found.is_none_or(|(_, old)| *old != settings) {
            user_file::replace(&self.path()?, &manifest.with(found.map(|(index, _)| index), &settings))?;
        }
        Ok((settings, found.is_some()))
    }

    fn hide_from_git(&self) -> Result<()> {
        let path = self.root.join(FOLDER).join(".gitignore");
        if path.is_symlink() {
            return Err(user_file::unreadable(&path, "it is a symbolic link"));
        }
        let old = user_file::read(&path)?.unwrap_or_default();
        let missing = gitattributes::missing_lines(&old, &[LOCAL]);
        if missing.is_empty() { Ok(()) } else { user_file::replace(&path, &(old + &missing)) }
    }

    /// Removes every pin of the base at `dir`.
    pub fn unpin(&self, dir: &Path) -> Result<()> {
        let _lock = self.lock()?;
        let Some(manifest) = self.read()? else { return Ok(()) };
        user_file::replace(&self.path()?, &manifest.without(|settings| self.dir_of(settings) == dir))
    }
}

impl Pins {
    pub fn read(files: impl IntoIterator<Item = PinFile>) -> Self {
        let mut pins = Self::default();
        for file in files {
            match file.read() {
                Ok(manifest) => pins.manifests.extend(manifest.map(|manifest| (file, manifest))),
                Err(error) => pins.faults.push((file, error)),
            }
        }
        pins
    }

    /// Every pin, those that win first.
    pub fn all(&self) -> impl Iterator<Item = Pin> {
        self.manifests.iter().flat_map(|(file, manifest)| {
            let pin = |settings: &PinSettings| Pin {
                file: file.clone(),
                settings: settings.clone(),
                dir: file.dir_of(settings),
            };
            manifest.entries().iter().map(pin)
        })
    }

    /// The pin that wins for each base.
    pub fn winning(&self) -> Vec<Pin> {
        let mut seen = std::collections::HashSet::new();
        self.all().filter(|pin| seen.insert(pin.dir.clone())).collect()
    }

    pub fn budgets(&self, profile: Option<&str>) -> Budgets {
        let each = self.manifests.iter().map(|(_, manifest)| manifest.budgets(profile));
        each.fold(Budgets::default(), Budgets::or)
    }
}

impl Pin {
    pub fn is_frozen(&self) -> bool {
        self.settings.frozen == Some(true)
    }

    /// A pin without profiles is in every one, and a call without a profile takes every pin.
    pub fn is_in(&self, profile: Option<&str>) -> bool {
        let profiles = self.settings.profiles.as_deref().unwrap_or_default();
        profiles.is_empty() || profile.is_none_or(|profile| profiles.iter().any(|own| own == profile))
    }
}

/// The way from one absolute path to another.
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".to_owned() } else { way.to_portable_lossy() }
}
