//! The tools, the terminal, the markdown pages and the site say the same of one base.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use super::{Site, text};
use crate::support::Repo;
use crate::transcripts::populated;

/// The warnings that repeat a record's standing or are true of most records, which people are not shown.
const ROUTINE: [&str; 5] = ["unsettled", "unresolved-question", "rejected", "superseded", "unverified"];
/// What the site marks beside states and warnings.
const OTHER_MARKS: [&str; 2] = ["provisional", "lapsed"];

/// Each kind that `get_survey` lists, by its name there and in keys, with the field that is its title.
const KINDS: [(&str, &str, &str); 9] = [
    ("subsystems", "subsystem", "name"),
    ("claims", "claim", "statement"),
    ("findings", "finding", "symptom"),
    ("seams", "seam", "shared_object"),
    ("terms", "term", "id"),
    ("dispositions", "disposition", "concern_code"),
    ("notes", "note", "observation"),
    ("contradictions", "contradiction", "conflict_type"),
    ("carried", "carried", "symptom"),
];

/// What the tools say of one item.
#[derive(Debug)]
struct Served {
    kind: &'static str,
    id: String,
    title: String,
    state: Option<String>,
    warnings: BTreeSet<String>,
    is_provisional: bool,
}

fn served(repo: &Repo) -> Vec<Served> {
    let read = |kind, item: &Value, [id, title, state]: [&str; 3]| {
        let warnings = item["warnings"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap());
        Served {
            kind,
            id: item[id].as_str().unwrap().to_owned(),
            title: item[title].as_str().unwrap().to_owned(),
            state: item[state].as_str().map(str::to_owned),
            warnings: warnings.filter(|kind| !ROUTINE.contains(kind)).map(str::to_owned).collect(),
            is_provisional: item["provisional"] == true,
        }
    };
    let record = |id: &String| read("record", &repo.json(&["show", id]), ["conceptId", "title", "standing"]);
    let mut all: Vec<Served> = repo.record_ids().iter().map(record).collect();
    for (plural, kind, title) in KINDS {
        let listing = repo.json(&["get-survey", plural]);
        all.extend(
            listing["items"].as_array().unwrap().iter().map(|item| read(kind, item, ["id", title, "state"])),
        );
    }
    let kinds: BTreeSet<&str> = all.iter().flat_map(|item| &item.warnings).map(String::as_str).collect();
    for kind in ["contested", "contradicted", "drifted", "forked-chain", "forked-key", "regression", "stale"]
    {
        assert!(kinds.contains(kind), "the base has no {kind} item");
    }
    all
}

