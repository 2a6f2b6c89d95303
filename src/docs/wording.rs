//! What the words of a name, a heading or a line say of the time that it speaks of.

use std::sync::LazyLock;

use regex::bytes::Regex;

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
const NAMES_OF_HISTORY: [&str; 15] = [
    "changes",
    "updates",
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

/// A file or a title with one of these in it belongs to one piece of work.
const WORDS_OF_WORK: [&str; 13] = [
    "roadmap",
    "rfc",
    "prd",
    "postmortem",
    "post mortem",
    "retrospective",
    "investigation",
    "diary",
    "historical",
    "implementation notes",
    "implementation status",
    "design doc",
    "design document",
];
/// These do so only as the last of several words: `cache-proposal`, but not the `SUMMARY` of a book.
const ENDINGS_OF_WORK: [&str; 10] = [
    "summary", "report", "analysis", "audit", "findings", "proposal", "plan", "fixes", "progress", "complete",
];
const FOLDERS_OF_WORK: [&str; 19] = [
    "spec",
    "specs",
    "specification",
    "specifications",
    "rfc",
    "rfcs",
    "prds",
    "proposals",
    "research",
    "investigations",
    "analysis",
    "reports",
    "postmortems",
    "notes",
    "ai notes",
    "thoughts",
    "ideas",
    "chats",
    "transcripts",
];

/// The sections of an ADR that tell how things were before it, or how they might have been.
const BEFORE_A_DECISION: [&str; 4] = ["context", "problem", "options", "alternatives"];

/// Whether the name of a file, a folder or a section says that it is about earlier versions.
pub fn tells_of_the_past(name: &str) -> bool {
    let words = words(name);
    let is_about_versions = name.contains(|c: char| c.is_ascii_digit())
        && has_any(&words, &["migration", "migrate", "upgrade", "release"]);
    is_about_versions || has_any(&words, &WORDS_OF_HISTORY) || NAMES_OF_HISTORY.contains(&words.trim())
}

/// Whether the name of a file or a folder is that of a plan, or holds a day or a quarter.
pub fn is_dated_or_a_plan(name: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let date = "(?-u)(^|[^0-9])20[0-9]{2}([-_]?(0[1-9]|1[0-2])[-_]?[0-3][0-9]|[-_]?[qQ][1-4])($|[^0-9])";
        Regex::new(date).expect("the pattern is valid")
    });
    (name.contains("20") && DATE.is_match(name.as_bytes())) || ends_in_any(&words(name), &["plan", "plans"])
}

/// Whether a file's name or a title is that of a report, a proposal, or one numbered phase or issue.
pub fn names_a_piece_of_work(name: &str) -> bool {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        let part = r"(?i:(^|[^a-z])(phase|sprint|issue|pr)[-_ #]*[0-9])";
        // Enhancement and improvement proposals: `KEP-12`, or `PEP XXXX` before it has a number.
        let proposal = r"^[A-Z]{0,2}[EI]P[- ][0-9X]";
        Regex::new(&format!("(?-u){part}|{proposal}")).expect("the patterns are valid")
    });
    let words = words(name);
    has_any(&words, &WORDS_OF_WORK)
        || (words.trim().contains(' ') && ends_in_any(&words, &ENDINGS_OF_WORK))
        || NUMBERED.is_match(name.as_bytes())
}

pub fn names_a_folder_of_work(name: &str) -> bool {
    FOLDERS_OF_WORK.contains(&words(name).trim())
}

pub fn comes_before_a_decision(heading: &str) -> bool {
    has_any(&words(heading), &BEFORE_A_DECISION)
}

/// Whether a line at the top of a document gives the day or the state of its work, or calls it outdated.
pub fn dates_a_document(line: &str) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        let day = r"^\W*(\w+ )?(date|created|completed|generated)\W*:.*20[0-9]{2}";
        let state = r"^\W*(\w+ )?status\W*:\W*(implemented|complete|done|shipped|resolved|draft|propos|plan|in progress)";
        let notice = r"^\W*(\w+\W+)?this \w+ is (now )?(archived|historical|outdated|obsolete|superseded)";
        Regex::new(&format!("(?i-u){day}|{state}|{notice}")).expect("the patterns are valid")
    });
    SIGN.is_match(line.as_bytes())
}

/// Whether the line itself says that what it mentions is gone, is to go, or is not to be used.
pub fn calls_it_gone(line: &str, mention: &str) -> bool {
    const BEFORE: [&str; 10] = [
        " instead of ",
        " rather than ",
        " no longer ",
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
        Some(line).filter(|line| ANY.is_match(line.as_bytes())).and_then(|line| line.split_once(mention))
    else {
        return false;
    };
    let before: Vec<&str> = before.split_whitespace().collect();
    let before = words(&before[before.len().saturating_sub(NEAR)..].join(" "));
    let after = words(&after.split_whitespace().take(NEAR + 1).collect::<Vec<_>>().join(" "));
    BEFORE.iter().any(|word| before.contains(word)) || AFTER.iter().any(|word| after.contains(word))
}

/// Whether the line links to the path that it mentions at a fixed commit, where it stays.
pub fn links_to_its_commit(line: &str, mention: &str) -> bool {
    let is_commit =
        |revision: &str| revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut links = line.split("/blob/").skip(1).filter_map(|rest| rest.split_once('/'));
    links.any(|(revision, path)| is_commit(revision) && path.starts_with(mention))
}

/// The words of a name in lower case, with a space on both sides of each.
fn words(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !["", "v"].contains(word));
    words.fold(" ".to_owned(), |all, word| format!("{all}{} ", word.to_lowercase()))
}

fn has_any(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
}

fn ends_in_any(words: &str, endings: &[&str]) -> bool {
    words.split_whitespace().next_back().is_some_and(|last| endings.contains(&last))
}
