//! One finding, one claim, and one piece of the evidence that they rest on.

use serde::Serialize;
use serde_json::{Value, json};

use super::notices::{self, Notice};
use super::{Page, amendments, checks, history, short_commit};
use crate::code::DriftState;
use crate::model::entities::{Challenge, Claim, Contradiction, Evidence, Finding, Provenance, Resolution};
use crate::model::vocabulary::{EvidenceKind, Word};
use crate::model::{Id, Item, Key, Kind, Result};
use crate::view::badges::{Badge, Tone};
use crate::view::code_view::{Extent, as_cited};
use crate::view::content::Content;
use crate::view::rows::Row;
use crate::view::templates;

type Fact = (&'static str, Option<String>);

/// What differs between the page of a finding and that of a claim.
struct Statement<'a> {
    section: &'static str,
    state: Word,
    notice: Option<Notice>,
    /// The first is the text that the title was made of.
    texts: Vec<(&'static str, Option<&'a str>)>,
    evidence: Vec<(&'static str, &'a [Id<Evidence>])>,
    challenges: &'a [Challenge],
    resolutions: &'a [Resolution],
    replaces: Option<Key>,
    recorded: &'a Provenance,
    facts: Vec<Fact>,
}

/// A challenge or a resolution on its timeline.
#[derive(Serialize)]
struct Step<'a> {
    badges: Vec<Badge>,
    at: &'a str,
    by: &'a str,
    text: &'a str,
    evidence: Vec<Row>,
}

pub fn finding(content: &Content, item: &Item, finding: &Finding) -> Result<Page> {
    let duplicate = |id: &Id<Finding>| {
        Notice::new(Tone::Info, "A duplicate.", "It repeats:").linking([content.link(&id.key())])
    };
    let fixed = finding
        .fix
        .as_ref()
        .map(|fix| fix.sha.as_deref().map_or("An uncommitted change".into(), short_commit));
    let statement = Statement {
        section: "findings",
        state: finding.state.word(),
        notice: finding.duplicate_of.as_ref().map(duplicate),
        texts: vec![
            ("Symptom", Some(&finding.symptom)),
            ("Root cause", Some(&finding.root_cause)),
            ("Why it matters", finding.business_context.as_deref()),
        ],
        evidence: vec![
            ("Evidence", &finding.evidence_ids),
            ("The fix", &finding.fix_evidence_ids),
            ("Verification", &finding.verification_evidence_ids),
        ],
        challenges: &finding.challenges,
        resolutions: &finding.resolutions,
        replaces: None,
        recorded: &finding.recorded,
        facts: vec![("Fixed in", fixed)],
    };
    statement.page(content, item)
}

pub fn claim(content: &Content, item: &Item, claim: &Claim) -> Result<Page> {
    let closed = || {
        Notice::new(
            Tone::Info,
            &format!("{}.", claim.state.label()),
            claim.closed_reason.clone().unwrap_or_default(),
        )
        .linking(claim.superseded_by.iter().map(|id| content.link(&id.key())))
    };
    let statement = Statement {
        section: "claims",
        state: claim.state.word(),
        notice: (!item.is_live()).then(closed),
        texts: vec![("Statement", Some(&claim.statement))],
        evidence: vec![("Evidence", &claim.evidence_ids), ("What closed it", &claim.closing_evidence_ids)],
        challenges: &claim.challenges,
        resolutions: &[],
        replaces: claim.supersedes.as_ref().map(Id::key),
        recorded: &claim.recorded,
        facts: vec![("Key", claim.claim_key.clone()), ("Subject", claim.subject_id.clone())],
    };
    statement.page(content, item)
}

