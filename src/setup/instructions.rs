//! The guide on disk: a skill file of our own, and a short block in the host's instructions.

use super::plan::File;
use super::{Fault, Mended, guide};
use crate::format::managed_block::{self, GUIDE};
use crate::format::pages::is_same_page;
use crate::model::Result;

/// Ends the block. Without it, the agent of a teammate who has no Fieldbook would try it before every edit.
const IF_MISSING: &str = "- If neither the server nor the command is there, Fieldbook is not installed: say so once, and work without it.\n";

pub fn mend_skill(file: &File) -> Result<Mended> {
    let (old, text) = (file.text().replace("\r\n", "\n"), guide::skill());
    let faults = match old.trim() {
        "" => vec![(Fault::Missing, "is missing".into())],
        _ if is_same_skill(&old, &text) => vec![],
        _ if old.contains(guide::SKILL_MARK) => vec![(Fault::Stale, "is not this release's guide".into())],
        _ => return Err(file.conflict("is a skill that Fieldbook did not write")),
    };
    Ok(Mended { text, faults })
}

/// Whether the two say the same, whatever a formatter has made of one. It may fold or quote the frontmatter.
fn is_same_skill(found: &str, ours: &str) -> bool {
    let words = |frontmatter: &str| -> Vec<String> {
        let words = frontmatter.split_whitespace().filter(|word| !matches!(*word, ">" | ">-"));
        words.map(|word| word.trim_matches(['"', '\'', '\u{feff}']).to_owned()).collect()
    };
    found.split_once(guide::SKILL_MARK).zip(ours.split_once(guide::SKILL_MARK)).is_some_and(
        |(found, ours)| words(found.0) == words(ours.0) && is_same_page(found.1.as_bytes(), ours.1),
    )
}

pub fn strip_skill(file: &File) -> String {
    if file.text().contains(guide::SKILL_MARK) { String::new() } else { file.text().to_owned() }
}

pub fn mend_block(file: &File) -> Result<Mended> {
    let text = managed_block::put(file.text(), GUIDE, &[guide::SUMMARY, IF_MISSING].concat())
        .map_err(|stray| file.unreadable(format!("cannot be edited: {stray}")))?;
    let faults = match managed_block::find(file.text(), GUIDE) {
        _ if text == file.text() => vec![],
        Ok(Some(_)) => vec![(Fault::Stale, "has instructions that are not this release's".into())],
        _ => vec![(Fault::Missing, "does not tell the agent about Fieldbook".into())],
    };
    Ok(Mended { text, faults })
}

/// How far into the file the block reaches, once it is there.
pub fn end_of_block(file: &File) -> Option<usize> {
    Some(managed_block::find(&mend_block(file).ok()?.text, GUIDE).ok()??.end)
}

pub fn strip_block(file: &File) -> Result<String> {
    managed_block::remove(file.text(), GUIDE)
        .map_err(|stray| file.unreadable(format!("cannot be edited: {stray}")))
}
