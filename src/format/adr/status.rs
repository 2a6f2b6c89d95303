//! What an ADR says of its own status, and of the ADRs that it replaces or is replaced by.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::vocabulary::{DOUBTS, FILLERS, REPLACED, REPLACES, label, leading_status, only_status};
use crate::format::{dates, escape, fences};
use crate::model::record::Status;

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

/// What is struck out, and a box that is not ticked with its words.
static UNSAID: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"~~.*?~~|<(?:s|del)>.*?</(?:s|del)>|\[ ?\][^\[]*|[☐⬜][^☐☑☒✅⬜]*"));
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[^\]]*\]\([^)]*\)|</?[a-z][^<>]*>|:[a-z_]+:"));
static OTHER_ADR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u:adr)[-_ #]*[0-9]"));
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\[[^\]]*\]\(<?([^)#>]+\.md)[^)]*\)|\]\([^)]*\)|([\w./-]+\.md)|[0-9]{4}-[0-9]{2}-[0-9]{2}|(?:(?:ADR|Adr|adr)[-_ #]*|[ ,\[#])([0-9]{1,6})\b",
    )
});

/// The words of a line that count. Of `proposed → accepted` they are those after the arrow.
fn spoken(line: &str) -> String {
    let line = UNSAID.replace_all(line, "").replace("->", "→");
    let latest = line.rsplit('→').next().filter(|latest| only_status(latest).is_some());
    label(&LINK.replace_all(latest.unwrap_or(&line), " "))
}

/// Whether a line is a template's "Superseded by: none".
fn is_blank_link(line: &str) -> bool {
    let words = label(line);
    let rest = REPLACED.iter().find_map(|verb| words.strip_prefix(&label(verb)).map(str::trim));
    rest.is_some_and(|rest| ["", "n a", "na", "none", "nothing", "null", "not applicable"].contains(&rest))
        && !line.contains(|c: char| c.is_ascii_digit())
}

/// The status that a line starts with, and whether the rest of the line leaves it clear.
fn read_line(line: &str) -> Option<(Status, bool)> {
    let spoken = spoken(line);
    let words: Vec<&str> = spoken.split(' ').collect();
    let subject = words.iter().take_while(|word| FILLERS.contains(word)).count();
    let first = leading_status(&words[subject..]).or_else(|| leading_status(&words))?;
    let mut named: Vec<Status> =
        (subject..words.len()).filter_map(|at| leading_status(&words[at..])).collect();
    named.dedup();
    let is_plain = !words.iter().any(|word| DOUBTS.contains(word));
    let is_replaced = || words.last().and_then(|word| only_status(word)).is_some() || words.contains(&"by");
    Some(match named[..] {
        [Status::Accepted, Status::Superseded] => (Status::Superseded, is_plain && is_replaced()),
        _ => (first, is_plain && named.len() <= 1),
    })
}

/// The lines above the first section that say, without a label, that the ADR is not in force.
pub fn banners(preamble: &str) -> impl Iterator<Item = &str> {
    let is_banner = |line: &&str| {
        let words = spoken(line);
        let rest: Vec<&str> = words.split(' ').skip_while(|word| FILLERS.contains(word)).collect();
        let speaks_of_itself =
            words.split(' ').take_while(|word| FILLERS.contains(word)).any(|word| word == "this");
        // `Rejected: 2024-01-05` in a list of dates may be about an earlier version, and is only a doubt.
        let is_alone = only_status(&rest.join(" ")).is_some()
            && !line.trim_end_matches(['*', ' ', '|']).ends_with(':')
            && dates::first_in(line).is_none();
        (is_alone || speaks_of_itself)
            && matches!(read_line(line), Some((Status::Rejected | Status::Superseded, true)))
    };
    prose(preamble).filter(is_banner)
}

/// Whether a folder's name, such as `rejected`, says that the ADRs in it are not in force.
pub fn is_named_by_folder(folder: &str) -> bool {
    matches!(only_status(folder), Some(Status::Rejected | Status::Superseded))
        || ["draft", "drafts", "proposed", "archive", "archived"].contains(&folder)
}

