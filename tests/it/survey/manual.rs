//! The manual's calls and reports, run as they are printed.

use insta::assert_snapshot;

use super::*;

const SURVEY: &str = include_str!("../../../docs/survey.md");
const SQL: &str = include_str!("../../../docs/sql.md");

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")))
        .collect()
}

#[test]
fn the_surveys_walkthrough_works() {
    let repo = Survey::new().repo.with_fieldbook_on_path();
    let run = |script: &str| repo.finish(repo.command("sh").args(["-ec", script]), b"").ok();
    let [first, overview, afresh] = blocks(SURVEY, "sh")[..] else { panic!("the page has other examples") };
    run(overview);
    run(first);
    assert!(
        repo.read(".fieldbook/survey/overview.md").contains("| concerns | 1 of 1 | 0 of 11 | 1 | 1 of 1 |")
    );
    assert!(run(afresh).stdout.contains("Evicting from an empty cache panics."));
}

#[test]
fn the_manual_names_the_seeded_concerns() {
    let codes = column(&Survey::named().list("concerns", json!({})), "code");
    assert!(codes.iter().all(|code| SURVEY.contains(&format!("`{code}`"))));
}

#[test]
fn the_documented_columns_are_those_of_the_seven_views() {
    let survey = Survey::named();
    let database = survey.repo.database();
    let sections: Vec<&str> = SQL.split("\n### `").skip(1).collect();
    let views: i64 = database
        .query_row("SELECT count(*) FROM sqlite_schema WHERE type = 'view'", [], |row| row.get(0))
        .unwrap();
    assert_eq!((sections.len(), views), (7, 7));
    for section in sections {
        let view = section.split('`').next().unwrap();
        let first_cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
        let documented: Vec<&str> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        assert_eq!(
            documented,
            database.prepare(&format!("SELECT * FROM {view}")).unwrap().column_names().collect::<Vec<_>>(),
            "{view}"
        );
    }
}

#[test]
fn the_reports_give_the_right_rows() {
    let mut survey = Survey::of(Survey::full().repo.as_actor("agent:second"));
    survey.call(
        "update_finding_status",
        json!({"finding_id": "empty", "severity": "low", "resolution_note": "Rare."}),
    );
    survey.finding("worst", json!({"severity": "critical"}));
    let verdict = json!({"subsystem_id": "cache", "concern_code": "races", "classification": "ruled-out", "rationale": "One lock."});
    survey.call(
        "set_disposition",
        with(verdict, json!({"linchpin_dependent": true, "citations": cite("insert")})),
    );
    survey.repo.put(
        ".fieldbook/decision.fifo.md",
        "---\ntype: decision\ntitle: Oldest first\nstrauss_status: accepted\n---\n",
    );
    let report = |sql: &&str| survey.repo.run(&["sql", "--format", "csv", sql]).ok().stdout.replace('\r', "");
    let reports = blocks(SQL, "sql").iter().map(report).collect::<Vec<_>>().join("\n");
    assert_snapshot!(regex::Regex::new("mcp:test/.*").unwrap().replace_all(&reports, "mcp:test"), @r"
    severity,finding_id,subsystem_id,resolution_state,symptom
    CRITICAL,worst,,open,An empty cache panics.
    LOW,empty,cache,open,An empty cache panics.

    subsystem_id,examined,stale,owed
    cache,1,0,1
    http,0,0,2

    subsystem_id,unanswered,concerns
    http,11,11

    subsystem_id,concern_code,classification,evidence_quality,linchpin_dependent
    cache,races,ruled-out,code-verified,1

    claim_key,epistemic_kind,statement
    guarded,observation,About insert.

    file_path,supports,standing
    src/cache.rs,16,mixed

    concept_id,title
    decision.fifo,Oldest first

    finding_id,operation,actor
    empty,add_finding,mcp:test
    empty,update_finding_status,agent:second
    worst,add_finding,agent:second
    ");
}
