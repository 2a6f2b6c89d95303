//! One line about any record or entity, the same in every list, link and search result.

use serde::Serialize;

use super::badges::{Badge, Flag, Tone};
use super::content::Content;
use super::html::shorten;
use super::route::{Collection, anchor};
use crate::model::record::Record;
use crate::model::vocabulary::{
    CarriedOutcome, Disposition, EpistemicKind, ResolutionState, SubsystemStatus,
};
use crate::model::{Entity, Key, Kind, survey, time};
use crate::survey::findings::is_provisional;

const TITLE_COLUMNS: usize = 220;
const DETAIL_COLUMNS: usize = 180;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Link {
    pub title: String,
    /// Absent if the thing is not in this checkout, or has no place on the site.
    pub href: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub id: String,
    #[serde(flatten)]
    pub link: Link,
    pub detail: String,
    pub badges: Vec<Badge>,
    /// What a list can be filtered by.
    pub facets: Vec<(&'static str, Vec<String>)>,
    #[serde(skip)]
    pub flags: Vec<Flag>,
}

impl Row {
    pub fn new(id: &str, link: Link) -> Self {
        Self { id: id.to_owned(), link, detail: String::new(), badges: vec![], facets: vec![], flags: vec![] }
    }

    fn detail(mut self, parts: &[&str]) -> Self {
        let parts: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
        self.detail = shorten(&parts.join(" · "), DETAIL_COLUMNS);
        self
    }

    fn facet<'v>(mut self, name: &'static str, values: impl IntoIterator<Item = &'v str>) -> Self {
        let values = values.into_iter().map(facet_value).filter(|value| !value.is_empty());
        self.facets.push((name, values.collect()));
        self
    }

    pub fn badge(mut self, badge: Option<impl Into<Badge>>) -> Self {
        self.badges.extend(badge.map(Into::into));
        self
    }

    /// A badge by whose word the list can also be filtered.
    fn mark(self, name: &'static str, badge: Option<impl Into<Badge>>) -> Self {
        let badge: Option<Badge> = badge.map(Into::into);
        self.facet(name, badge.as_ref().map(|badge| badge.label.as_str())).badge(badge)
    }

    fn flags(mut self, flags: impl IntoIterator<Item = Option<Flag>>) -> Self {
        self.flags = flags.into_iter().flatten().collect();
        let badges: Vec<Badge> = self.flags.iter().map(|&flag| flag.into()).collect();
        self.badges.splice(..0, badges.iter().cloned());
        self.facet("flag", badges.iter().map(|badge| badge.label.as_str()))
    }
}

pub fn facet_value(text: &str) -> String {
    shorten(text, 100)
}

