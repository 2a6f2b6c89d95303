//! What an ADR says of its own status, and of the ADRs that it replaces or is replaced by.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::{label, pattern};
use crate::model::record::Status;
use crate::text::fences;

/// How one ADR names another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// A link's destination, or a bare file name.
    File(String),
    Number(u32),
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(name) => f.write_str(name),
            Self::Number(number) => write!(f, "ADR {number}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement {
    /// `None` if no status is given, or none that is clear.
    pub status: Option<Status>,
    pub superseded_by: Vec<Reference>,
    pub supersedes: Vec<Reference>,
}

/// adr-tools wrote "superceded" for years.
const WORDS: [(Status, &[&str]); 5] = [
    (
        Status::Accepted,
        &[
            "accepted",
            "approved",
            "adopted",
            "decided",
            "implemented",
            "active",
            "agreed",
            "final",
            "amended",
        ],
    ),
    (Status::Proposed, &["proposed", "pending", "proposal"]),
    (Status::Draft, &["draft", "wip"]),
    (Status::Rejected, &["rejected", "declined", "withdrawn", "abandoned"]),
    (
        Status::Superseded,
        &["superseded", "superceded", "superseeded", "replaced", "deprecated", "obsolete", "retired"],
    ),
];
const DOUBTS: [&str; 6] = ["not", "partially", "partly", "part", "never", "maybe"];

const REPLACED: [&str; 4] = ["superseded by", "superceded by", "superseeded by", "replaced by"];
const REPLACES: [&str; 4] = ["supersedes", "supercedes", "superseeds", "replaces"];

static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[^\]]*\]\([^)]*\)|<!--.*?-->|~~.*?~~"));
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\[[^\]]*\]\(<?([^)#>]+\.md)[^)]*\)|\]\([^)]*\)|([\w./-]+\.md)|[0-9]{4}-[0-9]{2}-[0-9]{2}|(?:(?:ADR|Adr|adr)[-_ #]*|[ ,\[#])([0-9]{1,6})\b",
    )
});

impl Statement {
    /// Reads a status field or section. Of several statuses, the last one stands: they are a history.
    pub fn of_status(text: &str) -> Self {
        let mut statement = Self::default();
        for line in text.lines() {
            let words = label(&LINK.replace_all(line, ""));
            let words: Vec<&str> = words.split(' ').collect();
            let meaning =
                |word: &&str| WORDS.iter().find(|(_, words)| words.contains(word)).map(|(status, _)| *status);
            if words.first().and_then(meaning).is_none()
                || (statement.status.is_some() && words[0] == "amended")
            {
                continue;
            }
            let mut named: Vec<Status> = words.iter().filter_map(meaning).collect();
            named.dedup();
            let is_doubted = words.iter().any(|word| DOUBTS.contains(word));
            statement.status = match named[..] {
                [status] | [Status::Accepted, status @ Status::Superseded] if !is_doubted => Some(status),
                _ => None,
            };
        }
        statement.add_links(text);
        statement
    }

    /// Takes in the clauses that start with "Superseded by" or "Supersedes".
    pub fn add_links(&mut self, text: &str) {
        for (_, line, _) in fences::lines(text).filter(|(_, _, is_fenced)| !is_fenced) {
            let lower = line.to_ascii_lowercase().replace(['-', '_'], " ");
            let find = |verbs: &[&str]| {
                verbs.iter().find_map(|verb| lower.find(verb).map(|start| (start, start + verb.len())))
            };
            let (replaced, replaces) = (find(&REPLACED), find(&REPLACES));
            for (verb, other, list) in
                [(replaced, replaces, &mut self.superseded_by), (replaces, replaced, &mut self.supersedes)]
            {
                let Some((start, end)) = verb.filter(|(start, _)| starts_clause(&line[..*start])) else {
                    continue;
                };
                let clause_end =
                    other.map(|(other, _)| other).filter(|other| *other > start).unwrap_or(line.len());
                for reference in references(line.get(end..clause_end).unwrap_or_default()) {
                    if !list.contains(&reference) {
                        list.push(reference);
                    }
                }
            }
        }
    }
}

/// Whether a verb after this text is about the ADR itself, and about all of it.
fn starts_clause(before: &str) -> bool {
    let clause = label(before.rsplit([',', ';', ':', '(', '|']).next().unwrap_or_default());
    let is_filler = |word: &str| {
        ["", "this", "adr", "decision", "is", "was", "now", "and", "accepted", "deprecated"].contains(&word)
    };
    clause.split(' ').all(is_filler)
}

/// The references at the start of a clause, up to the first words that are no part of a list.
fn references(clause: &str) -> Vec<Reference> {
    let (mut found, mut end) = (Vec::new(), 0);
    for captures in REFERENCE.captures_iter(clause) {
        let span = captures.get_match();
        if !label(&clause[end..span.start()])
            .split(' ')
            .all(|word| ["", "and", "decision", "adr", "adrs"].contains(&word))
        {
            break;
        }
        end = span.end();
        let file = captures.get(1).or(captures.get(2)).map(|file| Reference::File(file.as_str().to_owned()));
        found.extend(file.or_else(|| captures.get(3)?.as_str().parse().ok().map(Reference::Number)));
    }
    found
}
