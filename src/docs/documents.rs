//! Reads a tree's documents for their mentions.

use super::Progress;
use super::past::{is_for_an_earlier_version, is_history, is_past_section, is_record_of_work};
use super::path_index::with_folders;
use super::report::{DocsReport, UncheckedDocs};
use super::selection::{is_document, is_instruction_file, is_markdown};
use super::tree::{Content, Tree};
use super::wording::{calls_it_gone, links_to_its_commit};
use crate::format::mentions::{self, Mention};
use crate::git::FileVersion;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::{Code, Error, Result, encoding};

pub struct Document {
    pub path: String,
    pub lines: Vec<String>,
    pub mentions: Vec<Mention>,
}

/// The documents at or under `paths`, or all if there are none, instruction files first. What is passed over
/// or cannot be read goes into `report`.
pub fn read(
    tree: &Tree,
    paths: &[String],
    report: &mut DocsReport,
    progress: Progress,
) -> Result<Vec<Document>> {
    let is_under = |file: &str, path: &str| path.is_empty() || with_folders(file).any(|above| above == path);
    let is_wanted = |file: &str, path: &str| {
        if file == path { is_markdown(file) } else { is_under(file, path) && is_document(file) }
    };
    if let Some(path) = paths.iter().find(|path| !tree.files().any(|file| is_wanted(&file.path, path))) {
        let hint = "Name markdown files that git does not ignore, or folders that hold some; or name nothing, for all.";
        return Err(Error::new(Code::FileNotFound, format!("there is no document at {path:?}"), hint));
    }
    let all = [String::new()];
    let paths = if paths.is_empty() { &all } else { paths };
    let mut files: Vec<_> =
        tree.files().filter(|file| paths.iter().any(|path| is_wanted(&file.path, path))).collect();
    let wanted = files.len();
    files.retain(|file| !is_for_an_earlier_version(&file.path, &tree.paths));
    report.passed_over += wanted - files.len();
    files.sort_by_key(|file| (!is_instruction_file(&file.path), file.path.matches('/').count()));

    let report_progress = |done, total| progress("Reading the documents", done, total);
    let files: Vec<_> = files.iter().collect();
    let parsed = tree.read_all(&files, report_progress, |_: &mut (), file, content| {
        parse(file, content, paths.contains(&file.path))
    })?;
    let mut documents = Vec::new();
    for (file, parsed) in files.iter().zip(parsed) {
        match parsed {
            Ok(Some(document)) => documents.push(document),
            Ok(None) => report.passed_over += 1,
            Err(fault) => {
                let message = format!("{} was not checked: {fault}", file.path);
                report.unchecked.push(UncheckedDocs { file: Some(file.path.clone()), message });
            }
        }
    }
    report.documents = documents.len();
    Ok(documents)
}

/// `None` for history, and for a record of work unless it `is_named`. The error says why the document cannot
/// be read, and what to do.
fn parse(file: &FileVersion, content: Content, is_named: bool) -> Result<Option<Document>, String> {
    let bytes = match content {
        Content::Bytes(bytes) if is_history(&file.path, &bytes) => return Ok(None),
        Content::Bytes(bytes) => bytes,
        Content::TooLarge => {
            return Err(format!("it is larger than {} MiB. Split it.", MAX_SOURCE_BYTES >> 20));
        }
        Content::Missing => {
            return Err("its content cannot be read. Check it out, and check its permissions.".to_owned());
        }
    };
    let text = encoding::decode(&bytes)
        .map_err(|fault| format!("line {} is not UTF-8. Save the file as UTF-8.", fault.line))?;
    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
    if !is_named && is_record_of_work(&file.path, &lines) {
        return Ok(None);
    }
    let mut mentions = mentions::find(&text, is_past_section(&file.path));
    mentions.retain(|one| {
        let line = lines.get(one.line - 1).map_or("", String::as_str);
        !calls_it_gone(line, &one.text) && !links_to_its_commit(line, &one.text)
    });
    Ok(Some(Document { path: file.path.clone(), lines, mentions }))
}
