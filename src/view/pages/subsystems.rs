//! The subsystems side by side, and each one's survey.

use serde_json::{Value, json};

use super::{Page, history, notices};
use crate::model::survey::{self, scoped_id};
use crate::model::vocabulary::{
    ClaimState, EvidenceKind, NarrativeSection, ResolutionState, SubsystemStatus,
};
use crate::model::{Entity, Key, Kind, Result};
use crate::view::badges::{Badge, Tone};
use crate::view::content::Content;
use crate::view::files::FileCounts;
use crate::view::route::anchor;
use crate::view::rows::Link;

pub fn list(content: &Content) -> Result<Page> {
    let data = json!({
        "title": "Subsystems",
        "intro": "How far the survey of each part has come. A status is granted only when its work is recorded.",
        "subsystems": summaries(content)?,
        "seams": content.all(Kind::Seam).map(|it| seam(content, it)).collect::<Vec<_>>(),
        "terms": content.all(Kind::Term).map(|it| term(content, it)).collect::<Vec<_>>(),
    });
    Ok(Page::new("subsystems.html", "subsystems", data))
}

/// Those that have come furthest first.
pub fn summaries(content: &Content) -> Result<Vec<Value>> {
    let mut all: Vec<&Entity> = content.all(Kind::Subsystem).collect();
    all.sort_by_key(|it| std::cmp::Reverse(survey::subsystem_status(&it.fields).rung()));
    all.into_iter().map(|it| summary(content, it)).collect()
}

fn summary(content: &Content, subsystem: &Entity) -> Result<Value> {
    let (id, status) = (subsystem.id.as_str(), survey::subsystem_status(&subsystem.fields));
    let mut file_counts = FileCounts::default();
    file_counts.extend(content.tree()?.files.values().filter_map(|file| file.owners.get(id).copied()));
    let concerns = concerns(content, id);
    let claims =
        content.all_in(Kind::Claim, id).filter(|it| survey::claim_state(&it.fields) == ClaimState::Current);
    let open = content
        .all_in(Kind::Finding, id)
        .filter(|it| survey::finding_state(&it.fields) == ResolutionState::Open);
    Ok(json!({
        "item": content.entity_item(Kind::Subsystem, subsystem),
        "status": status.word(),
        "rung": SubsystemStatus::ladder().position(|rung| rung == status.rung()),
        "file_counts": file_counts.to_json(),
        "concerns": concerns.len(),
        "answered": concerns.iter().filter(|(_, verdict)| verdict.is_some()).count(),
        "claims": claims.count(),
        "open_findings": open.count(),
    }))
}

/// Each concern that is active or was answered here, with its verdict.
fn concerns<'s>(content: &'s Content, subsystem: &str) -> Vec<(&'s Entity, Option<&'s Entity>)> {
    let verdict = |concern: &Entity| content.entity(Kind::Disposition, &scoped_id(subsystem, &concern.id));
    let all = content.all(Kind::Concern).map(|concern| (concern, verdict(concern)));
    all.filter(|(concern, verdict)| verdict.is_some() || !concern.fields.flag("retired")).collect()
}

