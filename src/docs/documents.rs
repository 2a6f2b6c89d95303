//! Reads a tree's documents for their mentions.

use super::Progress;
use super::path_index::with_folders;
use super::report::{DocsReport, UncheckedDocs};
use super::selection::{
    calls_it_gone, is_document, is_history, is_instruction_file, is_markdown, tells_of_the_past,
};
use super::tree::{self, Content, Tree};
use crate::format::mentions::{self, Mention};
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
    files.sort_by_key(|file| (!is_instruction_file(&file.path), file.path.matches('/').count()));

    let mut documents = Vec::new();
    for (done, file) in (0..).zip(&files) {
        progress("Reading the documents", done, files.len() as u64);
        let fault = match tree::read(tree.git, file)? {
            Content::Bytes(bytes) if is_history(&file.path, &bytes) => {
                report.passed_over += 1;
                continue;
            }
            Content::Bytes(bytes) => match encoding::decode(&bytes) {
                Ok(text) => {
                    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
                    let mut mentions = mentions::find(&text, tells_of_the_past);
                    mentions.retain(|one| {
                        !lines.get(one.line - 1).is_some_and(|line| calls_it_gone(line, &one.text))
                    });
                    documents.push(Document { path: file.path.clone(), lines, mentions });
                    continue;
                }
                Err(fault) => format!("line {} is not UTF-8. Save the file as UTF-8.", fault.line),
            },
            Content::TooLarge => format!("it is larger than {} MiB. Split it.", MAX_SOURCE_BYTES >> 20),
            Content::Missing => {
                "its content cannot be read. Check it out, and check its permissions.".to_owned()
            }
        };
        let message = format!("{} was not checked: {fault}", file.path);
        report.unchecked.push(UncheckedDocs { file: Some(file.path.clone()), message });
    }
    report.documents = documents.len();
    Ok(documents)
}