impl Content<'_> {
    pub fn link(&self, kind: Kind, id: &str) -> Link {
        let Some(fields) = (match kind {
            Kind::Record => self.records.get(id).map(|record| &record.fields),
            _ => self.entity(kind, id).map(|entity| &entity.fields),
        }) else {
            return Link { title: shorten(id, TITLE_COLUMNS), href: None };
        };
        let within = |page: &str| Some(format!("{page}#{}", anchor(kind, id)));
        let owner = || self.link(Kind::Subsystem, fields.str("subsystem_id")).href;
        let (title, href) = match kind {
            Kind::Record => ("title", Some(Collection::Records.href(id))),
            Kind::Finding => ("symptom", Some(Collection::Findings.href(id))),
            Kind::Claim => ("statement", Some(Collection::Claims.href(id))),
            Kind::Subsystem => ("name", Some(Collection::Subsystems.href(id))),
            Kind::Evidence => ("", Some(Collection::Evidence.href(id))),
            Kind::Seam => ("shared_object", within("subsystems.html")),
            Kind::Term => ("", within("subsystems.html")),
            Kind::Note => ("observation", within("notes.html")),
            Kind::Contradiction => ("conflict_type", within("notes.html")),
            Kind::Carried => ("symptom", within("notes.html")),
            Kind::Disposition => ("", owner().and_then(|page| within(&page))),
            Kind::Narrative | Kind::File => ("", owner()),
            Kind::Session => ("intent", None),
            Kind::Concern => ("", None),
            Kind::Reconciliation => {
                return Link { title: "The file ledger".into(), href: Some("files.html".into()) };
            }
        };
        let title = match (kind, id.split_once(':')) {
            (Kind::Disposition | Kind::Narrative | Kind::File, Some((subsystem, name))) => {
                &format!("{}: {name}", self.link(Kind::Subsystem, subsystem).title)
            }
            _ => fields.text(title).filter(|title| !title.trim().is_empty()).unwrap_or(id),
        };
        Link { title: shorten(title, TITLE_COLUMNS), href }
    }

    pub fn item(&self, key: &Key) -> Row {
        match (key.kind, self.records.get(&key.id), self.entity(key.kind, &key.id)) {
            (Kind::Record, Some(record), _) => self.record_item(record),
            (kind, _, Some(entity)) => self.entity_item(kind, entity),
            (kind, ..) => Row::new(&key.id, self.link(kind, &key.id)),
        }
    }

    /// As [`Content::item`], for a list that mixes kinds.
    pub fn item_with_kind(&self, key: &Key) -> Row {
        let item = self.item(key);
        let kind = if key.kind == Kind::Disposition { "concern" } else { key.kind.as_str() };
        let detail = item.detail.clone();
        if key.kind == Kind::Record { item } else { item.detail(&[kind, &detail]) }
    }

    pub fn record_item(&self, record: &Record) -> Row {
        let is_stale = record.stale_after().is_some_and(|date| time::has_passed(date, self.now));
        Row::new(&record.id, self.link(Kind::Record, &record.id))
            .detail(&[record.type_name(), record.description().unwrap_or_default()])
            .facet("type", [record.type_name()])
            .mark("standing", Some(record.standing()))
            .facet("tag", record.tags())
            .flags([
                (!record.sides.is_empty()).then_some(Flag::Contested),
                Flag::of_drift(&self.anchor_states(record)),
                (is_stale && record.standing().is_live()).then_some(Flag::Stale),
                self.chains
                    .get(&record.id)
                    .is_some_and(|chain| !chain.faults.is_empty())
                    .then_some(Flag::BrokenChain),
            ])
    }

    pub fn entity_item(&self, kind: Kind, entity: &Entity) -> Row {
        let fields = &entity.fields;
        let item = Row::new(&entity.id, self.link(kind, &entity.id));
        let subsystem = fields.text("subsystem_id");
        let status =
            |id: &str| self.entity(Kind::Subsystem, id).map(|it| survey::subsystem_status(&it.fields).rung());
        let settled = |field: &str, word: &str| {
            Some(if fields.contains_key(field) {
                Badge::new(word, Tone::Muted, "")
            } else {
                Badge::new("open", Tone::Info, "")
            })
        };
        let item = match kind {
            Kind::Finding => item
                .detail(&[subsystem.unwrap_or_default(), &self.first_place(entity)])
                .mark("severity", survey::severity(fields))
                .mark("state", Some(survey::finding_state(fields))),
            Kind::Claim => item
                .detail(&[subsystem.unwrap_or_default(), &self.first_place(entity)])
                .mark(
                    "kind",
                    fields
                        .word("epistemic_kind")
                        .map(|kind: EpistemicKind| Badge::word(kind.word(), Tone::Plain)),
                )
                .mark("state", Some(survey::claim_state(fields))),
            Kind::Subsystem => {
                item.detail(&[fields.str("purpose")]).badge(Some(survey::subsystem_status(fields)))
            }
            Kind::Disposition => {
                item.detail(&[fields.str("rationale")]).badge(fields.word::<Disposition>("classification"))
            }
            Kind::Term => item.detail(&[fields.str("gloss")]),
            Kind::Seam => {
                let parties = ["party_a", "party_b"].map(|party| fields.str(party));
                let is_assessable =
                    parties.iter().all(|party| status(party) == Some(SubsystemStatus::Mapped));
                let badge = if is_assessable {
                    Badge::new("assessable", Tone::Good, "Both sides are mapped.")
                } else {
                    Badge::new("not yet assessable", Tone::Muted, "A side is not mapped yet.")
                };
                item.detail(&parties).badge(Some(badge))
            }
            Kind::Note => item
                .detail(&[fields.str("location")])
                .badge(settled("follow_up", "followed up"))
                .badge(fields.text("category").map(Badge::plain)),
            Kind::Contradiction => {
                item.detail(&[fields.str("a"), fields.str("b")]).badge(settled("resolution", "resolved"))
            }
            Kind::Carried => {
                let outcome =
                    fields.word("outcome").map(|it: CarriedOutcome| Badge::word(it.word(), Tone::Muted));
                item.badge(survey::severity(fields)).badge(outcome.or(settled("outcome", "settled")))
            }
            _ => item,
        };
        let is_open = kind == Kind::Finding && survey::finding_state(fields) == ResolutionState::Open;
        item.facet("subsystem", subsystem).flags([
            (!entity.sides.is_empty()).then_some(Flag::Contested),
            Flag::of_drift(&self.drift_states(kind, entity)),
            (is_open && survey::regressions(fields) > 0).then_some(Flag::Regression),
            (is_open && is_provisional(self.base, fields).unwrap_or(true)).then_some(Flag::Provisional),
        ])
    }

    fn first_place(&self, entity: &Entity) -> String {
        let first = entity.fields.texts("evidence_ids").into_iter().find_map(|id| self.evidence(id));
        first.map(|judged| judged.place().to_string()).unwrap_or_default()
    }

    /// Open ones first, and among them the worst first.
    pub fn findings(&self) -> Vec<&Entity> {
        let mut all: Vec<&Entity> = self.all(Kind::Finding).collect();
        all.sort_by_key(|finding| {
            let (state, severity) =
                (survey::finding_state(&finding.fields), survey::severity(&finding.fields));
            let is_closed =
                !matches!(state, ResolutionState::Open | ResolutionState::FixedPendingVerification);
            (is_closed, state != ResolutionState::Open, severity.is_none(), severity)
        });
        all
    }
}
