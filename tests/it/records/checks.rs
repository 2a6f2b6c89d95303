use insta::assert_snapshot;

use super::*;

#[test]
fn validate_names_every_kind_of_problem() {
    let repo = project();
    let superseded_by = |id: &str| format!("strauss_status: superseded\nstrauss_superseded_by: {id}");
    save(&repo, "memo.foreign", "", "");
    save(&repo, "fact.alone", "strauss_status: superseded", "");
    save(&repo, "fact.dangling", &superseded_by("fact.gone"), "");
    save(&repo, "fact.one-way", &superseded_by("fact.claims"), "");
    save(&repo, "fact.claims", "strauss_supersedes: [fact.guess, fact.gone]", "");
    save(&repo, "fact.guess", "strauss_assumption: true\nsources: [notes.txt]", "");
    save(&repo, "fact.slips", "strauss_status: acepted\nstale_after: spring", "");
    for (id, other) in [("fact.ping", "fact.pong"), ("fact.pong", "fact.ping")] {
        save(&repo, id, &format!("{}\nstrauss_supersedes: [{other}]", superseded_by(other)), "");
    }
    save(&repo, "fact.broken", "title: a\ntitle: b", "");

    let run = repo.run(&["validate"]);
    assert_eq!(run.status, Some(1));
    assert_snapshot!(lines(&run.json()), @r#"
    {"check":"superseded_by","conceptId":"fact.alone","note":"it is superseded, and names no replacement"}
    {"check":"unreadable","conceptId":"fact.broken","note":"fact.broken.md:4: the key \"title\" is given twice; keep one"}
    {"check":"supersedes","conceptId":"fact.claims","note":"it supersedes fact.gone, which does not exist"}
    {"check":"supersedes","conceptId":"fact.claims","note":"it supersedes fact.guess, which is draft"}
    {"check":"superseded_by","conceptId":"fact.dangling","note":"its replacement fact.gone does not exist"}
    {"check":"assumption","conceptId":"fact.guess","note":"it is marked as an assumption, yet it has sources"}
    {"check":"backlink","conceptId":"fact.one-way","note":"fact.claims does not list it under supersedes"}
    {"check":"cycle","conceptId":"fact.ping","note":"supersession loops through fact.ping, fact.pong"}
    {"check":"status","conceptId":"fact.slips","note":"\"acepted\" is no status, and reads as draft"}
    {"check":"stale_after","conceptId":"fact.slips","note":"\"spring\" is no date, so the record never goes stale"}
    {"check":"type","conceptId":"memo.foreign","note":"\"memo\" is none of the twelve types"}
    "#);
    assert!(repo.run(&["show", "fact.broken"]).refused("unreadable").contains("line 4"));
}

#[test]
fn doctor_reports_all_seven_groups() {
    let repo = project();
    let long_ago = repo.at_time("2025-10-01T10:00:00Z");
    write(&long_ago, "fact.old", json!({"stale_after": "2025-12-01"}));
    write(&long_ago, "fact.new", json!({"supersedes": ["fact.old"], "relatedConceptIds": ["fact.old"]}));
    write(&long_ago, "risk.waiting", json!({"relatedConceptIds": ["fact.old", "fact.new"]}));
    long_ago.as_actor("agent:b").json(&["verify", "risk.waiting", "--note", "Real."]);
    write(&repo, "fact.expired", json!({"stale_after": "2026-02-28", "relatedConceptIds": ["risk.waiting"]}));
    write(
        &repo,
        "fact.expiring",
        json!({"stale_after": "2026-03-31", "relatedConceptIds": ["fact.expired"]}),
    );
    write(&repo, "fact.claims", json!({"supersedes": ["fact.gone"], "relatedConceptIds": ["fact.expiring"]}));

    let table = repo.run(&["doctor"]).ok().to_string();
    assert_snapshot!(table.split("\n\n").next().unwrap(), @r"
    Records in $SANDBOX/project/.fieldbook: 6
      expired                  1  past their stale_after date
          fact.expired: stale since 2026-02-28, 1 day ago
      expiring                 1  close to their stale_after date
          fact.expiring: goes stale after 2026-03-31, in 30 days
      unverified               1  old, and never verified
          fact.new: written 151 days ago, and never verified
      aging                    1  open or proposed for a long time
          risk.waiting: written 151 days ago, and still open
      orphaned                 1  no anchor, and nothing links to them
          fact.claims: no record links to it or replaces it
      broken-supersession      1  their pointers and statuses disagree
          fact.claims: it supersedes fact.gone, which does not exist
      superseded-but-cited     1  they link to a superseded record
          risk.waiting: it links to fact.old, which is superseded by fact.new
      twins                    1  they say nearly the same; --json has the call for each
          fact.expiring and fact.expired: EXPIRING
    ");
    let report = repo.json(&["doctor", "--json"]);
    assert_snapshot!(report["groups"][0], @r#"{"check":"expired","headline":"past their stale_after date","count":1,"findings":[{"conceptId":"fact.expired","title":"EXPIRED","status":"accepted","note":"stale since 2026-02-28, 1 day ago"}]}"#);
    assert_eq!(
        [&report["recordCount"], &report["findingCount"], &report["healthy"]],
        [&json!(6), &json!(7), &json!(false)]
    );

    let lenient = repo.json(&[
        "doctor",
        "--json",
        "--expiring-days",
        "29",
        "--unverified-days",
        "151",
        "--aging-days=151",
    ]);
    assert_snapshot!(format!("{}\n{}", lenient["thresholds"], lenient["counts"]), @r#"
    {"expiringDays":29,"unverifiedDays":151,"agingDays":151}
    {"expired":1,"expiring":0,"unverified":0,"aging":0,"orphaned":1,"broken-supersession":1,"superseded-but-cited":1}
    "#);
    assert_eq!(repo.run(&["doctor", "--strict"]).status, Some(1));
    repo.json(&["status", "fact.expired", "rejected"]);
    repo.run(&["doctor", "--strict"]).ok();
}