pub fn page(content: &Content, subsystem: &Entity) -> Result<Page> {
    let (id, fields, tree) = (subsystem.id.as_str(), &subsystem.fields, content.tree()?);
    let item = content.entity_item(Kind::Subsystem, subsystem).badge(fields.text("layer").map(Badge::plain));
    let findings = content.findings().into_iter().filter(|it| it.fields.str("subsystem_id") == id);
    let mut claims: Vec<&Entity> = content.all_in(Kind::Claim, id).collect();
    claims.sort_by_key(|claim| survey::claim_state(&claim.fields));
    let narrative = |section: &NarrativeSection| {
        let body =
            content.entity(Kind::Narrative, &scoped_id(id, section.as_str())).map(|it| it.fields.str("body"));
        (section.label(), body)
    };
    let file = |row: &Entity| {
        let path = row.fields.str("file_path");
        Some(json!({
            "link": Link { title: path.to_owned(), href: tree.href(path) },
            "standing": tree.files.get(path)?.owners.get(id)?.word(),
            "why": row.fields.text("reason").or(row.fields.text("why_in_scope")),
        }))
    };
    let seams = content
        .all(Kind::Seam)
        .filter(|it| ["party_a", "party_b"].iter().any(|party| it.fields.str(party) == id));
    let terms = content.all(Kind::Term).filter(|it| it.fields.texts("subsystem_ids").contains(&id));
    let priority = Some(fields.value("priority")).filter(|it| !it.is_null());
    let data = json!({
        "title": item.link.title,
        "intro": fields.text("purpose").unwrap_or("No purpose is recorded."),
        "notices": notices::of(&Key::new(Kind::Subsystem, id), &item, &subsystem.sides),
        "item": item,
        "summary": summary(content, subsystem)?,
        "texts": [("Scope", fields.text("scope")), ("Where to start reading", fields.text("jump_in_reading"))],
        "findings": findings.map(|it| content.entity_item(Kind::Finding, it)).collect::<Vec<_>>(),
        "claims": claims.into_iter().map(|it| content.entity_item(Kind::Claim, it)).collect::<Vec<_>>(),
        "concerns": concerns(content, id).into_iter().map(|(it, verdict)| concern(content, it, verdict)).collect::<Vec<_>>(),
        "narratives": NarrativeSection::ALL.iter().map(narrative).collect::<Vec<_>>(),
        "seams": seams.map(|it| seam(content, it)).collect::<Vec<_>>(),
        "terms": terms.map(|it| term(content, it)).collect::<Vec<_>>(),
        "files": content.all_in(Kind::File, id).filter_map(file).collect::<Vec<_>>(),
        "facts": [
            ["Priority", priority],
            ["Notes", fields.text("notes")],
            ["No terms", fields.text("vocabulary_declined")],
        ],
        "history": history::of(content, Kind::Subsystem, id)?,
    });
    Ok(Page::new("subsystem.html", "subsystems", data))
}

fn concern(content: &Content, concern: &Entity, verdict: Option<&Entity>) -> Value {
    let mut row = json!({"code": concern.id, "probe": concern.fields.text("probe")});
    if let Some(verdict @ Entity { fields, .. }) = verdict {
        let quality =
            fields.word("evidence_quality").map(|kind: EvidenceKind| Badge::word(kind.word(), Tone::Plain));
        let linchpin = Badge::new("linchpin", Tone::Warn, "It rests on one thing that could change.");
        let item = content.entity_item(Kind::Disposition, verdict).badge(quality);
        row["item"] = json!(item.badge(fields.flag("linchpin_dependent").then_some(linchpin)));
        row["anchor"] = json!(anchor(Kind::Disposition, &verdict.id));
        row["rationale"] = json!(fields.text("rationale"));
        row["evidence"] = json!(content.cites(fields.texts("evidence_ids")));
    }
    row
}

fn seam(content: &Content, seam: &Entity) -> Value {
    let parties = ["a", "b"].map(|side| {
        json!({
            "link": content.link(Kind::Subsystem, seam.fields.str(&format!("party_{side}"))),
            "reads": seam.fields.text(&format!("{side}_reads")),
            "writes": seam.fields.text(&format!("{side}_writes")),
        })
    });
    json!({
        "anchor": anchor(Kind::Seam, &seam.id),
        "item": content.entity_item(Kind::Seam, seam),
        "parties": parties,
        "ordering": seam.fields.text("ordering_assumption"),
        "notes": seam.fields.text("notes"),
    })
}

fn term(content: &Content, term: &Entity) -> Value {
    json!({
        "anchor": anchor(Kind::Term, &term.id),
        "item": content.entity_item(Kind::Term, term),
        "gloss": term.fields.text("gloss"),
        "evidence": content.cites(term.fields.texts("evidence_ids")),
    })
}
