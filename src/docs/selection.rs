//! Which files are documents, and which are code.

use super::wording::tells_of_the_past;

const MARKDOWN: [&str; 4] = ["md", "mdx", "mdc", "markdown"];
const INSTRUCTION_FILES: [&str; 8] = [
    "agents.md",
    "agents.override.md",
    "claude.md",
    "gemini.md",
    "copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
];
const INSTRUCTION_FOLDERS: [&str; 5] =
    [".agents/", ".claude/", ".cursor/", ".github/instructions/", ".serena/"];

const NAMES_FOR_CONTRIBUTORS: [&str; 6] =
    ["contributing", "development", "developing", "dev", "architecture", "testing"];

/// Any project may have these, for its editors and agents.
const TOOLS_FOLDERS: [&str; 3] = [".claude", ".vscode", ".cursor"];

/// A base has warnings of its own, and it quotes code that may be long gone.
const BASE_FOLDERS: [&str; 2] = [".fieldbook", ".strauss"];
const FOREIGN_FOLDERS: [&str; 8] = [
    "node_modules",
    "vendor",
    "third_party",
    "third-party",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test-data",
];

const SAMPLE_WORDS: [&str; 9] =
    ["test", "tests", "spec", "snap", "evals", "example", "examples", "demos", "docs"];

/// Files that hold names without being code, or that cost much to read and hold none.
const NOT_CODE: [&str; 21] = [
    "rst", "adoc", "lock", "sum", "jsonl", "map", "svg", "png", "jpg", "jpeg", "gif", "ico", "webp", "mp4",
    "pdf", "woff", "woff2", "ttf", "zip", "gz", "wasm",
];
const DATA: [&str; 8] = ["txt", "json", "yaml", "yml", "xml", "csv", "html", "snap"];
const LOCK_FILES: [&str; 2] = ["package-lock.json", "pnpm-lock.yaml"];

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> Option<&str> {
    file_name(path).rsplit_once('.').map(|(_, extension)| extension)
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

pub fn is_markdown(path: &str) -> bool {
    extension(path).is_some_and(|extension| is_among(extension, &MARKDOWN))
        || is_among(file_name(path), &INSTRUCTION_FILES)
}

/// Whether agents are given this file to follow.
pub fn is_instruction_file(path: &str) -> bool {
    is_among(file_name(path), &INSTRUCTION_FILES)
        || (is_markdown(path) && INSTRUCTION_FOLDERS.iter().any(|folder| path.contains(folder)))
}

/// Whether this document is for those who work on the project, and so speaks of no other.
pub fn is_for_contributors(path: &str) -> bool {
    is_instruction_file(path) || path.split('/').any(|part| is_among(stem(part), &NAMES_FOR_CONTRIBUTORS))
}

/// Whether this is one of the project's own documents.
pub fn is_document(path: &str) -> bool {
    is_markdown(path) && !is_in_base(path) && !is_foreign(path)
}

pub fn is_in_base(path: &str) -> bool {
    path.split('/').any(|part| BASE_FOLDERS.contains(&part))
}

/// Whether the path belongs to another project, or to a test's input.
pub fn is_foreign(path: &str) -> bool {
    path.split('/').any(|part| is_among(part, &FOREIGN_FOLDERS))
}

pub fn is_in_a_tools_folder(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| TOOLS_FOLDERS.contains(&top))
}

/// Whether a file or a folder of this name holds tests, examples or the settings of other tools.
pub fn holds_samples(name: &str) -> bool {
    is_foreign(name)
        || TOOLS_FOLDERS.contains(&name)
        || name.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, &SAMPLE_WORDS))
}

/// Whether a folder of this name holds examples, which stand for a user's project.
pub fn holds_examples(name: &str) -> bool {
    is_among(name, &["example", "examples", "demo", "demos", "samples"])
}

/// Whether a name in this file is a name in the code.
pub fn is_code(path: &str) -> bool {
    let name = file_name(path);
    let is_code_by_name = !is_markdown(name)
        && !LOCK_FILES.contains(&name)
        && !extension(name).is_some_and(|extension| is_among(extension, &NOT_CODE));
    // A changelog without an extension, or in plain text, keeps every name that there ever was.
    let is_plain_text = extension(name).is_none_or(|extension| extension == "txt");
    is_code_by_name && !(is_plain_text && tells_of_the_past(stem(name))) && !is_in_base(path)
}

pub fn is_data(path: &str) -> bool {
    extension(path).is_some_and(|extension| is_among(extension, &DATA))
}

/// Whether this file may declare one of the project's own names. Data among tests and examples does not, and
/// a variable that only an `.env` file has is read by a library.
pub fn may_declare(path: &str) -> bool {
    let is_sample =
        file_name(path).starts_with(".env") || (is_data(path) && path.split('/').any(holds_samples));
    is_code(path) && !is_foreign(path) && !is_sample
}

pub fn stem(path: &str) -> &str {
    extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}