impl<'a> Statement<'a> {
    fn page(self, content: &Content, item: &Item) -> Result<Page> {
        let (key, row) = (item.key(), content.heading_row(item)?);
        let views = |(title, ids): &(&str, &[Id<Evidence>])| -> Result<Value> {
            let views = ids.iter().map(|id| content.evidence_view(id, Extent::BRIEF));
            Ok(json!([title, views.collect::<Result<Vec<_>>>()?]))
        };
        let challenge = |it: &'a Challenge| -> Result<Step<'a>> {
            let evidence = content.citations(&it.evidence_ids)?;
            Ok(Step {
                badges: vec![it.outcome.into()],
                at: &it.at,
                by: &it.by,
                text: &it.challenge,
                evidence,
            })
        };
        let resolution = |it: &'a Resolution| -> Result<Step<'a>> {
            let regression =
                it.regression.then(|| Badge::new("regression", Tone::Bad, "It reopened a verified fix."));
            let badges = regression.into_iter().chain([it.state.into()]).collect();
            Ok(Step {
                badges,
                at: &it.at,
                by: &it.by,
                text: &it.note,
                evidence: content.citations(&it.evidence_ids)?,
            })
        };
        let conflicts = content.entities::<Contradiction>().filter(|(_, it)| it.parties().contains(&key));
        let is_title = |text: &str| text.trim() == row.link.title;
        let texts = self
            .texts
            .iter()
            .enumerate()
            .filter(|(index, (_, text))| *index > 0 || !text.is_some_and(is_title));
        let mut facts = provenance(self.recorded);
        facts.push(("Challenged", self.challenges.is_empty().then(|| "Not yet".to_owned())));
        facts.extend(self.facts);
        let data = json!({
            "title": row.link.title,
            "notices": notices::of(content, item, &row)?.into_iter().chain(self.notice).collect::<Vec<_>>(),
            "item": row,
            "word": self.state,
            "subsystem": item.subsystem_id().map(|id| content.link(&Key::new(Kind::Subsystem, id))),
            "texts": texts.map(|(_, text)| text).collect::<Vec<_>>(),
            "evidence": self.evidence.iter().map(views).collect::<Result<Vec<_>>>()?,
            "checks": checks::of(content, item),
            "amendments": amendments::of(content, item)?,
            "challenges": self.challenges.iter().map(challenge).collect::<Result<Vec<_>>>()?,
            "resolutions": self.resolutions.iter().map(resolution).collect::<Result<Vec<_>>>()?,
            "related": [
                ("Replaces", content.mixed_rows(self.replaces)?),
                ("Contradictions", content.rows(conflicts.map(|(item, _)| item))?),
            ],
            "facts": facts,
            "history": history::of(content, &key)?,
        });
        Ok(Page::new("statement.html", self.section, data))
    }
}

fn provenance(recorded: &Provenance) -> Vec<Fact> {
    vec![
        ("Recorded", recorded.at.as_deref().map(templates::day)),
        ("By", recorded.by.clone()),
        ("Revision", recorded.ref_sha.as_deref().map(short_commit)),
    ]
}

pub fn evidence(content: &Content, evidence: &Evidence) -> Result<Page> {
    let (id, judged) = (&evidence.id, content.knowledge.evidence(&evidence.id)?);
    let mut view = content.evidence_view(id, Extent::FULL)?;
    view.place.href = judged.place().map_or(Ok(None), |place| content.named_path_href(&place.file_path))?;
    let (mut facts, mut earlier_lines) = (provenance(&evidence.recorded), Vec::new());
    if let Some(cited) = &judged.cited {
        facts.push(("Cited at", Some(cited.location().to_string())));
        facts.push(("Symbol", cited.symbol.clone()));
        facts.push(("The file", cited.uncommitted.then(|| "Had uncommitted changes".to_owned())));
        if matches!(judged.drift.state, DriftState::Changed | DriftState::Reformatted) {
            earlier_lines = as_cited(cited);
        }
    }
    let data = json!({
        "title": view.place.title,
        "item": {"id": id},
        "code_view": view,
        "as_cited": earlier_lines,
        "cited_by": content.mixed_rows(content.citing(id).iter().cloned())?,
        "facts": facts,
        "word": evidence.kind.map(EvidenceKind::word),
        "history": history::of(content, &id.key())?,
    });
    Ok(Page::new("evidence.html", "files", data))
}
