//! The survey's loose ends: field notes, contradictions and carried findings.

use serde_json::{Value, json};

use super::Page;
use crate::model::{Entity, Key, Kind};
use crate::view::route::anchor;
use crate::view::snapshot::Snapshot;

/// How one kind is shown.
pub struct Group {
    pub title: &'static str,
    pub kind: Kind,
    /// The field that it has once it needs nothing more.
    pub settled_by: &'static str,
    text: &'static str,
    facts: &'static [(&'static str, &'static str)],
}

pub const GROUPS: [Group; 3] = [
    Group {
        title: "Contradictions",
        kind: Kind::Contradiction,
        settled_by: "resolution",
        text: "conflict_type",
        facts: &[("Resolution", "resolution"), ("Because", "rationale")],
    },
    Group {
        title: "Carried findings",
        kind: Kind::Carried,
        settled_by: "outcome",
        text: "symptom",
        facts: &[("Root cause", "root_cause"), ("Carried because", "reason"), ("Outcome", "rationale")],
    },
    Group {
        title: "Field notes",
        kind: Kind::Note,
        settled_by: "follow_up",
        text: "observation",
        facts: &[("Where", "location"), ("Follow-up", "follow_up")],
    },
];

pub fn page(snapshot: &Snapshot) -> Page {
    let groups = GROUPS.each_ref().map(|group| {
        let mut all: Vec<&Entity> = snapshot.all(group.kind).collect();
        all.sort_by_key(|it| it.fields.contains_key(group.settled_by));
        (group.title, all.into_iter().map(|it| card(snapshot, group, it)).collect::<Vec<_>>())
    });
    let lede = "Leads that are not yet findings, statements that disagree, and findings brought over from an earlier survey.";
    Page::new("notes.html", "notes", json!({"title": "Notes", "lede": lede, "groups": groups}))
}

fn card(snapshot: &Snapshot, group: &Group, entity: &Entity) -> Value {
    let fields = &entity.fields;
    let linked = ["a", "b", "successor_id"].into_iter().filter_map(|field| {
        let kind = Kind::parse(fields.str(&format!("{field}_kind"))).unwrap_or(Kind::Finding);
        Some(snapshot.item_with_kind(&Key::new(kind, fields.text(field)?)))
    });
    json!({
        "anchor": anchor(group.kind, &entity.id),
        "item": snapshot.entity_item(group.kind, entity),
        "text": fields.text(group.text),
        "links": linked.collect::<Vec<_>>(),
        "facts": group.facts.iter().filter_map(|(name, field)| Some((name, fields.text(field)?))).collect::<Vec<_>>(),
        "evidence": snapshot.cites(fields.texts("evidence_ids")),
    })
}
