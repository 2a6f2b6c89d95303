//! Which documents and sections speak of another time than the present, and so need no correction.

use super::path_index::{PathIndex, with_folders};
use super::selection::{file_name, is_instruction_file, stem};
use super::wording;
use crate::format::adr;
use crate::model::record::Status;

/// How many lines, without blank ones, may hold a document's title, date and state.
const TOP_LINES: usize = 8;

/// A document with so many ticked boxes tracks some work.
const MANY_TICKS: usize = 5;

/// Whether a document is a changelog, release notes, a migration guide, a plan, a dated note or a dead ADR.
pub fn is_history(path: &str, bytes: &[u8]) -> bool {
    let is_dead_adr = || {
        adr::parse(stem(path), bytes).is_ok_and(|adr| {
            matches!(adr.statement.status, Some(Status::Superseded | Status::Rejected))
                || !adr.statement.superseded_by.is_empty()
        })
    };
    let mut parts = stem(path).split('/');
    if is_instruction_file(path) {
        return parts.any(|part| ["archive", "archived"].contains(&part));
    }
    parts.any(|part| wording::tells_of_the_past(part) || wording::is_dated_or_a_plan(part))
        || ((is_adr(path) || adr::is_listed(&file_name(path).to_lowercase())) && is_dead_adr())
}

/// Whether a document is in a folder such as `docs/v2`, beside which there is a `docs/v3`.
pub fn is_for_an_earlier_version(path: &str, paths: &PathIndex) -> bool {
    with_folders(path).any(|folder| {
        let (name, version) = (file_name(folder), file_name(folder).strip_prefix('v'));
        let next = version.and_then(|version| version.parse::<u32>().ok()?.checked_add(1));
        next.is_some_and(|next| paths.contains(&format!("{}v{next}", &folder[..folder.len() - name.len()])))
    })
}

/// Whether a document seems to record one piece of work, as a spec, a report or a list of tasks does. It was
/// true on its day, and nobody keeps it up.
pub fn is_record_of_work(path: &str, lines: &[String]) -> bool {
    let mut parts = stem(path).rsplit('/');
    let name = parts.next().unwrap_or_default();
    if is_instruction_file(path) || is_adr(path) {
        return false;
    }
    if parts.any(wording::names_a_folder_of_work) {
        return true;
    }
    // A README may tick off features, and say that the project is a draft.
    if name.to_lowercase().starts_with("readme") {
        return false;
    }
    let body = after_frontmatter(lines);
    let top = || body.iter().filter(|line| !line.trim().is_empty()).take(TOP_LINES);
    let is_ticked =
        |line: &&String| line.trim_start().get(1..5).is_some_and(|it| it.eq_ignore_ascii_case(" [x]"));
    wording::names_a_piece_of_work(name)
        || top().find_map(|line| line.strip_prefix("# ")).is_some_and(wording::names_a_piece_of_work)
        || top().any(|line| wording::dates_a_document(line))
        || body.iter().filter(is_ticked).count() >= MANY_TICKS
}

/// Whether a section of the document at `path` is passed over, given its heading.
pub fn is_past_section(path: &str) -> impl Fn(&str) -> bool {
    let is_adr = is_adr(path);
    move |heading| {
        let is_title = heading.starts_with("# ");
        wording::tells_of_the_past(heading)
            || (is_adr && !is_title && wording::comes_before_a_decision(heading))
    }
}

fn is_adr(path: &str) -> bool {
    let is_sign = |word: &str| ["adr", "adrs"].iter().any(|sign| word.eq_ignore_ascii_case(sign));
    path.contains("decisions/") || path.split(|c: char| !c.is_alphabetic()).any(is_sign)
}

/// Site generators give every page a date there.
fn after_frontmatter(lines: &[String]) -> &[String] {
    let is_fence = |line: &String| line.trim_end() == "---";
    match lines.split_first().filter(|(first, _)| is_fence(first)) {
        Some((_, rest)) => rest.iter().position(is_fence).map_or(lines, |end| &rest[end + 1..]),
        None => lines,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn history_is_told_from_the_manual_by_its_name() {
        let history = [
            "CHANGELOG.md",
            "pkg/HISTORY.md",
            "docs/release-notes/1.md",
            "docs/migration.md",
            "UPGRADING.md",
            "docs/migration-v1-to-v2.md",
            ".changeset/a.md",
            "docs/plans/2025-03-04-cache.md",
            "tracks/audit_20250304/plan.md",
            "docs/2025-Q3-roadmap.md",
            "specs/cache_plan.md",
            "tasks/completed/12.md",
            "blog/a.md",
            "archive/tasks/CLAUDE.md",
        ];
        let manual =
            ["README.md", "RELEASE.md", "docs/migrations.md", "docs/chat-history.md", "blog/AGENTS.md"];
        assert_eq!(history.iter().find(|path| !is_history(path, b"# A")), None);
        assert_eq!(manual.iter().find(|path| is_history(path, b"# A")), None);
    }

    #[test]
    fn a_record_of_work_is_told_by_its_name_its_top_or_its_ticks() {
        let ticks = "- [x] Done\n".repeat(MANY_TICKS);
        let work = [
            (".kiro/specs/cache/design.md", "# A"),
            ("docs/CACHE_AUDIT.md", "# A"),
            ("docs/pr162-cache.md", "# A"),
            ("docs/a.md", "# Phase 2: the cache"),
            ("docs/a.md", "# KEP-12: A cache"),
            ("docs/a.md", "# A\n\n**Status**: ✅ Implemented"),
            ("docs/a.md", "---\ntitle: A\n---\n\n**Review date:** 4 March 2025"),
            ("docs/a.md", "> Note: this page is outdated."),
            ("docs/a.md", &ticks),
        ];
        let manual = [
            ("docs/SUMMARY.md", "# Summary"),
            ("docs/step-1.md", "# Step 1"),
            ("docs/deep-research.md", "# A\n\nLast updated: 2025-03-04\nStatus: stable"),
            ("docs/a.md", "---\ndate: 2025-03-04\n---\n# Reports"),
            ("docs/adr/0001-a.md", "Date: 2025-03-04"),
            ("specs/AGENTS.md", "# A"),
            ("README.md", &ticks),
        ];
        let is_work = |(path, text): &&(&str, &str)| {
            is_record_of_work(path, &text.lines().map(str::to_owned).collect::<Vec<_>>())
        };
        assert_eq!(work.iter().find(|one| !is_work(one)), None);
        assert_eq!(manual.iter().find(is_work), None);
    }
}
