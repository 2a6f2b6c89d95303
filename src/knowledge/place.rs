//! A place that someone asks about: a file or a part of it, a folder, a subsystem or a term.

use std::path::Path;

use crate::base::{Snapshot, resolve};
use crate::model::cited::LineRange;
use crate::model::entities::{Subsystem, Term};
use crate::model::{Id, Kind, Result};
use crate::platform::paths::native;
use crate::survey::ledger;

// One is made for each question, so boxing the large variants would only add work.
#[allow(clippy::large_enum_variant)]
pub enum Place {
    File {
        path: String,
        part: Option<FilePart>,
    },
    Folder(String),
    Subsystem(Subsystem),
    Term(Id<Term>),
    /// Nothing has the name, for this reason.
    Unknown(String),
}

/// Some lines of a file, or a symbol in it.
pub struct FilePart {
    pub symbol: Option<String>,
    /// Empty for a symbol that the file does not define.
    pub lines: Vec<LineRange>,
}

impl Place {
    /// A whole file, by its path from the project's root. It need not exist.
    pub fn file(path: impl Into<String>) -> Self {
        Self::File { path: path.into(), part: None }
    }

    /// A file comes before a subsystem of the same name, that before a folder, and a term last.
    pub fn find(base: &Snapshot, typed: &str) -> Result<Self> {
        let (store, typed) = (base.store(), typed.trim());
        // The root may be spelt through a link, as `/tmp` is on macOS, or in another letter case.
        let absolute = Some(native(Path::new(typed))).filter(|path| path.is_absolute());
        let absolute = absolute.map(|path| resolve(&path));
        let inside =
            absolute.as_ref().and_then(|path| path.strip_prefix(base.workspace().root()).ok()?.to_str());
        let name = inside.map_or(typed, |inside| if inside.is_empty() { "." } else { inside });
        let path = ledger::pattern(base, name);
        if let Some(path) = path.as_ref().ok().filter(|path| base.workspace().is_file(path)) {
            return Ok(Self::file(path));
        }
        if let Some(subsystem) = store.get(&Id::new(typed))? {
            return Ok(Self::Subsystem(subsystem));
        }
        if let Ok(path) = &path {
            if base.workspace().is_folder(path) {
                return Ok(Self::Folder(path.clone()));
            }
            match store.known_path(path)? {
                Some(known) if known == *path => return Ok(Self::file(known)),
                Some(_) => return Ok(Self::Folder(path.clone())),
                None => {}
            }
        }
        if let Some((file, part)) = name.split_once([':', '#'])
            && let Ok(path) = base.workspace().contain(file)
            && (base.workspace().is_file(&path) || store.known_path(&path)?.as_ref() == Some(&path))
        {
            let part = Some(part.trim()).filter(|part| !part.is_empty());
            return Ok(Self::File { part: part.map(|part| FilePart::find(base, &path, part)), path });
        }
        Ok(match (store.id_in_any_case(Kind::Term, typed)?, path) {
            (Some(term), _) => Self::Term(Id::new(term)),
            (None, Err(refusal)) => Self::Unknown(refusal.message().to_owned()),
            (None, Ok(path)) if store.is_covered(&path)? => Self::file(path),
            (None, Ok(_)) => Self::Unknown(format!("no file, folder, subsystem or term is named {typed:?}")),
        })
    }
}

impl FilePart {
    fn find(base: &Snapshot, path: &str, typed: &str) -> Self {
        // An editor gives `line:column`.
        match typed.split(':').next().and_then(|lines| lines.parse().ok()) {
            Some(lines) => Self { symbol: None, lines: vec![lines] },
            None => Self { symbol: Some(typed.to_owned()), lines: defined_at(base, path, typed) },
        }
    }

    /// Whether it takes in code that stands at `lines` under this name.
    pub(super) fn covers(&self, symbol: Option<&str>, lines: &[LineRange]) -> bool {
        let name = |symbol: &str| symbol.rsplit([':', '.']).next().map(str::to_owned);
        if lines.is_empty() || self.lines.is_empty() {
            // Where one of the two cannot be placed, only differing names tell them apart.
            return self
                .symbol
                .as_deref()
                .zip(symbol)
                .is_none_or(|(ours, theirs)| name(ours) == name(theirs));
        }
        self.lines.iter().any(|ours| lines.iter().any(|theirs| ours.overlaps(*theirs)))
    }
}

/// The lines of each definition of `symbol` in a file, with their comments.
pub(super) fn defined_at(base: &Snapshot, path: &str, symbol: &str) -> Vec<LineRange> {
    let source = base.workspace().read(path).ok().flatten();
    source.iter().flat_map(|source| source.find_symbol(symbol)).map(|found| found.with_comments()).collect()
}
