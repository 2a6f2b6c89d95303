//! Which bases a server may reach, and which may be written.

use std::path::Path;
use std::rc::Rc;

use super::{Context, Reach};
use crate::base::{self, Location, Place, Snapshot};
use crate::git::{Git, Layout};
use crate::knowledge::pinned::PinnedBase;
use crate::model::{Code, Error, Result};
use crate::records::pins::{Layer, Pin, PinFile, Pins, relative};

/// A server reaches the bases of its workspace and of the repository's other worktrees. Any other
/// needs `--allow-bundle`, or a pin in the user's own manifest.
pub fn check_reach(cx: &Context, bound: Option<&Place>, location: &Location) -> Result<()> {
    let is_allowed = |path: &std::path::PathBuf| base::resolve(path) == location.dir;
    let options = cx.options();
    if location.dir == location.root
        && !["log.jsonl", ".log-layout", "index.md"].iter().any(|name| location.dir.join(name).exists())
    {
        let message = format!("{} is the project's root, not a base", location.dir.display());
        return Err(Error::invalid(message, "Leave `bundlePath` out to use the project's own base."));
    }
    if bound.is_some_and(|place| place.shares_repository_with(location))
        || options.allowed_bundles.iter().chain(&options.bundle).any(is_allowed)
        || Pins::read(pin_files(cx, None)).all().any(|pin| pin.dir == location.dir)
    {
        return Ok(());
    }
    let path = location.dir.display();
    Err(Error::new(
        Code::BundleNotAllowed,
        format!("{path} is not a base of this project"),
        format!(
            "Ask the user to run `fieldbook pin --user {path}`, or to start the server with `--allow-bundle {path}`."
        ),
    ))
}

/// Refuses a write to a base that a pin has frozen, in the caller's workspace or in the base's own.
pub fn check_not_frozen(cx: &Context, location: &Location) -> Result<()> {
    let callers = cx.place().ok().map(|place| &place.root).filter(|root| **root != location.root);
    for root in callers.into_iter().chain([&location.root]) {
        let pins = Pins::read(pin_files(cx, Some(root)));
        if let Some((_, fault)) = pins.faults.iter().find(|(file, _)| file.may_freeze()) {
            return Err(fault.clone().with_hint("It may hold this base frozen. Mend it, then write again."));
        }
        if let Some(pin) = pins.all().find(|pin| pin.dir == location.dir).filter(Pin::is_frozen) {
            let (path, layer) = (location.dir.display(), pin.file.layer);
            let flag = if layer == Layer::Project { String::new() } else { format!(" --{}", layer.as_str()) };
            return Err(Error::new(
                Code::Frozen,
                format!("{path} is frozen by its {} pin", layer.as_str()),
                format!(
                    "Write to another base, or ask its owner to run `fieldbook pin --unfreeze{flag} {path}`."
                ),
            ));
        }
    }
    Ok(())
}

/// The manifests of the workspace at `root`, if one is given, and the user's.
pub fn pin_files(cx: &Context, root: Option<&Path>) -> Vec<PinFile> {
    let options = cx.options();
    PinFile::all(root, options.user_root.as_deref().or(options.home.as_deref()))
}

/// The pins in force here. A manifest that cannot be read is said to be so, and passed over.
pub fn pins(cx: &Context) -> Result<Pins> {
    let pins = Pins::read(pin_files(cx, Some(&cx.place()?.root)));
    pins.faults.iter().for_each(|(_, fault)| cx.note(format!("{fault}. Its pins are passed over.")));
    Ok(pins)
}

/// Where a pinned base is, unless the pin may have come with a clone and leads out of the repository.
/// The local manifest is the user's own only while git does not track it, and grants nothing to a server.
pub fn locate_pinned(cx: &Context, pin: &Pin) -> Result<Location> {
    let place = cx.place()?;
    let location = place.bundle(&pin.dir)?;
    let is_untracked = || {
        let tracked =
            |layout: &_| Git::new(Layout::clone(layout), &cx.settings().git).tracked_under(&pin.file.name());
        place.layout().is_some_and(|layout| tracked(layout).is_ok_and(|paths| paths.is_empty()))
    };
    match check_reach(cx, Some(place), &location) {
        Err(_)
            if pin.file.layer == Layer::Local && cx.caller().reach == Reach::Anywhere && is_untracked() =>
        {
            Ok(location)
        }
        reach => reach.map(|()| location),
    }
}

/// A pinned base; or, with a note, none if it does not exist or is out of the pin's reach.
pub fn open_pinned(cx: &Context, pin: &Pin) -> Result<Option<Rc<Snapshot>>> {
    let reason = match locate_pinned(cx, pin) {
        Ok(location) if location.exists() => return cx.base_at(&location).map(Some),
        Ok(_) => "there is no base there.".to_owned(),
        Err(error) => format!("{error}. {}", error.hint()),
    };
    cx.note(format!("The {} pin of {} is passed over: {reason}", pin.file.layer.as_str(), pin.settings.path));
    Ok(None)
}

impl Context<'_> {
    /// The bases that pins add to this call's answers. A call that names its base gets that one alone, and
    /// a pinned base that fails hides no other.
    pub fn pinned_bases(&self) -> Result<Vec<PinnedBase>> {
        let (own, mut bases) = (self.location()?, Vec::new());
        if own.is_named {
            return Ok(bases);
        }
        for pin in pins(self)?.winning().iter().filter(|pin| pin.dir != own.dir) {
            let name = relative(&own.root, &pin.dir);
            match open_pinned(self, pin) {
                Ok(None) => {}
                Ok(Some(base)) => {
                    let its = base.location();
                    let is_foreign = its.root != own.root
                        && own
                            .layout()
                            .zip(its.layout())
                            .is_none_or(|(ours, its)| ours.common_dir != its.common_dir);
                    bases.push(PinnedBase { name, base, is_foreign });
                }
                Err(error) => {
                    self.note(format!("The pinned base {name} is passed over: {error}. {}", error.hint()))
                }
            }
        }
        Ok(bases)
    }
}
