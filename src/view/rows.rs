//! One line about any item, the same in every list, heading and search result.

use serde::Serialize;

use super::badges::{Badge, Tone};
use super::content::Content;
use super::html::shorten;
use super::route::{Collection, anchor};
use super::templates::day;
use crate::knowledge::{Knowledge, State};
use crate::model::entities::SurveyEntity;
use crate::model::record::{Record, Stamp, Standing};
use crate::model::{Item, Key, Kind, Result, Warning, is_human, time};
use crate::survey::next_step::NextStep;

const TITLE_COLUMNS: usize = 220;
const DETAIL_COLUMNS: usize = 180;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Link {
    pub title: String,
    /// Absent if the thing is not in this checkout, or has no place on the site.
    pub href: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    pub id: String,
    /// `<kind>:<id>`, unless the row is about no item.
    pub key: Option<String>,
    #[serde(flatten)]
    pub link: Link,
    pub detail: String,
    pub badges: Vec<Badge>,
    /// What a list can be filtered by.
    pub facets: Vec<(&'static str, Vec<String>)>,
    #[serde(skip)]
    pub state: Option<State>,
    /// Without the routine ones.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// What a subsystem needs in order to deserve its status again.
    #[serde(skip)]
    pub lapsed_gates: Vec<NextStep>,
}

impl Link {
    pub fn to(item: &Item, href: Option<String>) -> Self {
        Self { title: shorten(item.title(), TITLE_COLUMNS), href }
    }
}

impl Row {
    pub fn new(id: &str, link: Link) -> Self {
        Self { id: id.to_owned(), link, ..Self::default() }
    }

    pub fn detail(mut self, parts: &[&str]) -> Self {
        let parts: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
        self.detail = shorten(&parts.join(" · "), DETAIL_COLUMNS);
        self
    }

    /// Puts a word before the detail.
    pub fn labelled(self, label: &str) -> Self {
        let detail = self.detail.clone();
        self.detail(&[label, &detail])
    }

    pub fn facet<'v>(mut self, name: &'static str, values: impl IntoIterator<Item = &'v str>) -> Self {
        let values = values.into_iter().map(facet_value).filter(|value| !value.is_empty());
        self.facets.push((name, values.collect()));
        self
    }

    pub fn badge(mut self, badge: Option<impl Into<Badge>>) -> Self {
        self.badges.extend(badge.map(Into::into));
        self
    }

    /// A badge by whose word the list can also be filtered.
    fn filter_badge(self, name: &'static str, badge: Option<impl Into<Badge>>) -> Self {
        let badge: Option<Badge> = badge.map(Into::into);
        self.facet(name, badge.as_ref().map(|badge| badge.label.as_str())).badge(badge)
    }
}

pub fn facet_value(text: &str) -> String {
    shorten(text, 100)
}

/// A record's type, or else the kind of the entity.
pub fn type_name(item: &Item) -> &str {
    match item {
        Item::Record(record) => record.type_name(),
        Item::Survey(SurveyEntity::Disposition(_), _) => "verdict",
        Item::Survey(..) => item.kind().as_str(),
    }
}

impl Content<'_> {
    pub fn link(&self, key: &Key) -> Link {
        let id = key.id.as_str();
        let Some(item) = self.item(key) else {
            return Link { title: shorten(id, TITLE_COLUMNS), href: None };
        };
        let owner = item.subsystem_id().map(|id| Key::new(Kind::Subsystem, id));
        let owner_page = || owner.as_ref().and_then(|owner| self.link(owner).href);
        let within = |page: &str| format!("{page}#{}", anchor(key.kind, id));
        let href = match key.kind {
            Kind::Record | Kind::Finding | Kind::Claim | Kind::Subsystem | Kind::Evidence => {
                Some(Collection::Items(key.kind).href(id))
            }
            Kind::Seam | Kind::Term => Some(within("subsystems.html")),
            Kind::Note | Kind::Contradiction | Kind::Carried => Some(within("notes.html")),
            Kind::Disposition => owner_page().map(|page| within(&page)),
            Kind::Narrative if owner.is_none() => Some("index.html".to_owned()),
            Kind::Narrative | Kind::File => owner_page(),
            Kind::Reconciliation => Some("files.html".to_owned()),
            Kind::Session | Kind::Concern => None,
        };
        Link::to(item, href)
    }

    /// As [`Content::row`], with a bare id for what this checkout lacks.
    pub fn row_of(&self, key: &Key) -> Result<Row> {
        self.item(key).map_or_else(|| Ok(Row::new(&key.id, self.link(key))), |item| self.row(item))
    }

    pub fn rows<'i>(&self, items: impl IntoIterator<Item = &'i Item>) -> Result<Vec<Row>> {
        items.into_iter().map(|item| self.row(item)).collect()
    }

    /// Rows for a list that mixes kinds, so that each says which it is.
    pub fn mixed_rows(&self, keys: impl IntoIterator<Item = Key>) -> Result<Vec<Row>> {
        let row = |key: Key| self.item(&key).map_or_else(|| self.row_of(&key), |item| self.mixed_row(item));
        keys.into_iter().map(row).collect()
    }

    pub fn mixed_row(&self, item: &Item) -> Result<Row> {
        let row = self.row(item)?;
        Ok(if item.kind() == Kind::Record { row } else { row.labelled(type_name(item)) })
    }

    /// The row that heads an item's own page, whose drift names the commits behind it.
    pub fn heading_row(&self, item: &Item) -> Result<Row> {
        let mut row = self.row(item)?;
        self.knowledge.name_commits(item, &mut row.warnings)?;
        Ok(row)
    }

    pub fn row(&self, item: &Item) -> Result<Row> {
        Row::of(&self.knowledge, item, self.link(&item.key()))
    }
}

