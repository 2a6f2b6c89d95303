//! Checks a citation against the code, and keeps what is needed to find that code again.

use super::content::{Content, refuse_placeholder};
use super::excerpt;
use super::source::Source;
use super::symbols;
use super::syntax::definition::{Definition, segments};
use super::target;
use super::text::{file_name, words};
use super::workspace::Workspace;
use crate::model::cited::{Citation, Cited, LineRange, Location};
use crate::model::limits::MAX_CITED_BYTES;
use crate::model::{Code, Error, Result, near_misses, offenders, suggest};

/// The part of a file that a citation means. `definition` is set when it is all of one.
#[derive(Default)]
struct Span {
    lines: Option<LineRange>,
    definition: Option<Definition>,
}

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
        let scope = marks.map_or("", |marks| &marks.scope);
        let is_here = |found: &Definition| Some(found.lines) == place.line_range;
        let definition = marks.filter(|marks| marks.definition).and_then(|_| {
            let namesakes = symbols::namesakes(&source, scope);
            namesakes.iter().chain(source.definitions()).find(|found| is_here(found)).cloned()
        });
        keep(&mut cited, &source, &Span { lines: place.line_range, definition });
        let new_scope = cited.marks.as_ref().map_or("", |marks| &marks.scope);
        cited.symbol = match &earlier.symbol {
            Some(_) if new_scope != scope => Some(new_scope.to_owned()).filter(|name| !name.is_empty()),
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
        let commit = cited.ref_sha.as_ref().filter(|_| cited.marks.is_none())?;
        let (_, content) =
            self.version_at(commit, &cited.file_path).ok()?.filter(|(blob, _)| *blob == cited.blob)?;
        let source = content.into_text()?;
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

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn keep(cited: &mut Cited, source: &Source, span: &Span) {
    let text = source.slice(span.lines.unwrap_or(source.whole()));
    cited.line_range = span.lines;
    cited.text = (text.len() <= MAX_CITED_BYTES).then(|| text.to_owned());
    cited.marks = Some(target::mark(source, span.lines, span.definition.as_ref(), cited.text.is_some()));
}

/// The narrowest of the range, the symbol and the excerpt. Each may settle which the others mean.
fn resolve(source: &Source, citation: &Citation) -> Result<Span> {
    let (range, quote) = (citation.line_range, given(&citation.excerpt));
    if let Some(range) = range.filter(|range| range.end > source.line_count()) {
        let message =
            format!("{} has {} lines, so {range} is not inside it", source.path(), source.line_count());
        return Err(Error::new(
            Code::RangeOutOfBounds,
            message,
            "Read the file again, and cite lines that it has.",
        ));
    }
    let mut definition =
        given(&citation.symbol).map(|symbol| one_definition(source, symbol, range, quote)).transpose()?;
    if !source.has_grammar() && (range.is_some() || quote.is_some()) {
        definition = None;
    }
    let mut lines = [definition.as_ref().map(|found| found.lines), range]
        .into_iter()
        .flatten()
        .min_by_key(|lines| lines.count());
    if let Some(quote) = quote {
        let region = range.or(definition.as_ref().map(Definition::with_comments));
        let quoted = one_excerpt(source, region, quote)?;
        if let Some(found) = definition.as_ref().filter(|found| !found.with_comments().overlaps(quoted)) {
            let message = format!(
                "the excerpt is at {quoted} of {}, outside {} ({})",
                source.path(),
                found.qualified,
                found.lines
            );
            return Err(Error::new(
                Code::ExcerptNotFound,
                message,
                "Quote from inside the symbol, or leave the symbol out.",
            ));
        }
        lines = Some(quoted);
    }
    Ok(Span { lines, definition: definition.filter(|found| Some(found.lines) == lines) })
}

fn one_definition(
    source: &Source,
    symbol: &str,
    range: Option<LineRange>,
    quote: Option<&str>,
) -> Result<Definition> {
    let path = source.path();
    let listed = |all: &[Definition]| {
        offenders(&all.iter().map(|one| format!("{} ({})", one.qualified, one.lines)).collect::<Vec<_>>())
    };
    let anywhere = source.find_symbol(symbol);
    if anywhere.is_empty() {
        return Err(symbol_not_found(source, symbol));
    }
    if !source.has_grammar() {
        return Ok(anywhere[0].clone());
    }
    let is_in_range = |found: &Definition| range.is_none_or(|range| found.with_comments().overlaps(range));
    let has_quote = |found: &Definition| {
        quote.is_none_or(|quote| !excerpt::find(source, found.with_comments(), quote).is_empty())
    };
    let mut found = symbols::find(source, symbol, |found| is_in_range(found) && has_quote(found));
    let lacks_quote = found.is_empty();
    if lacks_quote {
        found = symbols::find(source, symbol, is_in_range);
    }
    match found.len() {
        0 => Err(Error::new(
            Code::SymbolNotFound,
            format!("{symbol} is not defined in those lines of {path}, but at: {}", listed(&anywhere)),
            "Correct `line_range`, or leave it out to cite the whole definition.",
        )),
        1 => Ok(found.remove(0)),
        _ if lacks_quote => Ok(found.remove(0)),
        count => Err(Error::new(
            Code::SymbolAmbiguous,
            format!("{path} has {count} definitions of {symbol}: {}", listed(&found)),
            "Qualify the symbol, or add the `line_range` of the one that you mean.",
        )),
    }
}

fn symbol_not_found(source: &Source, symbol: &str) -> Error {
    let path = source.path();
    if !source.has_grammar() {
        let mut known: Vec<&str> = words(source.text())
            .filter_map(|word| str::from_utf8(word).ok())
            .filter(|word| word.len() < 80)
            .collect();
        known.sort_unstable();
        known.dedup();
        let hint = suggest(symbol, known, "Name something that the file holds, or cite lines.");
        return Error::new(Code::SymbolNotFound, format!("{symbol} does not occur in {path}"), hint);
    }
    let typed = segments(symbol).pop().unwrap_or_default();
    let near = near_misses(&typed, source.definitions().iter().map(Definition::name));
    let qualified =
        near.iter().flat_map(|name| source.definitions().iter().filter(move |found| found.name() == name));
    let mut qualified: Vec<&str> = qualified.map(|found| found.qualified.as_str()).take(5).collect();
    qualified.dedup();
    let advice = match source.syntax().is_some_and(|syntax| syntax.has_errors) {
        true => "Part of the file does not parse; `line_range` or `excerpt` can cite that part.",
        false => "To cite a use of it, give `line_range` or `excerpt` instead.",
    };
    let hint = if qualified.is_empty() {
        advice.to_owned()
    } else {
        format!("Did you mean {}? {advice}", qualified.join(" or "))
    };
    Error::new(Code::SymbolNotFound, format!("{path} has no definition of {symbol}"), hint)
}

fn one_excerpt(source: &Source, region: Option<LineRange>, quote: &str) -> Result<LineRange> {
    let place = region.map_or(source.path().to_owned(), |region| format!("{}:{region}", source.path()));
    match excerpt::find(source, region.unwrap_or(source.whole()), quote).as_slice() {
        [lines] => Ok(*lines),
        [] => {
            let elsewhere = excerpt::find(source, source.whole(), quote);
            let hint = match excerpt::nearest_line(source, quote) {
                _ if !elsewhere.is_empty() => {
                    format!("It is elsewhere in the file: cite `line_range` {}.", offenders(&elsewhere))
                }
                Some(line) => {
                    format!("Line {line} is the closest. Read the file again, and quote it exactly.")
                }
                None => "Read the file again, and quote it exactly; `...` stands for a gap.".to_owned(),
            };
            Err(Error::new(Code::ExcerptNotFound, format!("the excerpt is not in {place}"), hint))
        }
        several => Err(Error::new(
            Code::ExcerptAmbiguous,
            format!("the excerpt occurs {} times in {place}, at lines {}", several.len(), offenders(several)),
            "Quote more of it, or add the `line_range` or `symbol` that you mean.",
        )),
    }
}
