//! Checks a citation against the code, and keeps what is needed to find that code again.

use std::sync::Arc;

use super::content::{Content, refuse_placeholder};
use super::resolve::{Span, given, resolve};
use super::source::Source;
use super::syntax::definition::Definition;
use super::target;
use super::text::file_name;
use super::workspace::Workspace;
use super::{first_release, overloads, symbols};
use crate::model::cited::{Citation, Cited, Location};
use crate::model::limits::MAX_CITED_BYTES;
use crate::model::{Code, Error, Result, suggest};

impl Workspace {
    /// Checks `citation` at its `ref_sha`, or else against the file on disk.
    pub fn cite(&self, citation: &Citation) -> Result<Cited> {
        let path = self.contain(&citation.file_path)?;
        self.refuse_other_base(&path)?;
        let (mut cited, content) = match given(&citation.ref_sha) {
            Some(revision) => self.file_at_revision(path, revision)?,
            None => self.file_on_disk(path)?,
        };
        cited.symbol = given(&citation.symbol).map(str::to_owned);
        match content {
            Content::Text(source) => {
                let span = resolve(&source, citation)?;
                keep(&mut cited, &source, &span);
                self.withhold_if_encrypted(&mut cited)?;
            }
            Content::Placeholder(placeholder) => return Err(placeholder.error(&cited.file_path)),
            Content::Opaque(_)
                if cited.symbol.is_none()
                    && citation.line_range.is_none()
                    && given(&citation.excerpt).is_none() => {}
            Content::Opaque(why) => {
                let message = format!("{} is {why}, so no part of it can be cited", cited.file_path);
                return Err(Error::new(
                    Code::Unreadable,
                    message,
                    "Cite the whole file: give `file_path` alone. Text is read as UTF-8, or as UTF-16 after a \
                     byte order mark.",
                ));
            }
        }
        Ok(cited)
    }

    /// Cites on disk what `earlier` cited, at the place where it has been found.
    pub fn cite_again(&self, earlier: &Cited, place: &Location) -> Result<Cited> {
        let (mut cited, content) = self.file_on_disk(self.contain(&place.file_path)?)?;
        refuse_placeholder(&cited.file_path, &content)?;
        let Content::Text(source) = content else { return Ok(cited) };
        if self.must_withhold(&cited)? {
            return Ok(Cited { line_range: place.line_range, symbol: earlier.symbol.clone(), ..cited });
        }
        let marked = self.with_marks(earlier);
        let marks = marked.as_ref().unwrap_or(earlier).marks.as_ref();
        let named = earlier.symbol.iter().flat_map(|symbol| source.find_symbol(symbol)).collect::<Vec<_>>();
        let is_here = |found: &Definition| Some(found.lines) == place.line_range;
        let definition = marks.filter(|marks| marks.definition).and_then(|marks| {
            let namesakes = symbols::namesakes(&source, marks);
            named.iter().chain(&namesakes).chain(source.definitions()).find(|found| is_here(found)).cloned()
        });
        let signature = definition.as_ref().map(|found| overloads::signature(&source, found));
        keep(&mut cited, &source, &Span { lines: place.line_range, definition });
        let scope = cited.marks.as_ref().map_or("", |marks| &marks.scope);
        let is_still_named = matches!(&named[..], [only] if is_here(only));
        let has_same_scope = marks.map_or("", |marks| &marks.scope) == scope;
        cited.symbol = match &earlier.symbol {
            Some(symbol)
                if is_still_named && (has_same_scope || first_release::may_be_misplaced(earlier)) =>
            {
                Some(symbol.clone())
            }
            Some(symbol) if overloads::split(symbol).1.is_some() && signature.is_some() => signature,
            Some(_) if !has_same_scope => Some(scope.to_owned()).filter(|name| !name.is_empty()),
            symbol => symbol.clone(),
        };
        Ok(cited)
    }

    /// Of a file that a filter may encrypt only the id is kept. Even the digest of a line gives a short one away.
    fn withhold_if_encrypted(&self, cited: &mut Cited) -> Result<()> {
        if self.must_withhold(cited)? {
            (cited.text, cited.marks) = (None, None);
        }
        Ok(())
    }

