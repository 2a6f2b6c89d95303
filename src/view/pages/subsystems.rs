//! The subsystems side by side, and each one's survey.

use serde_json::{Value, json};

use super::{Page, history, lists, notices};
use crate::model::entities::{Concern, LedgerFile, Narrative, Seam, Subsystem, SurveyEntity, Term};
use crate::model::vocabulary::SubsystemStatus;
use crate::model::{Item, Kind, Result};
use crate::view::badges::{Badge, Tone};
use crate::view::content::Content;
use crate::view::files::{Bar, path_href};
use crate::view::route::anchor;
use crate::view::rows::Link;

pub fn list(content: &Content) -> Result<Page> {
    let data = json!({
        "title": "Subsystems",
        "intro": "How far the survey of each part has come. A status is granted only when its work is recorded.",
        "subsystems": summaries(content)?,
        "seams": seams(content, |_| true)?,
        "terms": terms(content, |_| true)?,
    });
    Ok(Page::new("subsystems.html", "subsystems", data))
}

/// Those that have come furthest first.
pub fn summaries(content: &Content) -> Result<Vec<Value>> {
    let mut all: Vec<(&Item, Subsystem)> = content.entities().collect();
    all.sort_by_key(|(_, subsystem)| std::cmp::Reverse(subsystem.status.rung()));
    all.iter().map(|(item, subsystem)| summary(content, item, subsystem)).collect()
}

fn summary(content: &Content, item: &Item, subsystem: &Subsystem) -> Result<Value> {
    let progress = content.knowledge.progress(subsystem)?;
    Ok(json!({
        "item": content.row(item)?,
        "rung": SubsystemStatus::ladder().position(|rung| rung == subsystem.status.rung()),
        "file_counts": Bar::from(&progress.files),
        "concerns": progress.active_concerns,
        "answered": progress.answered_concerns,
        "claims": progress.current_claims,
        "open_findings": progress.open_findings,
    }))
}

pub fn page(content: &Content, item: &Item, subsystem: &Subsystem) -> Result<Page> {
    let (id, tree) = (&subsystem.id, content.tree()?);
    let row = content.row(item)?.badge(subsystem.layer.as_deref().map(Badge::plain));
    let is_own = |other: &&Item| other.subsystem_id() == Some(id);
    let mut narratives: Vec<(&Item, Narrative)> =
        content.entities().filter(|(other, _)| is_own(other)).collect();
    narratives.sort_by_key(|(_, narrative)| narrative.section);
    let narrative = |(item, narrative): &(&Item, Narrative)| -> Result<Value> {
        let title = narrative.section.map_or(item.id(), |section| section.label());
        Ok(
            json!({"title": title, "body": narrative.body, "notices": notices::of(content, item, &content.row(item)?)?}),
        )
    };
    let file = |item: &Item| {
        let Item::Survey(SurveyEntity::File(LedgerFile { file_path, .. }), _) = item else { return None };
        Some(json!({
            "link": Link { title: file_path.clone(), href: path_href(tree, file_path) },
            "standing": tree.files.get(file_path)?.owners.get(id.as_str())?.word(),
            "why": item.description(),
        }))
    };
    let data = json!({
        "title": row.link.title,
        "intro": subsystem.purpose.as_deref().unwrap_or("No purpose is recorded."),
        "notices": notices::of(content, item, &row)?,
        "status": subsystem.status.word(),
        "has_lapsed": !row.lapsed_gates.is_empty(),
        "item": row,
        "summary": summary(content, item, subsystem)?,
        "texts": [("Scope", &subsystem.scope), ("Where to start reading", &subsystem.jump_in_reading)],
        "findings": content.rows(lists::findings_in_order(content).into_iter().filter(is_own))?,
        "claims": content.rows(lists::claims_in_order(content).into_iter().filter(is_own))?,
        "concerns": concerns(content, subsystem)?,
        "narratives": narratives.iter().map(narrative).collect::<Result<Vec<_>>>()?,
        "seams": seams(content, |seam| seam.parties().contains(&id))?,
        "terms": terms(content, |term| term.subsystem_ids.contains(id))?,
        "files": content.all(Kind::File).filter(is_own).filter_map(file).collect::<Vec<_>>(),
        "facts": [
            ("Priority", &subsystem.priority.map(|priority| priority.to_string())),
            ("Notes", &subsystem.notes),
            ("No terms", &subsystem.vocabulary_declined),
        ],
        "history": history::of(content, &item.key())?,
    });
    Ok(Page::new("subsystem.html", "subsystems", data))
}

/// Each concern that is active or was answered here, with its verdict.
fn concerns(content: &Content, subsystem: &Subsystem) -> Result<Vec<Value>> {
    let mut concerns = Vec::new();
    for (_, Concern { id, probe, retired, .. }) in content.entities() {
        let Some(item @ Item::Survey(SurveyEntity::Disposition(verdict), _)) =
            content.item(&subsystem.id.verdict(&id).key())
        else {
            concerns.extend((!retired).then(|| json!({"code": id, "probe": probe})));
            continue;
        };
        let linchpin = Badge::new("linchpin", Tone::Warn, "It rests on one thing that could change.");
        let row =
            content
                .row(item)?
                .badge(verdict.evidence_quality.map(|kind| Badge::word(kind.word(), Tone::Plain)))
                .badge(verdict.linchpin_dependent.then_some(linchpin))
                .badge(retired.then(|| {
                    Badge::new("retired", Tone::Muted, "The concern is no longer asked or counted.")
                }));
        concerns.push(json!({
            "code": id, "probe": probe, "anchor": anchor(Kind::Disposition, &verdict.id),
            "notices": notices::of(content, item, &row)?, "item": row,
            "rationale": verdict.rationale, "evidence": content.citations(&verdict.evidence_ids)?,
        }));
    }
    Ok(concerns)
}

fn seams(content: &Content, is_shown: impl Fn(&Seam) -> bool) -> Result<Vec<Value>> {
    let card = |(item, seam): (&Item, Seam)| {
        let sides =
            [(&seam.party_a, &seam.a_reads, &seam.a_writes), (&seam.party_b, &seam.b_reads, &seam.b_writes)];
        let parties = sides.map(
            |(id, reads, writes)| json!({"link": content.link(&id.key()), "reads": reads, "writes": writes}),
        );
        let row = content.row(item)?;
        Ok(json!({
            "anchor": anchor(Kind::Seam, &seam.id), "notices": notices::of(content, item, &row)?, "item": row,
            "parties": parties, "ordering": seam.ordering_assumption, "notes": seam.notes,
        }))
    };
    content.entities().filter(|(_, seam)| is_shown(seam)).map(card).collect()
}

fn terms(content: &Content, is_shown: impl Fn(&Term) -> bool) -> Result<Vec<Value>> {
    let definition = |(item, term): (&Item, Term)| {
        let row = content.row(item)?;
        Ok(json!({
            "anchor": anchor(Kind::Term, &term.id), "notices": notices::of(content, item, &row)?, "item": row,
            "gloss": term.gloss, "evidence": content.citations(&term.evidence_ids)?,
        }))
    };
    content.entities().filter(|(_, term)| is_shown(term)).map(definition).collect()
}