/// A line that mentions a rejection or a replacement, other than of an ADR that this one replaces.
pub fn doubt(text: &str) -> Option<String> {
    let is_doubt = |line: &&str| {
        let words = spoken(line);
        let is_end = |word| matches!(only_status(word), Some(Status::Rejected | Status::Superseded));
        words.split(' ').any(is_end)
            && !is_blank_link(line)
            && !words.split(' ').any(|word| REPLACES.contains(&word))
    };
    prose(text).find(is_doubt).map(|line| escape::one_line(line).into_owned())
}

fn prose(text: &str) -> impl Iterator<Item = &str> {
    fences::lines(text).filter(|(_, _, is_fenced)| !is_fenced).map(|(_, line, _)| line)
}

impl Statement {
    /// Reads a status field or section. Several statuses are a history, of which the latest stands.
    pub fn of_status(text: &str) -> Self {
        let mut steps = Vec::new();
        for line in prose(text).filter(|line| !is_blank_link(line)) {
            let Some((status, is_clear)) = read_line(line) else { continue };
            // "Amended by …" and "Proposed by …" under a status are remarks on it.
            let is_remark = ["amended", "proposed by", "review", "decided by", "approved by"]
                .iter()
                .any(|start| spoken(line).starts_with(start));
            if steps.is_empty() || !is_remark {
                steps.push((dates::first_in(line), is_clear.then_some(status)));
            }
        }
        let is_dated = steps.iter().all(|(date, _)| date.is_some());
        if is_dated {
            steps.sort_by_key(|(date, _)| *date);
        }
        let stage = |status: Option<Status>| match status {
            Some(Status::Draft | Status::Proposed) | None => 0,
            Some(Status::Accepted) => 1,
            Some(_) => 2,
        };
        let is_history = is_dated || steps.is_sorted_by_key(|(_, status)| stage(*status));
        let status = steps.last().filter(|_| is_history).and_then(|(_, status)| *status);
        let mut statement = Self { status, ..Self::default() };
        statement.add_links(text);
        statement
    }

    /// Reads each place that gives a status, and gives what they say too. Two that disagree leave it
    /// unclear, except that an accepted ADR may have been superseded since.
    pub fn of_all(texts: &[&str]) -> (Self, Option<String>) {
        let Some((first, others)) = texts.split_first() else { return (Self::default(), None) };
        let (mut statement, mut said) = (Self::of_status(first), (*first).to_owned());
        for text in others {
            statement.add_links(text);
            let Some(other) = Self::of_status(text).status.filter(|other| Some(*other) != statement.status)
            else {
                continue;
            };
            said.extend([" / ", text]);
            statement.status = match (statement.status, other) {
                (Some(Status::Accepted), Status::Superseded)
                | (Some(Status::Superseded), Status::Accepted) => Some(Status::Superseded),
                _ => None,
            };
        }
        (statement, Some(said))
    }

    /// Takes in the clauses that start with "Superseded by" or "Supersedes".
    pub fn add_links(&mut self, text: &str) {
        for line in prose(text) {
            let line = &*UNSAID.replace_all(line, "");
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
    // "ADR 3 is superseded by" is about another.
    let names_another = OTHER_ADR.is_match(before.rsplit([',', ';', ':', '|']).next().unwrap_or_default());
    !names_another
        && clause.split_whitespace().all(|word| FILLERS.contains(&word) || only_status(word).is_some())
}

/// The references at the start of a clause, up to the first words that are no part of a list.
fn references(clause: &str) -> Vec<Reference> {
    let (mut found, mut end) = (Vec::new(), 0);
    for captures in REFERENCE.captures_iter(clause) {
        let span = captures.get_match();
        if !label(&clause[end..span.start()]).split(' ').all(|word| {
            ["", "and", "et", "und", "y", "e", "l", "the", "decision", "adr", "adrs"].contains(&word)
        }) {
            break;
        }
        end = span.end();
        let file = captures.get(1).or(captures.get(2)).map(|file| Reference::File(file.as_str().to_owned()));
        found.extend(file.or_else(|| captures.get(3)?.as_str().parse().ok().map(Reference::Number)));
    }
    found
}
