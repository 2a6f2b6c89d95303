//! Imports the prose on subsystems and on the project, which each version of the store keeps in another place.

use super::importer::{Importer, paragraphs, provenance};
use crate::format::amanuensis::{self as rows, Survey};
use crate::model::entities::{Narrative, Provenance, Subsystem};
use crate::model::vocabulary::NarrativeSection;
use crate::model::{Draft, EntityType, Id, Operation, Result};
use crate::survey::narratives;
use crate::survey::write::SurveyWrite;

/// A text with its origin.
type Passage = (String, Provenance);

/// The kind and the id of what a text is about.
type Subject<'a> = (&'a str, &'a str);

const PROJECT: Subject = ("project", "project");
const SECTIONS: [NarrativeSection; 3] =
    [NarrativeSection::Structure, NarrativeSection::ConcernReasoning, NarrativeSection::Challenge];

pub fn purpose(survey: &Survey, subsystem: &str) -> Option<String> {
    explanation(survey, ("subsystem", subsystem), "purpose").map(|(text, _)| text)
}

/// The narratives of the subsystem that the source calls `name`. Its account leads its `structure`.
pub fn import_sections(importer: &mut Importer, name: &str, subsystem: &Id<Subsystem>) -> Result<()> {
    let (survey, subject) = (importer.survey, ("subsystem", name));
    for section in SECTIONS {
        let id = subsystem.narrative(section);
        if !importer.is_new(&id)? {
            continue;
        }
        let is_structure = section == NarrativeSection::Structure;
        let mut passages = Vec::from_iter(explanation(survey, subject, "account").filter(|_| is_structure));
        passages.extend(narratives_of(survey, subject, |row| row.section == section.as_str()));
        if is_structure && passages.is_empty() {
            passages = descriptions(importer, name, subsystem);
        }
        if let Some((body, recorded)) = joined(passages) {
            let edit = Narrative::create(&id).subsystem_id(subsystem).section(section);
            importer.push(edit.body(body).recorded(&recorded));
        }
    }
    Ok(())
}

/// The project's purpose, its account and its narratives, in that order.
pub fn import_overview(importer: &mut Importer) -> Result<()> {
    let survey = importer.survey;
    let explained = ["purpose", "account"].into_iter().filter_map(|slot| explanation(survey, PROJECT, slot));
    if let Some((body, recorded)) =
        joined(explained.chain(narratives_of(survey, PROJECT, |_| true)).collect())
        && importer.is_new(&Narrative::overview_id())?
    {
        let edit = narratives::overview(importer.tx, &body)?.recorded(&recorded);
        SurveyWrite::open(importer.tx, None)?.record(Draft::new(Operation::RecordOverview, edit))?;
    }
    Ok(())
}

/// As one text, with the origin of the last.
fn joined(passages: Vec<Passage>) -> Option<Passage> {
    let (texts, mut origins): (Vec<_>, Vec<_>) = passages.into_iter().unzip();
    paragraphs(texts.into_iter().map(Some)).zip(origins.pop())
}

/// The body of a row that was declined or withdrawn is only the reason for that.
fn holds_prose(disposition: &str) -> bool {
    matches!(disposition, "recorded" | "imported")
}

/// The latest text for one slot.
fn explanation(survey: &Survey, subject: Subject, slot: &str) -> Option<Passage> {
    let is_meant =
        |row: &&rows::Explanation| (&*row.subject_type, &*row.subject_id) == subject && row.slot == slot;
    let row = survey.explanations.iter().rfind(is_meant).filter(|row| holds_prose(&row.disposition))?;
    Some((row.body.clone(), provenance(&row.recorded_at, &row.ref_sha)))
}

/// The latest text for each section and topic, under the topic as its heading.
fn narratives_of(
    survey: &Survey,
    subject: Subject,
    is_wanted: impl Fn(&rows::Narrative) -> bool,
) -> Vec<Passage> {
    let mut latest: Vec<&rows::Narrative> = Vec::new();
    let about = survey.narratives.iter().filter(|row| (&*row.subject_type, &*row.subject_id) == subject);
    for row in about.filter(|row| is_wanted(row)) {
        match latest.iter_mut().find(|other| (&other.section, &other.topic) == (&row.section, &row.topic)) {
            Some(earlier) => *earlier = row,
            None => latest.push(row),
        }
    }
    let passage = |row: &rows::Narrative| {
        let heading = row.topic.as_ref().map(|topic| format!("### {topic}\n\n")).unwrap_or_default();
        (heading + &row.body, provenance(&row.recorded_at, &row.ref_sha))
    };
    latest.into_iter().filter(|row| holds_prose(&row.disposition)).map(passage).collect()
}

/// The files that describe a subsystem. An early store has them beside it, and a later one has copies.
fn descriptions(importer: &mut Importer, name: &str, subsystem: &Id<Subsystem>) -> Vec<Passage> {
    let (survey, source) = (importer.survey, importer.source);
    let is_withdrawn = |path: &str| survey.artifact_withdrawals.iter().any(|row| row.path == path);
    let is_about = |id: &Option<String>| id.as_deref() == Some(name);
    let copies = survey.kept_artifacts.iter().filter(|copy| copy.kind == "subsystem-survey");
    let mut passages: Vec<Passage> = copies
        .filter(|copy| is_about(&copy.subsystem_id) && !is_withdrawn(&copy.path))
        .map(|copy| (copy.body.clone(), provenance(&copy.written_at, &copy.registered_ref_sha)))
        .collect();
    let is_copied = |path: &str| survey.kept_artifacts.iter().any(|copy| copy.path == path);
    let files =
        source.descriptions.iter().filter(|(file, _)| is_about(&file.subsystem_id) && !is_copied(&file.path));
    for (file, text) in files {
        match text {
            Ok(text) => passages.push((text.clone(), provenance(&file.written_at, &file.ref_sha))),
            Err(why) => {
                importer.remark(subsystem, format!("its description {} was not read: {why}", file.path))
            }
        }
    }
    passages
}
