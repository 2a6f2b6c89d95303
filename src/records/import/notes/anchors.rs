//! The anchors of a note: where it applies, and what it names.

use super::note::Note;
use crate::code::Workspace;
use crate::docs::{Named, Resolver};
use crate::model::paths::PathPattern;
use crate::model::record::Anchor;
use crate::records::import::report::ImportWarning;

/// A definition is watched. A path is not, since a note that names a file holds whatever the file comes to say.
pub fn of(
    note: &Note,
    workspace: &Workspace,
    files: &[String],
    resolver: &Resolver,
    warnings: &mut Vec<ImportWarning>,
) -> Vec<Anchor> {
    let unwatched =
        |file: String| Anchor { watch: workspace.is_file(&file).then_some(false), file, ..Anchor::default() };
    let mut anchors = Vec::new();
    for glob in &note.globs {
        match PathPattern::new(glob) {
            Ok(pattern) => anchors.push(unwatched(as_meant(note, glob, &pattern, files))),
            Err(error) => {
                warnings.push(ImportWarning::new("glob-left-out", &note.resource, error.message().to_owned()))
            }
        }
    }
    for mention in &note.mentions {
        let anchor = match resolver.resolve(mention, &note.source.name) {
            // A rule with globs applies there, and not to each folder that it speaks of.
            Some(Named::Path(path)) if !note.globs.is_empty() && !workspace.is_file(&path) => continue,
            Some(Named::Path(path)) if !workspace.is_private(&path) => unwatched(path),
            Some(Named::Definition { file, symbol }) => {
                Anchor { file, symbol: Some(symbol), ..Anchor::default() }
            }
            _ => continue,
        };
        if !anchors.contains(&anchor) && (anchor.symbol.is_none() || workspace.baseline(&anchor).is_ok()) {
            anchors.push(anchor);
        }
    }
    anchors
}

/// People write `*_test.go` for such files in any folder. Where it covers none in its own, it is read so.
fn as_meant(note: &Note, glob: &str, pattern: &PathPattern, files: &[String]) -> String {
    let scope = note.source.glob_scope();
    let is_bare = |name: &&str| name.contains('*') && !name.contains('/') && *name != "**";
    match glob.strip_prefix(scope).filter(is_bare) {
        Some(name) if !files.iter().any(|file| pattern.covers(file)) => format!("{scope}**/{name}"),
        _ => glob.to_owned(),
    }
}
