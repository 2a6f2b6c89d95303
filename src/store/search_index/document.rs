//! Which text of an entity is searched, and how much each part counts.

use crate::format::tokenizer;
use crate::model::entities::SurveyEntity;
use crate::model::record::{self, ANCHORS};
use crate::model::{Fields, Kind, ids};

/// In the order of [`Kind`].
pub const SEARCHED_KINDS: [Kind; 6] =
    [Kind::Record, Kind::Disposition, Kind::Claim, Kind::Finding, Kind::Term, Kind::Note];

/// The searched text of one entity, the weightiest first.
#[derive(Default)]
pub struct Document<'a> {
    title: Vec<&'a str>,
    summary: Vec<&'a str>,
    body: &'a str,
    facets: Vec<Facet<'a>>,
}

/// Something that a search can be narrowed to. It is indexed as a word that nobody can type.
#[derive(Clone, Copy)]
pub enum Facet<'a> {
    Kind(Kind),
    /// Any kind but a record.
    Survey,
    Type(&'a str),
    Tag(&'a str),
}

/// A document as the index holds it: the words of its title, summary, body and facets.
pub type Columns = [String; 4];

impl<'a> Document<'a> {
    /// `None` for a kind that is not searched.
    pub fn of_survey(id: &'a str, entity: &'a SurveyEntity) -> Option<Self> {
        let text = |text: &'a Option<String>| text.as_deref().unwrap_or_default();
        let (title, summary): (&str, Vec<&str>) = match entity {
            SurveyEntity::Claim(claim) => (claim.key(), vec![&claim.statement]),
            SurveyEntity::Finding(finding) => (&finding.symptom, vec![&finding.root_cause]),
            SurveyEntity::Term(term) => ("", vec![&term.gloss]),
            SurveyEntity::Disposition(verdict) => ("", vec![text(&verdict.rationale)]),
            SurveyEntity::Note(note) => {
                ("", vec![&note.observation, &note.category, text(&note.location), text(&note.follow_up)])
            }
            _ => return None,
        };
        let facets = vec![Facet::Kind(entity.kind()), Facet::Survey];
        Some(Self { title: vec![id, title], summary, body: "", facets })
    }

    pub fn of_record(id: &'a str, fields: &'a Fields) -> Self {
        let tags = record::tags(fields);
        let anchors = fields.list(ANCHORS).iter().flat_map(|anchor| [&anchor["file"], &anchor["symbol"]]);
        let mut summary = vec![record::description(fields).unwrap_or_default()];
        summary.extend(tags.into_iter().chain(anchors.filter_map(|part| part.as_str())));
        let mut facets = vec![Facet::Kind(Kind::Record), Facet::Type(record::type_name(fields))];
        facets.extend(record::tags_to_find(fields).into_iter().map(Facet::Tag));
        Self {
            title: vec![id, record::title(fields).unwrap_or_default()],
            summary,
            body: fields.body(),
            facets,
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.title.iter().chain(&self.summary).copied().chain([self.body])
    }

    pub fn columns(&self) -> Columns {
        let facets: Vec<String> = self.facets.iter().map(|facet| facet.word()).collect();
        let [title, summary] = [&self.title, &self.summary].map(|texts| tokenizer::indexed(&texts.join(" ")));
        [title, summary, tokenizer::indexed(self.body), facets.join(" ")]
    }
}

impl Facet<'_> {
    /// It ends in a digit, so that the stemmer leaves it alone.
    pub fn word(self) -> String {
        let digest = |value: &str| ids::fingerprint(value.trim().to_lowercase().as_bytes()).cast_unsigned();
        match self {
            Facet::Kind(kind) => format!("§{kind}0"),
            Facet::Survey => "§survey0".to_owned(),
            Facet::Type(name) => format!("§type{:x}0", digest(name)),
            Facet::Tag(tag) => format!("§tag{:x}0", digest(tag)),
        }
    }
}