    fn must_withhold(&self, Cited { file_path, ref_sha, blob, .. }: &Cited) -> Result<bool> {
        // Most files are committed just as they are, and then git need not be started.
        let is_public = ref_sha.as_ref().is_some_and(|commit| self.is_stored_as(commit, file_path, blob))
            && self.git().is_some_and(|git| !git.may_name_filter(file_path));
        Ok(!is_public && self.is_concealed(file_path, ref_sha.as_deref())?)
    }

    /// A citation that has no marks, with those that its commit gives, if this clone can read the cited
    /// text there. It serves for judging, and must not be recorded.
    pub(super) fn with_marks(&self, cited: &Cited) -> Option<Cited> {
        let source = cited.marks.is_none().then(|| self.cited_source(cited))??;
        let lines = cited.line_range;
        if lines.is_some_and(|lines| lines.end > source.line_count()) {
            return None;
        }
        let mut named = cited.symbol.iter().flat_map(|symbol| source.find_symbol(symbol));
        let mut marked = cited.clone();
        keep(
            &mut marked,
            &source,
            &Span { lines, definition: named.find(|found| Some(found.lines) == lines) },
        );
        Some(marked)
    }

    /// The file as it was cited, if this clone can read that at the cited commit.
    pub(super) fn cited_source(&self, cited: &Cited) -> Option<Arc<Source>> {
        let version = self.version_at(cited.ref_sha.as_ref()?, &cited.file_path).ok()?;
        version.filter(|(blob, _)| *blob == cited.blob)?.1.into_text()
    }

    fn file_on_disk(&self, path: String) -> Result<(Cited, Content)> {
        let commit = self.revision()?;
        let Some((blob, content)) = self.present_version(&path)? else {
            if !self.is_folder(&path) {
                self.require_checked_out(&path)?;
            }
            self.refuse_ignored(&path)?;
            return Err(self.not_found(&path));
        };
        let uncommitted = !commit.as_ref().is_some_and(|at| {
            self.is_stored_as(at, &path, &blob)
                || matches!(self.version_at(at, &path), Ok(Some((committed, _))) if committed == blob)
        });
        if uncommitted {
            self.refuse_ignored(&path)?;
        }
        Ok((Cited { file_path: path, ref_sha: commit, uncommitted, blob, ..Cited::default() }, content))
    }

    fn file_at_revision(&self, path: String, revision: &str) -> Result<(Cited, Content)> {
        let git = self.git().ok_or_else(|| {
            let message =
                format!("{} is in no git repository, so {revision:?} names nothing", self.root().display());
            Error::new(Code::NoRepository, message, "Leave out `ref_sha` to cite the file on disk.")
        })?;
        let commit = git.resolve_commit(revision)?;
        let Some((blob, content)) = self.version(&commit, &path, true)? else {
            self.refuse_ignored(&path)?;
            let message = format!("there is no file {path} at {revision}");
            return Err(Error::new(
                Code::FileNotFound,
                message,
                "Check the path, or leave out `ref_sha` to cite the file on disk.",
            ));
        };
        if !self.is_in_head(&path)? {
            self.refuse_ignored(&path)?;
        }
        Ok((Cited { file_path: path, ref_sha: Some(commit), blob, ..Cited::default() }, content))
    }

    fn not_found(&self, path: &str) -> Error {
        if self.root().join(path).is_dir() {
            return Error::new(Code::FileNotFound, format!("{path} is a folder"), "Cite a file inside it.");
        }
        let files = self.files().unwrap_or_default();
        let namesakes: Vec<&str> = files
            .iter()
            .map(String::as_str)
            .filter(|other| *other != path && file_name(other) == file_name(path))
            .collect();
        let advice = "Give a path from the project's root.";
        let hint = match namesakes.len() {
            1..=3 => format!("Did you mean {}? {advice}", namesakes.join(" or ")),
            _ => suggest(
                path,
                files.iter().map(String::as_str).filter(|other| *other != path).take(20_000),
                advice,
            ),
        };
        Error::new(Code::FileNotFound, format!("there is no file {path}"), hint)
    }
}

pub(super) fn keep(cited: &mut Cited, source: &Source, span: &Span) {
    let text = source.slice(span.lines.unwrap_or(source.whole()));
    cited.line_range = span.lines;
    cited.text = (text.len() <= MAX_CITED_BYTES).then(|| text.to_owned());
    cited.marks = Some(target::mark(source, span.lines, span.definition.as_ref(), cited.text.is_some()));
}
