//! The survey as markdown: which files there are, and what they say. It depends on the events alone.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use super::disk;
use super::folder::Folder;
use super::names::{FINDINGS, INDEX, SURVEY, finding_path};
use crate::format::index_page;
use crate::format::pages::{self, Survey, is_same_page};
use crate::model::survey::{EVIDENCE_FIELDS, RECONCILIATION, claim_state};
use crate::model::vocabulary::ClaimState;
use crate::model::{Key, Kind, Result};
use crate::store::Store;
use crate::store::survey::View;

/// The findings whose files must be written again after these entities changed.
pub fn findings_affected(store: &Store, changed: &[Key]) -> Result<Vec<String>> {
    let mut ids = BTreeSet::new();
    for key in changed {
        match key.kind {
            Kind::Finding => ids.extend([key.id.clone()]),
            Kind::Evidence => ids.extend(store.findings_listing(&key.id)?),
            _ => {}
        }
    }
    Ok(ids.into_iter().collect())
}

/// The text of a finding's file; `None` if there is no such finding.
pub fn finding_file(store: &Store, id: &str) -> Result<Option<String>> {
    let Some(finding) = store.entity(Kind::Finding, id)? else { return Ok(None) };
    let mut evidence = HashMap::new();
    for id in EVIDENCE_FIELDS.iter().flat_map(|list| finding.fields.texts(list)) {
        evidence.extend(store.entity(Kind::Evidence, id)?.map(|found| (found.id, found.fields)));
    }
    Ok(Some(pages::finding_file(&finding, &evidence)))
}

/// Each page's path from the base's folder (`survey/...`) and its text. Empty if there is no survey.
pub fn survey_pages(store: &Store) -> Result<Vec<(String, String)>> {
    let shown = [Kind::Subsystem, Kind::Claim, Kind::Finding, Kind::Term, Kind::Note, Kind::Carried];
    if shown.iter().map(|kind| store.total(*kind)).sum::<Result<usize>>()? == 0 {
        return Ok(Vec::new());
    }
    let subsystems = store.entities(Kind::Subsystem)?.into_iter();
    let concerns = store.entities(Kind::Concern)?.into_iter();
    let mut closed_claims = store.entities(Kind::Claim)?;
    closed_claims.retain(|claim| claim_state(&claim.fields) != ClaimState::Current);
    let survey = Survey {
        closed_claims,
        subsystems: subsystems.map(|subsystem| (subsystem.id.clone(), subsystem)).collect(),
        narratives: store.entities(Kind::Narrative)?,
        seams: store.entities(Kind::Seam)?,
        terms: store.entities(Kind::Term)?,
        notes: store.entities(Kind::Note)?,
        contradictions: store.entities(Kind::Contradiction)?,
        carried: store.entities(Kind::Carried)?,
        retired_concerns: concerns.filter(|concern| concern.fields.flag("retired")).collect(),
        reconciliation: store.entity(Kind::Reconciliation, RECONCILIATION)?,
        contested: store.contested()?.into_iter().collect(),
        findings: store.view_rows(View::Findings)?,
        files: store.view_rows(View::Files)?,
        claims: store.view_rows(View::Claims)?,
        coverage: store.view_rows(View::Coverage)?,
        evidence: store.cited_places()?,
    };
    Ok(pages::render(&survey).into_iter().map(|(path, text)| (format!("{SURVEY}/{path}"), text)).collect())
}

/// What `INDEX.md` should say.
pub fn index_text(store: &Store) -> Result<String> {
    let mut text = index_page::HEADING.to_owned();
    store.each_record(|record| {
        text.push_str(index_page::line(&(&record).into()).trim_end_matches('\n'));
        text.push('\n');
        Ok(())
    })?;
    Ok(text)
}

/// The generated files that do not say what the events say, each by its path from the base's folder.
#[derive(Default)]
pub struct StalePages {
    /// Findings' pages. Every write keeps these up to date, so events are missing or a page was edited.
    pub findings: Vec<String>,
    /// Pages of findings that the log does not hold.
    pub orphans: Vec<String>,
    /// The index and the survey's pages, which only `sync` writes.
    pub summaries: Vec<String>,
}

/// Formatting is no difference, and a page that is absent is not stale.
pub fn stale_pages(base: &Folder, store: &Store) -> Result<StalePages> {
    let read = |name: &str| disk::read(&base.dir().join(name), 0).ok();
    let mut stale = StalePages::default();
    let entries = fs::read_dir(base.dir().join(FINDINGS)).into_iter().flatten().flatten();
    let files: BTreeSet<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    for id in files.iter().filter_map(|file| file.strip_suffix(".md")) {
        let name = finding_path(id);
        let Some(found) = read(&name) else { continue };
        match finding_file(store, id)? {
            Some(text) if !is_same_page(&found, &text) => stale.findings.push(name),
            None if pages::is_page_of_finding(&found, id) => stale.orphans.push(name),
            _ => {}
        }
    }
    if let Some(found) = read(INDEX).filter(|found| index_page::is_index(found))
        && !is_same_page(&found, &index_text(store)?)
    {
        stale.summaries.push(INDEX.to_owned());
    }
    if base.dir().join(SURVEY).is_dir() {
        let mut pages = survey_pages(store)?;
        pages.retain(|(name, text)| read(name).is_some_and(|found| !is_same_page(&found, text)));
        stale.summaries.extend(pages.into_iter().map(|(name, _)| name));
    }
    Ok(stale)
}
