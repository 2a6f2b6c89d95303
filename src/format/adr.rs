//! Architecture decision records, in the MADR and Nygard styles and their many variations.

mod fields;
mod outline;
mod status;
mod summary;
#[cfg(test)]
mod tests;
mod title;
mod vocabulary;

use std::sync::LazyLock;

use jiff::civil::Date;
use outline::Outline;
use pulldown_cmark::HeadingLevel;
use regex::{Captures, Regex};
use serde_json::Value;
pub use status::{Reference, Statement};
pub use summary::{plain, summary};
use vocabulary::{Topic, label, topic};

use super::record_file::{Document, Unreadable, plain_text};
use super::{dates, escape};
use crate::model::Fields;
use crate::model::record::Status;

/// What one file says.
#[derive(Clone, Debug)]
pub struct Adr {
    pub title: Option<String>,
    /// The first paragraph of the decision, or else of the context, as plain text.
    pub summary: Option<String>,
    /// The status as it was written.
    pub status_text: Option<String>,
    pub statement: Statement,
    /// A line of an ADR in force which suggests that all or part of it is not.
    pub doubt: Option<String>,
    pub date: Option<Date>,
    /// The date as it was written.
    pub date_text: Option<String>,
    /// Whether it has a status or a section on the decision, as a read-me has not.
    pub has_decision: bool,
    pub frontmatter: Fields,
    /// All that follows the frontmatter.
    pub body: String,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:ADR|Adr|adr)[-_ ]?)?([0-9]{1,6})(?:[-_. ]|$)"));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?sm)(^|[^`])<!--.*?-->"));
/// A line break between "superseded by" and the ADR that it names.
static BROKEN_LINK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(ed [Bb]y[*:]*|[Ss]upersedes[*:]*) *\n[\s>*-]*(\[|ADR)"));

/// A longer section, such as one headed "Data", is no date or title.
const LONGEST_VALUE: usize = 200;

/// Reads the file whose path in its folder, without `.md`, is `stem`.
pub fn parse(stem: &str, bytes: &[u8]) -> Result<Adr, Unreadable> {
    let Document { frontmatter, body } = Document::parse(bytes)?;
    let frontmatter = frontmatter.unwrap_or_default();
    // Text pasted from a web page has no-break spaces, which would unmake its headings.
    let visible = COMMENT.replace_all(&body, "$1").replace(['\u{a0}', '\u{202f}', '\u{3000}'], " ");
    let visible = BROKEN_LINK.replace_all(&visible, |found: &Captures| {
        let is_heading = visible[..found.get_match().start()]
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.starts_with('#'));
        if is_heading { found[0].to_owned() } else { format!("{} {}", &found[1], &found[2]) }
    });
    let outline = Outline::of(&visible);
    let stated = stated(&frontmatter, &outline);
    let on = |wanted: Topic| {
        stated.iter().filter(move |(topic, _)| *topic == wanted).map(|(_, text)| text.as_str())
    };

    let heading = |is_top: bool| {
        outline
            .title
            .iter()
            .filter(move |(level, _)| (*level == HeadingLevel::H1) == is_top)
            .map(|(_, name)| name.clone())
    };
    let titles = heading(true)
        .chain(on(Topic::Title).map(|title| escape::one_line(title).into_owned()))
        .chain(heading(false));
    let (titles, marks): (Vec<_>, Vec<_>) = titles.map(|title| title::read(&title)).unzip();

    let mut statuses: Vec<&str> =
        on(Topic::Status).chain(marks.iter().flatten().map(String::as_str)).collect();
    statuses.extend(outline.preamble.into_iter().flat_map(status::banners));
    statuses.extend(stem.rsplit('/').skip(1).find(|folder| status::is_named_by_folder(folder)));
    let (mut statement, status_text) = Statement::of_all(&statuses);
    add_links(&mut statement, &frontmatter, &outline);
    let is_in_force = status_text.is_none() || statement.status == Some(Status::Accepted);
    let doubt =
        statuses.iter().chain(&outline.preamble).filter(|_| is_in_force).find_map(|text| status::doubt(text));

    let date_text = on(Topic::Date).next().or(on(Topic::OtherDate).next());
    // The date beside "superseded" is that of a later change of mind.
    let beside_status = || {
        on(Topic::Status).filter(|_| statement.status != Some(Status::Superseded)).find_map(dates::first_in)
    };
    let date =
        date_text.map_or_else(|| dates::leading(own_name(stem)).or_else(beside_status), dates::first_in);

    let decision = outline.section(Topic::Outcome).or(outline.section(Topic::Decision));
    Ok(Adr {
        title: titles.into_iter().flatten().next(),
        summary: decision.into_iter().chain(outline.section(Topic::Context)).find_map(summary::summary),
        has_decision: decision.is_some() || status_text.is_some(),
        status_text: status_text.map(|text| escape::one_line(&text).into_owned()),
        statement,
        doubt,
        date,
        date_text: date_text.map(|text| escape::one_line(text).into_owned()),
        frontmatter,
        body,
    })
}

