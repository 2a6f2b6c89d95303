//! The survey's loose ends: field notes, contradictions and carried findings.

use serde_json::{Value, json};

use super::Page;
use crate::model::{Entity, Key, Kind};
use crate::view::content::Content;
use crate::view::route::anchor;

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

pub fn page(content: &Content) -> Page {
    let groups = GROUPS.each_ref().map(|group| {
        let mut all: Vec<&Entity> = content.all(group.kind).collect();
        all.sort_by_key(|it| it.fields.contains_key(group.settled_by));
        (group.title, all.into_iter().map(|it| card(content, group, it)).collect::<Vec<_>>())
    });
    let intro = "Leads that are not yet findings, statements that disagree, and findings brought over from an earlier survey.";
    Page::new("notes.html", "notes", json!({"title": "Notes", "intro": intro, "groups": groups}))
}

fn card(content: &Content, group: &Group, entity: &Entity) -> Value {
    let fields = &entity.fields;
    let linked = ["a", "b", "successor_id"].into_iter().filter_map(|field| {
        let kind = Kind::parse(fields.str(&format!("{field}_kind"))).unwrap_or(Kind::Finding);
        Some(content.item_with_kind(&Key::new(kind, fields.text(field)?)))
    });
    json!({
        "anchor": anchor(group.kind, &entity.id),
        "item": content.entity_item(group.kind, entity),
        "text": fields.text(group.text),
        "links": linked.collect::<Vec<_>>(),
        "facts": group.facts.iter().filter_map(|(name, field)| Some((name, fields.text(field)?))).collect::<Vec<_>>(),
        "evidence": content.cites(fields.texts("evidence_ids")),
    })
}
