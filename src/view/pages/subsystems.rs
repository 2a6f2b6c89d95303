//! The subsystems side by side, and each one's survey.

use serde_json::{Value, json};

use super::{Page, history, notices};
use crate::model::survey::{self, scoped_id};
use crate::model::vocabulary::{
    ClaimState, EvidenceKind, NarrativeSection, ResolutionState, SubsystemStatus,
};
use crate::model::{Entity, Kind, Result};
use crate::view::badges::{Badge, Tone};
use crate::view::files::Tally;
use crate::view::items::Link;
use crate::view::route::anchor;
use crate::view::snapshot::Snapshot;

pub fn list(snapshot: &Snapshot) -> Result<Page> {
    let data = json!({
        "title": "Subsystems",
        "lede": "How far the survey of each part has come. A status is granted only when its work is recorded.",
        "subsystems": summaries(snapshot)?,
        "seams": snapshot.all(Kind::Seam).map(|it| seam(snapshot, it)).collect::<Vec<_>>(),
        "terms": snapshot.all(Kind::Term).map(|it| term(snapshot, it)).collect::<Vec<_>>(),
    });
    Ok(Page::new("subsystems.html", "subsystems", data))
}

/// Those that have come furthest first.
pub fn summaries(snapshot: &Snapshot) -> Result<Vec<Value>> {
    let mut all: Vec<&Entity> = snapshot.all(Kind::Subsystem).collect();
    all.sort_by_key(|it| std::cmp::Reverse(survey::subsystem_status(&it.fields).rung()));
    all.into_iter().map(|it| summary(snapshot, it)).collect()
}

fn summary(snapshot: &Snapshot, subsystem: &Entity) -> Result<Value> {
    let (id, status) = (subsystem.id.as_str(), survey::subsystem_status(&subsystem.fields));
    let mut tally = Tally::default();
    tally.extend(snapshot.tree()?.files.values().filter_map(|file| file.owners.get(id).copied()));
    let concerns = concerns(snapshot, id);
    let claims =
        snapshot.all_in(Kind::Claim, id).filter(|it| survey::claim_state(&it.fields) == ClaimState::Current);
    let open = snapshot
        .all_in(Kind::Finding, id)
        .filter(|it| survey::finding_state(&it.fields) == ResolutionState::Open);
    Ok(json!({
        "item": snapshot.entity_item(Kind::Subsystem, subsystem),
        "status": status.word(),
        "rung": SubsystemStatus::ladder().position(|rung| rung == status.rung()),
        "tally": tally.to_json(),
        "concerns": concerns.len(),
        "answered": concerns.iter().filter(|(_, verdict)| verdict.is_some()).count(),
        "claims": claims.count(),
        "open_findings": open.count(),
    }))
}

/// Each concern that is active or was answered here, with its verdict.
fn concerns<'s>(snapshot: &'s Snapshot, subsystem: &str) -> Vec<(&'s Entity, Option<&'s Entity>)> {
    let verdict = |concern: &Entity| snapshot.entity(Kind::Disposition, &scoped_id(subsystem, &concern.id));
    let all = snapshot.all(Kind::Concern).map(|concern| (concern, verdict(concern)));
    all.filter(|(concern, verdict)| verdict.is_some() || !concern.fields.flag("retired")).collect()
}