/// The first group of each match.
fn captured(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

#[test]
fn wherever_the_site_marks_an_item_it_has_the_state_and_warnings_that_the_tools_serve() {
    let repo = populated();
    repo.json(&["view", "--out", "../site"]);
    let listed = repo.read("../site/.fieldbook-site");
    let pages = listed.lines().filter(|href| href.ends_with(".html"));
    let site: String = pages.map(|href| repo.read(&format!("../site/{href}"))).collect();
    let words = text(&site);
    for item in served(&repo) {
        let key = regex::escape(&format!("{}:{}", item.kind, item.id));
        let places = captured(&format!(r#"data-item="{key}">((?:<span[^>]*>[^<]*</span> )*)"#), &site);
        assert!(words.contains(&item.title) && !places.is_empty(), "{item:?}");
        let mut states = BTreeSet::new();
        for badges in &places {
            let mut warnings: BTreeSet<String> =
                captured(r#"data-warning="(.*?)""#, badges).into_iter().collect();
            assert_eq!(warnings.contains("provisional"), item.is_provisional, "{item:?}");
            warnings.retain(|kind| !OTHER_MARKS.contains(&kind.as_str()));
            assert_eq!(warnings, item.warnings, "{item:?}");
            states.extend(captured(r#"data-state="(.*?)""#, badges));
        }
        assert_eq!(states, item.state.iter().cloned().collect(), "{item:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_terminal_has_the_state_and_warnings_that_the_tools_serve() {
    let repo = populated();
    let screen = |command: &str| {
        let command = format!("stty cols 400; '{}' {command}", crate::support::BINARY);
        repo.finish(repo.command("script").args(["-qec", &command, "/dev/null"]), b"").ok().stdout
    };
    let listings = KINDS.map(|(plural, kind, _)| (kind, screen(&format!("get-survey {plural}"))));
    let served = served(&repo);
    let all_warnings: BTreeSet<&String> = served.iter().flat_map(|item| &item.warnings).collect();
    for item in &served {
        let Some((_, listing)) = listings.iter().find(|(kind, _)| *kind == item.kind) else {
            let shown = screen(&format!("show {}", item.id));
            let warned =
                shown.lines().filter(|line| line.starts_with("  ! ") && !line.contains("! Superseded"));
            assert_eq!(warned.count(), item.warnings.len(), "{item:?}: {shown}");
            let heading = format!("{}  {}", item.id, item.state.as_ref().unwrap());
            assert!(shown.contains(&heading) && shown.contains(&item.title), "{item:?}: {shown}");
            continue;
        };
        let row = listing.lines().find(|line| line.starts_with(&format!("{} ", item.id))).unwrap();
        let words: Vec<&str> = row.split([' ', ',', '\r']).collect();
        let warnings = all_warnings.iter().copied().filter(|kind| words.contains(&kind.as_str()));
        assert!(warnings.eq(&item.warnings), "{item:?}: {row}");
        assert!(item.state.as_deref().is_none_or(|state| words.contains(&state)), "{item:?}: {row}");
    }
}

/// The pages are committed, so they leave out what depends on the working tree or the date.
#[test]
fn the_markdown_pages_have_the_states_and_marks_that_the_tools_serve() {
    let repo = populated();
    repo.run(&["sync"]).ok();
    let page = |name: &str| repo.read(&format!(".fieldbook/{name}.md"));
    let line =
        |text: String, part: String| text.lines().find(|line| line.contains(&part)).unwrap().to_owned();
    for item @ Served { kind, id, title, state, warnings, .. } in &served(&repo) {
        let state = state.as_deref().unwrap_or_default();
        let agrees = match *kind {
            "record" => page("INDEX").contains(&format!("[{title}]({id}.md)")),
            "finding" => {
                let lists = page("survey/open-findings") + &page("survey/resolved-findings");
                let (row, own) = (line(lists, format!("| [{id}](")), page(&format!("findings/{id}")));
                row.contains(title)
                    && own.contains(&format!("- State: **{state}**"))
                    && row.contains("provisional") == item.is_provisional
                    && row.contains("regression") == warnings.contains("regression")
                    && own.contains("**Regression**") == warnings.contains("regression")
            }
            "subsystem" => {
                let row = line(page("survey/overview"), format!("| [{id}]("));
                row.contains(&format!("| {title} | {state}"))
                    && row.contains("contested") == warnings.contains("contested")
            }
            "seam" => page("survey/seams").contains("not until both are mapped") == (state == "waiting"),
            "note" | "contradiction" => page("survey/not-yet-surveyed").contains(id) == (state == "open"),
            "carried" => page("survey/open-findings").contains(id) == (state == "open"),
            _ => continue,
        };
        assert!(agrees, "{item:?}");
    }
}

#[test]
fn every_files_page_has_all_that_why_serves() {
    let repo = populated();
    repo.git(&["mv", "src/cache.rs", "src/store.rs"]);
    repo.put("src/new/born.rs", "fn main() {}\n");
    let site = Site::serve(&repo);
    let listed = repo.git(&["ls-files", "--cached", "--others", ":!.fieldbook"]);
    for path in listed.lines().chain(["src/cache.rs", "src/doomed.js"]) {
        let why = repo.json(&["why", path, "--limit", "1000"]);
        let lists = why.as_object().unwrap().values().filter_map(Value::as_array);
        let id = |item: &Value| {
            ["conceptId", "finding_id", "claim_id", "id"]
                .iter()
                .find_map(|key| item[key].as_str())
                .map(str::to_owned)
        };
        let served: BTreeSet<String> = lists.flatten().filter_map(id).collect();
        assert_eq!(served.len() as u64, why["total"], "{why}");
        let (folder, name) = path.split_at(path.rfind('/').unwrap() + 1);
        if served.is_empty() && why["standing"] == "unledgered" {
            assert!(site.text(&site.file_page(folder)).contains(name));
            continue;
        }
        let html = site.html(&site.file_page(path));
        let shown = captured(r#"data-item="(?:record|finding|claim|note|disposition):(.*?)""#, &html);
        assert_eq!(shown.into_iter().collect::<BTreeSet<_>>(), served, "{path}");
        assert_eq!(
            captured(r#"data-standing="(.*?)""#, &html),
            [why["standing"].as_str().unwrap()],
            "{path}"
        );
        for gap in why["unknown"].as_array().unwrap() {
            let words = |text: &str| text.replace(['`', ' '], "");
            assert!(words(&text(&html)).contains(&words(gap.as_str().unwrap())), "{path}: {gap}");
        }
    }
}

#[test]
fn a_files_page_has_a_pinned_bases_rules_when_served_and_not_when_written() {
    let repo = Repo::new();
    repo.write_fact("own");
    let rule = "---\ntype: constraint\ntitle: Never panic\nstrauss_anchors:\n  - file: src\n---\n";
    repo.put("../team/constraint.calm.md", rule);
    repo.json(&["pin", "--user", "../team"]);
    assert_eq!(repo.json(&["why", "src/lib.rs"])["records"][0]["title"], "Never panic");
    let site = Site::serve(&repo);
    assert!(site.text(&site.file_page("src/lib.rs")).contains("Never panic pinned from ../team"));

    repo.json(&["view", "--out", "../site"]);
    assert!(
        repo.read("../site/.fieldbook-site")
            .lines()
            .all(|href| !repo.read(&format!("../site/{href}")).contains("Never panic"))
    );
}
