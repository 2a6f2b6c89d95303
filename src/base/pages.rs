//! The survey as markdown: which files there are, and what they say. It depends on the events alone.

use std::collections::BTreeSet;
use std::fs;

use super::disk;
use super::folder::Folder;
use super::names::{FINDINGS, INDEX, SURVEY, finding_path};
use crate::format::index_page;
use crate::format::pages::{self, is_same_page};
use crate::model::{Key, Kind, Result};
use crate::store::Store;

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

/// Each page's path from the base's folder (`survey/...`) and its text. Empty if there is no survey.
pub fn survey_pages(store: &Store) -> Result<Vec<(String, String)>> {
    let Some(survey) = store.survey_for_pages()? else { return Ok(Vec::new()) };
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
        match store.finding_page(id)? {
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