pub fn page(snapshot: &Snapshot, subsystem: &Entity) -> Result<Page> {
    let (id, fields, tree) = (subsystem.id.as_str(), &subsystem.fields, snapshot.tree()?);
    let item = snapshot.entity_item(Kind::Subsystem, subsystem).badge(fields.text("layer").map(Badge::plain));
    let findings = snapshot.findings().into_iter().filter(|it| it.fields.str("subsystem_id") == id);
    let mut claims: Vec<&Entity> = snapshot.all_in(Kind::Claim, id).collect();
    claims.sort_by_key(|claim| survey::claim_state(&claim.fields));
    let narrative = |section: &NarrativeSection| {
        let body = snapshot
            .entity(Kind::Narrative, &scoped_id(id, section.as_str()))
            .map(|it| it.fields.str("body"));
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
    let seams = snapshot
        .all(Kind::Seam)
        .filter(|it| ["party_a", "party_b"].iter().any(|party| it.fields.str(party) == id));
    let terms = snapshot.all(Kind::Term).filter(|it| it.fields.texts("subsystem_ids").contains(&id));
    let priority = Some(fields.value("priority")).filter(|it| !it.is_null());
    let data = json!({
        "title": item.link.title,
        "lede": fields.text("purpose").unwrap_or("No purpose is recorded."),
        "notices": notices::of(&item, &subsystem.sides),
        "item": item,
        "summary": summary(snapshot, subsystem)?,
        "texts": [("Scope", fields.text("scope")), ("Where to start reading", fields.text("jump_in_reading"))],
        "findings": findings.map(|it| snapshot.entity_item(Kind::Finding, it)).collect::<Vec<_>>(),
        "claims": claims.into_iter().map(|it| snapshot.entity_item(Kind::Claim, it)).collect::<Vec<_>>(),
        "concerns": concerns(snapshot, id).into_iter().map(|(it, verdict)| concern(snapshot, it, verdict)).collect::<Vec<_>>(),
        "narratives": NarrativeSection::ALL.iter().map(narrative).collect::<Vec<_>>(),
        "seams": seams.map(|it| seam(snapshot, it)).collect::<Vec<_>>(),
        "terms": terms.map(|it| term(snapshot, it)).collect::<Vec<_>>(),
        "files": snapshot.all_in(Kind::File, id).filter_map(file).collect::<Vec<_>>(),
        "facts": [
            ["Priority", priority],
            ["Notes", fields.text("notes")],
            ["No terms", fields.text("vocabulary_declined")],
        ],
        "history": history::of(snapshot, Kind::Subsystem, id)?,
    });
    Ok(Page::new("subsystem.html", "subsystems", data))
}

fn concern(snapshot: &Snapshot, concern: &Entity, verdict: Option<&Entity>) -> Value {
    let mut row = json!({"code": concern.id, "probe": concern.fields.text("probe")});
    if let Some(verdict @ Entity { fields, .. }) = verdict {
        let quality =
            fields.word("evidence_quality").map(|kind: EvidenceKind| Badge::word(kind.word(), Tone::Plain));
        let linchpin = Badge::new("linchpin", Tone::Warn, "It rests on one thing that could change.");
        let item = snapshot.entity_item(Kind::Disposition, verdict).badge(quality);
        row["item"] = json!(item.badge(fields.flag("linchpin_dependent").then_some(linchpin)));
        row["anchor"] = json!(anchor(Kind::Disposition, &verdict.id));
        row["rationale"] = json!(fields.text("rationale"));
        row["evidence"] = json!(snapshot.cites(fields.texts("evidence_ids")));
    }
    row
}

fn seam(snapshot: &Snapshot, seam: &Entity) -> Value {
    let parties = ["a", "b"].map(|side| {
        json!({
            "link": snapshot.link(Kind::Subsystem, seam.fields.str(&format!("party_{side}"))),
            "reads": seam.fields.text(&format!("{side}_reads")),
            "writes": seam.fields.text(&format!("{side}_writes")),
        })
    });
    json!({
        "anchor": anchor(Kind::Seam, &seam.id),
        "item": snapshot.entity_item(Kind::Seam, seam),
        "parties": parties,
        "ordering": seam.fields.text("ordering_assumption"),
        "notes": seam.fields.text("notes"),
    })
}

fn term(snapshot: &Snapshot, term: &Entity) -> Value {
    json!({
        "anchor": anchor(Kind::Term, &term.id),
        "item": snapshot.entity_item(Kind::Term, term),
        "gloss": term.fields.text("gloss"),
        "evidence": snapshot.cites(term.fields.texts("evidence_ids")),
    })
}