/// The name that tells an ADR from the others: its file's, or its folder's for `0007-x/README`.
pub fn own_name(stem: &str) -> &str {
    let mut names = stem.rsplit('/');
    let file = names.next().unwrap_or(stem);
    let is_index = ["readme", "index"].iter().any(|index| file.eq_ignore_ascii_case(index));
    let is_adr = |folder: &&str| is_listed(folder) && folder.contains(char::is_alphabetic);
    names.next().filter(|folder| is_index && is_adr(folder)).unwrap_or(file)
}

/// Whether a name starts with a number or a date.
pub fn is_listed(name: &str) -> bool {
    number(name).is_some() || dates::leading(name).is_some()
}

/// The number that a file's name starts with, unless that is a date.
pub fn number(stem: &str) -> Option<u32> {
    if dates::leading(stem).is_some() { None } else { NUMBER.captures(stem)?[1].parse().ok() }
}

/// All that the file states of itself: in its frontmatter, in labelled fields, and in sections.
fn stated(frontmatter: &Fields, outline: &Outline) -> Vec<(Topic, String)> {
    let mut stated: Vec<_> =
        frontmatter.iter().filter_map(|(key, value)| Some((topic(key)?, as_text(value)?))).collect();
    stated.extend(outline.preamble.into_iter().chain(outline.all(Topic::Metadata)).flat_map(fields::read));
    let sections = outline.sections.iter().filter(|section| !section.text.is_empty());
    let sections = sections
        .filter(|section| section.topic == Some(Topic::Status) || section.text.len() <= LONGEST_VALUE);
    stated.extend(sections.filter_map(|section| Some((section.topic?, section.text.to_owned()))));
    let dated = outline.all(Topic::Status).flat_map(fields::read);
    stated.extend(dated.filter(|(topic, _)| matches!(topic, Topic::Date | Topic::OtherDate)));
    // Further down, a label may belong to something else, so it counts only for want of another.
    let footer =
        outline.sections.last().and_then(|last| last.text.rsplit_once("\n---")).map(|(_, footer)| footer);
    let further =
        outline.all(Topic::Outcome).chain(outline.all(Topic::Decision)).chain(footer).flat_map(fields::read);
    for (topic, value) in further {
        let is_plain = match topic {
            Topic::Status => Statement::of_status(&value).status.is_some(),
            Topic::Date | Topic::OtherDate => dates::first_in(&value).is_some(),
            _ => false,
        };
        if is_plain && stated.iter().all(|(known, _)| *known != topic) {
            stated.push((topic, value));
        }
    }
    stated
}

fn add_links(statement: &mut Statement, frontmatter: &Fields, outline: &Outline) {
    let keys = frontmatter.iter().filter_map(|(key, value)| Some((key.as_str(), as_text(value)?)));
    let sections =
        outline.sections.iter().map(|section| (section.name.as_str(), section.text.replace('\n', " ")));
    for (name, value) in keys.chain(sections) {
        match label(name).replace(' ', "").as_str() {
            "supersededby" | "supercededby" | "replacedby" => {
                statement.add_links(&format!("superseded by {value}"))
            }
            "supersedes" | "supercedes" | "replaces" => statement.add_links(&format!("supersedes {value}")),
            _ => {}
        }
    }
    let sections =
        [Topic::Metadata, Topic::Links, Topic::Status].into_iter().flat_map(|topic| outline.all(topic));
    outline.preamble.into_iter().chain(sections).for_each(|text| statement.add_links(text));
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => Some(items.iter().filter_map(as_text).collect::<Vec<_>>().join(", ")),
        scalar => plain_text(scalar),
    }
    .filter(|text| !text.trim().is_empty())
}