impl Row {
    /// `knowledge` is that of the base which holds the item.
    pub fn of(knowledge: &Knowledge, item: &Item, link: Link) -> Result<Self> {
        let (key, state) = (item.key(), knowledge.state(item)?);
        let mut row = Row::new(&key.id, link);
        (row.key, row.state) = (Some(format!("{}:{}", key.kind, key.id)), Some(state));
        row.warnings = knowledge.warnings(item)?.into_iter().filter(|it| !it.is_routine()).collect();
        let shown = row.warnings.iter().filter(|it| !matches!(it, Warning::Superseded { .. }));
        let mut flags: Vec<Badge> = shown.map(Badge::from).collect();
        match item {
            Item::Survey(SurveyEntity::Subsystem(subsystem), _) => {
                row.lapsed_gates = knowledge.lapsed_gates(subsystem)?;
                flags.extend((!row.lapsed_gates.is_empty()).then(Badge::lapsed));
            }
            Item::Survey(SurveyEntity::Finding(finding), _) => {
                flags.extend(knowledge.base.store().is_provisional(finding)?.then(Badge::provisional));
            }
            _ => {}
        }
        let mut state_badge = Badge::from(state);
        // Green would tell the reader to rely on it.
        if state_badge.tone == Tone::Good
            && flags.iter().any(|flag| matches!(flag.tone, Tone::Warn | Tone::Bad))
        {
            (state_badge.tone, state_badge.meaning) = (Tone::Plain, String::new());
        }
        row.badges = flags.clone();
        let row = row.describe(knowledge, item, (state != State::Current).then_some(state_badge))?;
        Ok(row.facet("flag", flags.iter().map(|flag| flag.label.as_str())))
    }

    fn describe_record(self, record: &Record, state: Option<Badge>) -> Self {
        let (Stamp { at, by, .. }, status) = (record.generated(), record.status());
        let author_kind = record.generated_by().map(|by| if is_human(by) { "people" } else { "agents" });
        self.detail(&[record.type_name(), &day(at), by, record.description().unwrap_or_default()])
            .facet("type", [record.type_name()])
            .badge(record.is_blocking().then(|| Badge::plain("blocking")))
            .filter_badge("standing", state)
            .badge((record.standing() == Standing::Unsettled).then(|| Badge::plain(status.as_str())))
            .facet("status", [status.as_str()])
            .facet("tag", record.tags())
            .facet("author", author_kind.into_iter().chain([by]))
            .facet("month", time::parse(at).map(|at| at.strftime("%Y-%m").to_string()).as_deref())
    }

    /// Adds what is particular to the item's kind, and its state.
    fn describe(self, knowledge: &Knowledge, item: &Item, state: Option<Badge>) -> Result<Self> {
        let description = item.description().unwrap_or_default();
        let entity = match item {
            Item::Survey(entity, _) => entity,
            Item::Record(record) => return Ok(self.describe_record(record, state)),
        };
        let subsystem = item.subsystem_id().unwrap_or_default();
        let row = match entity {
            SurveyEntity::Finding(_) => self.detail(&[subsystem, &first_place(knowledge, entity)?]),
            SurveyEntity::Claim(claim) => self
                .detail(&[subsystem, &first_place(knowledge, entity)?])
                .filter_badge("kind", claim.epistemic_kind.map(|kind| Badge::word(kind.word(), Tone::Plain))),
            SurveyEntity::Seam(seam) => self.detail(&seam.parties().map(|party| party.as_str())),
            SurveyEntity::Note(note) => self
                .detail(&[note.location.as_deref().unwrap_or_default()])
                .badge(Some(Badge::plain(&note.category))),
            SurveyEntity::Contradiction(contradiction) => self.detail(&[&contradiction.a, &contradiction.b]),
            _ => self.detail(&[description]),
        };
        Ok(row
            .filter_badge("severity", item.severity())
            .filter_badge("state", state)
            .facet("subsystem", [subsystem]))
    }
}

/// Where the code that it rests on is, or for a closed item the code that it cited.
fn first_place(knowledge: &Knowledge, entity: &SurveyEntity) -> Result<String> {
    let mut evidence = entity.judged_evidence().into_iter().chain(entity.listed_evidence());
    let Some(first) = evidence.next() else { return Ok(String::new()) };
    Ok(knowledge.evidence(first)?.place().map(|place| place.to_string()).unwrap_or_default())
}
