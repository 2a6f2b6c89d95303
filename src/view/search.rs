//! The data that the search box reads, as a script, because a page opened from disk may not fetch.

use serde_json::{Value, json};

use super::content::Content;
use super::files::{has_page, path_href};
use super::rows::type_name;
use crate::model::entities::SurveyEntity;
use crate::model::record::RecordType;
use crate::model::{Item, Kind, Result};
use crate::search::{IRREGULAR, STOP_WORDS};

/// A longer text is searched only this far.
const MAX_TEXT_BYTES: usize = 16 << 10;

const KINDS: [Kind; 11] = {
    use Kind::*;
    [Record, Finding, Claim, Subsystem, Term, Seam, Disposition, Narrative, Note, Contradiction, Carried]
};

/// Each item is `[page, title, id, description, text]`. Among equal matches the earlier one comes first.
pub fn script(content: &Content) -> Result<String> {
    let tree = content.tree()?;
    let mut searched: Vec<&Item> = KINDS.into_iter().flat_map(|kind| content.all(kind)).collect();
    searched.sort_by_key(|item| !item.is_live());
    let mut items: Vec<Value> = Vec::new();
    for item in searched {
        let row = content.row(item)?;
        let labels = [type_name(item)].into_iter().chain(row.badges.iter().map(|badge| badge.label.as_str()));
        let (description, text) = (labels.collect::<Vec<_>>().join(" · "), one_line(&texts(content, item)?));
        items.extend(row.link.href.map(|href| json!([href, row.link.title, row.id, description, text])));
    }
    for (path, file) in tree.files.iter().filter(|(_, file)| has_page(file)) {
        let description = format!("file · {}", file.standing().label().to_lowercase());
        items.push(json!([path_href(tree, path), path, "", description, ""]));
    }
    let data = json!({"stopWords": STOP_WORDS, "irregular": IRREGULAR, "items": items});
    Ok(format!("window.fieldbookSearch = {data};\n"))
}

/// What is searched of an item beyond its id and the start of its title. What is short comes before a
/// record's body, which may be cut.
fn texts(content: &Content, item: &Item) -> Result<Vec<String>> {
    let mut texts = Vec::from_iter(item.description().map(str::to_owned));
    texts.extend(item.checks().describe());
    let entity = match item {
        Item::Survey(entity, _) => entity,
        Item::Record(record) => {
            texts.extend(record.tags().into_iter().map(str::to_owned));
            texts.extend(record.anchors().iter().map(|anchor| anchor.label()));
            texts.push(record.body().to_owned());
            return Ok(texts);
        }
    };
    let own = match entity {
        SurveyEntity::Finding(finding) => vec![finding.business_context.as_ref()],
        SurveyEntity::Claim(claim) => vec![claim.claim_key.as_ref(), claim.subject_id.as_ref()],
        SurveyEntity::Subsystem(subsystem) => vec![subsystem.scope.as_ref(), subsystem.notes.as_ref()],
        SurveyEntity::Seam(seam) => vec![seam.ordering_assumption.as_ref(), seam.notes.as_ref()],
        SurveyEntity::Narrative(narrative) => vec![Some(&narrative.body)],
        SurveyEntity::Note(note) => vec![note.location.as_ref(), note.follow_up.as_ref()],
        _ => Vec::new(),
    };
    texts.extend(own.into_iter().flatten().cloned().chain([item.title().to_owned()]));
    let citations = content.citations(entity.listed_evidence())?;
    texts.extend(citations.into_iter().flat_map(|citation| [citation.link.title, citation.id]));
    Ok(texts)
}

/// The texts on one line, without the headings that every record of a type has.
fn one_line(texts: &[String]) -> String {
    let is_section = |name: &str| RecordType::ALL.iter().any(|kind| kind.sections().contains(&name));
    let is_own = |line: &&str| !line.strip_prefix("## ").is_some_and(is_section);
    let words = texts.iter().flat_map(|text| text.lines()).filter(is_own).flat_map(str::split_whitespace);
    let mut line = words.collect::<Vec<_>>().join(" ");
    line.truncate(line.floor_char_boundary(MAX_TEXT_BYTES));
    line
}
