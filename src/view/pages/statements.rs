//! One finding, one claim, and one piece of the evidence that they rest on.

use serde_json::{Value, json};

use super::notices::{self, Notice};
use super::{Page, history, short_commit};
use crate::code::DriftState;
use crate::model::survey::{self, Fix};
use crate::model::vocabulary::{ClaimState, EvidenceKind};
use crate::model::{Entity, Key, Kind, Result};
use crate::view::badges::{Badge, Flag, Tone};
use crate::view::code_view::{Extent, as_cited};
use crate::view::content::Content;
use crate::view::rows::Row;
use crate::view::templates;

pub fn finding(content: &Content, finding: &Entity) -> Result<Page> {
    let fields = &finding.fields;
    let duplicate = fields.text("duplicate_of").map(|id| {
        Notice::new(Tone::Info, "A duplicate.", "It repeats:").linking([content.link(Kind::Finding, id)])
    });
    let resolution = |step: &survey::Resolution| {
        let badges: Vec<Badge> =
            step.regression.then(|| Flag::Regression.into()).into_iter().chain([step.state.into()]).collect();
        let evidence = content.cites(step.evidence_ids.iter().map(String::as_str));
        json!({"badges": badges, "at": step.at, "by": step.by, "text": step.note, "evidence": evidence})
    };
    let fixed = fields
        .typed("fix")
        .map(|fix: Fix| fix.sha.as_deref().map_or("An uncommitted change".into(), short_commit));
    let evidence = [
        ("Evidence", "evidence_ids"),
        ("The fix", "fix_evidence_ids"),
        ("Verification", "verification_evidence_ids"),
    ];
    let mut data =
        statement(content, Kind::Finding, finding, duplicate, &evidence, &[("Fixed in", fixed.as_deref())])?;
    data["word"] = json!(survey::finding_state(fields).word());
    data["texts"] = json!([
        ("Symptom", in_full(&data, fields.str("symptom"))),
        ("Root cause", fields.text("root_cause")),
        ("Why it matters", fields.text("business_context")),
    ]);
    data["resolutions"] = survey::resolutions(fields).iter().map(resolution).collect();
    Ok(Page::new("statement.html", "findings", data))
}

pub fn claim(content: &Content, claim: &Entity) -> Result<Page> {
    let (fields, state) = (&claim.fields, survey::claim_state(&claim.fields));
    let closed = (state != ClaimState::Current).then(|| {
        let successors = fields.texts("superseded_by").into_iter().map(|id| content.link(Kind::Claim, id));
        Notice::new(Tone::Info, &format!("{}.", state.label()), fields.str("closed_reason"))
            .linking(successors)
    });
    let evidence = [("Evidence", "evidence_ids"), ("What closed it", "closing_evidence_ids")];
    let facts = [("Key", fields.text("claim_key")), ("Subject", fields.text("subject_id"))];
    let mut data = statement(content, Kind::Claim, claim, closed, &evidence, &facts)?;
    data["word"] = json!(state.word());
    data["texts"] = json!([("Statement", in_full(&data, fields.str("statement")))]);
    Ok(Page::new("statement.html", "claims", data))
}

/// The text that the title was made of, if the title could not hold it.
fn in_full<'t>(data: &Value, text: &'t str) -> Option<&'t str> {
    (data["title"] != text.trim()).then_some(text)
}

/// What the pages of findings and claims have in common.
fn statement(
    content: &Content,
    kind: Kind,
    entity: &Entity,
    notice: Option<Notice>,
    evidence: &[(&str, &str)],
    facts: &[(&str, Option<&str>)],
) -> Result<Value> {
    let (fields, item) = (&entity.fields, content.entity_item(kind, entity));
    let code_views = |(title, field): &(&str, &str)| {
        let all = fields.texts(field).into_iter().map(|id| content.evidence_view(id, Extent::BRIEF));
        json!([title, all.collect::<Vec<_>>()])
    };
    let challenge = |it: &survey::Challenge| {
        let evidence = content.cites(it.evidence_ids.iter().map(String::as_str));
        json!({"badges": [Badge::from(it.outcome)], "at": it.at, "by": it.by, "text": it.challenge, "evidence": evidence})
    };
    let conflicts = content
        .all(Kind::Contradiction)
        .filter(|it| ["a", "b"].iter().any(|side| it.fields.str(side) == entity.id));
    let conflicts: Vec<Row> = conflicts.map(|it| content.entity_item(Kind::Contradiction, it)).collect();
    let earlier = Vec::from_iter(fields.text("supersedes").map(|id| content.item(&Key::new(kind, id))));
    let challenges = survey::challenges(fields);
    let mut all_facts = stamps(entity);
    all_facts.push(json!(["Challenged", challenges.is_empty().then_some("Not yet")]));
    all_facts.extend(facts.iter().map(|fact| json!(fact)));
    Ok(json!({
        "title": item.link.title,
        "notices": notices::of(&Key::new(kind, &entity.id), &item, &entity.sides).into_iter().chain(notice).collect::<Vec<_>>(),
        "item": item,
        "subsystem": fields.text("subsystem_id").map(|id| content.link(Kind::Subsystem, id)),
        "evidence": evidence.iter().map(code_views).collect::<Vec<_>>(),
        "challenges": challenges.iter().map(challenge).collect::<Vec<_>>(),
        "related": [("Replaces", earlier), ("Contradictions", conflicts)],
        "facts": all_facts,
        "history": history::of(content, kind, &entity.id)?,
    }))
}

fn stamps(entity: &Entity) -> Vec<Value> {
    vec![
        json!(["Recorded", entity.fields.text("recorded_at").map(templates::day)]),
        json!(["By", entity.fields.text("recorded_by")]),
        json!(["Revision", entity.fields.text("ref_sha").map(short_commit)]),
    ]
}

pub fn evidence(content: &Content, evidence: &Entity) -> Result<Page> {
    let id = evidence.id.as_str();
    let mut code_view = content.evidence_view(id, Extent::FULL);
    let (mut facts, mut kept) = (stamps(evidence), Vec::new());
    code_view.place.href = None;
    if let Some(judged) = content.evidence(id) {
        let cited = &judged.cited;
        code_view.place.href = content.tree()?.href(&judged.place().file_path);
        facts.push(json!(["Cited at", cited.location().to_string()]));
        facts.push(json!(["Symbol", cited.symbol]));
        facts.push(json!(["The file", cited.uncommitted.then_some("Had uncommitted changes")]));
        if matches!(judged.drift.state, DriftState::Changed | DriftState::Reformatted) {
            kept = as_cited(cited);
        }
    }
    let data = json!({
        "title": code_view.place.title,
        "item": {"id": id},
        "code_view": code_view,
        "as_cited": kept,
        "cited_by": content.citers(id).iter().map(|key| content.item_with_kind(key)).collect::<Vec<_>>(),
        "facts": facts,
        "word": evidence.fields.word("kind").map(EvidenceKind::word),
        "history": history::of(content, Kind::Evidence, id)?,
    });
    Ok(Page::new("evidence.html", "files", data))
}
