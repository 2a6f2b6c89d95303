//! Which files are documents, which of those tell of the past, and which are code.

use std::sync::LazyLock;

use regex::Regex;

use crate::format::adr;
use crate::model::record::Status;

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

const NAMES_FOR_CONTRIBUTORS: [&str; 5] =
    ["contributing", "development", "developing", "dev", "architecture"];

/// A base has warnings of its own, and it quotes code that may be long gone.
const BASE_FOLDERS: [&str; 2] = [".fieldbook", ".strauss"];
const FOREIGN_FOLDERS: [&str; 7] =
    ["node_modules", "vendor", "third_party", "fixtures", "__fixtures__", "testdata", "test-data"];

const SAMPLE_WORDS: [&str; 8] = ["test", "tests", "spec", "snap", "example", "examples", "demos", "docs"];

/// A file, a folder or a heading with one of these in its name tells of the past.
const WORDS_OF_HISTORY: [&str; 15] = [
    "changelog",
    "changelogs",
    "changeset",
    "changesets",
    "release notes",
    "releasenotes",
    "whats new",
    "what s new",
    "breaking changes",
    "migrating",
    "migration guide",
    "migration log",
    "upgrading",
    "upgrade guide",
    "versioned docs",
];
/// These do so only as the whole name, apart from versions.
const NAMES_OF_HISTORY: [&str; 14] = [
    "changes",
    "history",
    "news",
    "releases",
    "migration",
    "migrate",
    "upgrade",
    "blog",
    "posts",
    "archive",
    "archived",
    "deprecated",
    "completed",
    "backlog",
];

/// Kiro keeps the plan of each feature here, also after it is built.
const KIRO_PLANS: &str = ".kiro/specs/";

/// Files that hold names without being code, or that cost much to read and hold none.
const NOT_CODE: [&str; 21] = [
    "rst", "adoc", "lock", "sum", "jsonl", "map", "svg", "png", "jpg", "jpeg", "gif", "ico", "webp", "mp4",
    "pdf", "woff", "woff2", "ttf", "zip", "gz", "wasm",
];
const DATA: [&str; 7] = ["json", "yaml", "yml", "xml", "csv", "html", "snap"];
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

/// Whether a file or a folder of this name holds tests, examples or the settings of other tools.
pub fn holds_samples(name: &str) -> bool {
    is_foreign(name)
        || [".claude", ".vscode", ".cursor"].contains(&name)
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

/// Whether this file may declare one of the project's own names. Data among tests and examples does not.
pub fn may_declare(path: &str) -> bool {
    let is_data = extension(path).is_some_and(|extension| is_among(extension, &DATA));
    is_code(path) && !is_foreign(path) && !(is_data && path.split('/').any(holds_samples))
}

/// Whether a document is a changelog, release notes, a migration guide, a plan, a dated note or a dead ADR.
pub fn is_history(path: &str, bytes: &[u8]) -> bool {
    let is_dead_adr = || {
        adr::parse(stem(path), bytes).is_ok_and(|adr| {
            matches!(adr.statement.status, Some(Status::Superseded | Status::Rejected))
                || !adr.statement.superseded_by.is_empty()
        })
    };
    let may_be_adr = || {
        adr::is_listed(&file_name(path).to_lowercase())
            || words(path).contains(" adr")
            || path.contains("decisions/")
    };
    !is_instruction_file(path)
        && (stem(path).split('/').any(|part| tells_of_the_past(part) || is_dated(part) || is_a_plan(part))
            || path.contains(KIRO_PLANS)
            || (may_be_adr() && is_dead_adr()))
}

/// Whether the name of a file, a folder or a section says that it is about earlier versions.
pub fn tells_of_the_past(name: &str) -> bool {
    let words = words(name);
    let is_about_versions = ["migration", "migrate", "upgrade", "release"]
        .iter()
        .any(|word| words.contains(&format!(" {word} ")) && name.contains(|c: char| c.is_ascii_digit()));
    is_about_versions
        || WORDS_OF_HISTORY.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
        || NAMES_OF_HISTORY.contains(&words.trim())
}

/// Whether the line itself says that what it mentions is gone, or is to go.
pub fn calls_it_gone(line: &str, mention: &str) -> bool {
    const BEFORE: [&str; 7] = [
        " formerly ",
        " previously ",
        " supersedes ",
        " replaces ",
        " removed ",
        " deleted ",
        " renamed from ",
    ];
    const AFTER: [&str; 3] = [" removed ", " deleted ", " renamed "];
    const NEAR: usize = 3;
    static ANY: LazyLock<Regex> = LazyLock::new(|| {
        let words: Vec<&str> = BEFORE.iter().chain(&AFTER).map(|word| word.trim()).collect();
        Regex::new(&format!("(?i-u){}", words.join("|"))).expect("the words are plain")
    });
    let Some((before, after)) =
        Some(line).filter(|line| ANY.is_match(line)).and_then(|line| line.split_once(mention))
    else {
        return false;
    };
    let before: Vec<&str> = before.split_whitespace().collect();
    let before = words(&before[before.len().saturating_sub(NEAR)..].join(" "));
    let after = words(&after.split_whitespace().take(NEAR + 1).collect::<Vec<_>>().join(" "));
    BEFORE.iter().any(|word| before.contains(word)) || AFTER.iter().any(|word| after.contains(word))
}

fn stem(path: &str) -> &str {
    extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}

/// The words of a name in lower case, with a space on both sides of each.
fn words(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !["", "v"].contains(word));
    words.fold(" ".to_owned(), |all, word| format!("{all}{} ", word.to_lowercase()))
}

/// A plan names the code that it is going to replace.
fn is_a_plan(name: &str) -> bool {
    [" plan ", " plans "].iter().any(|word| words(name).ends_with(word))
}

/// Whether the name holds a day or a quarter, as those of plans and reports do.
fn is_dated(name: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let date = "(^|[^0-9])20[0-9]{2}([-_]?(0[1-9]|1[0-2])[-_]?[0-3][0-9]|[-_]?[qQ][1-4])($|[^0-9])";
        Regex::new(date).expect("the pattern is valid")
    });
    name.contains("20") && DATE.is_match(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn history_is_told_from_the_manual_by_its_name() {
        let history = [
            "CHANGELOG.md",
            "pkg/HISTORY.md",
            "docs/release-notes/1.md",
            "docs/migration.md",
            "UPGRADING.md",
            "docs/migration-v1-to-v2.md",
            ".changeset/a.md",
            "docs/plans/2025-03-04-cache.md",
            "tracks/audit_20250304/plan.md",
            "docs/2025-Q3-roadmap.md",
            "specs/cache_plan.md",
            "tasks/completed/12.md",
            ".kiro/specs/cache/design.md",
            "blog/a.md",
        ];
        let manual =
            ["README.md", "RELEASE.md", "docs/migrations.md", "docs/chat-history.md", "blog/AGENTS.md"];
        assert_eq!(history.iter().find(|path| !is_history(path, b"# A")), None);
        assert_eq!(manual.iter().find(|path| is_history(path, b"# A")), None);
    }
}
