use super::*;

/// One base serves every check here, because taking it in is the slow part. Half of it is one chain of
/// supersessions, and the other half is anchored to one file.
#[test]
fn answers_stay_within_their_budgets_at_ten_thousand_records() {
    let repo = project();
    for n in 0..5_000 {
        let pointers = format!("strauss_status: superseded\nstrauss_superseded_by: fact.v{}", n + 1);
        let back = if n > 0 { format!("strauss_supersedes: fact.v{}", n - 1) } else { String::new() };
        save(
            &repo,
            &format!("fact.v{n}"),
            &format!("{}\n{back}", if n < 4_999 { &pointers } else { "" }),
            "",
        );
        let symbol = if n % 2 == 0 { String::new() } else { format!(", symbol: s{n}") };
        save(
            &repo,
            &format!("risk.r{n}"),
            &format!("stale_after: 2001-01-01\nstrauss_anchors: [{{file: src/lib.rs{symbol}}}]"),
            "",
        );
    }

    let hook = repo.run(&["context", "--profile", "session-start", "--format", "json"]).ok().stdout;
    assert!(hook.len() < 10_000 && hook.contains("10000 records") && hook.contains("kb_catalog"), "{hook}");

    let mut server = repo.server();
    let catalog = server.call("kb_catalog", json!({}));
    assert_eq!(catalog.as_str().unwrap().matches("superseded → fact.v4999\n").count(), 4_999);
    assert_eq!(server.call("kb_load", json!({}))["loaded"], false);
    assert_eq!(server.call("kb_validate", json!({})), json!([]));
    assert!(
        server
            .call("kb_pack", json!({"conceptId": "risk.r1"}))
            .as_str()
            .unwrap()
            .contains("## Excluded (4980)")
    );
    server.refused(
        "kb_supersede",
        json!({"conceptId": "fact.v4999", "replacementId": "fact.v0"}),
        "supersession_cycle",
    );
    let refusal = server.refused("kb_show", json!({"conceptId": "rsik.r4321"}), "not_found");
    assert!(refusal["hint"].as_str().unwrap().starts_with("Did you mean risk.r4321"), "{refusal}");

    for (tool, arguments) in [
        ("kb_list", json!({})),
        ("kb_trace", json!({"conceptId": "risk.r1"})),
        ("kb_index", json!({})),
        ("kb_doctor", json!({})),
    ] {
        let id = server.send_call(tool, arguments);
        let texts = each(&server.receive(id)["result"]["content"], "text");
        assert!(texts[0].as_str().unwrap().len() <= 24_000 && texts[1].is_string(), "{tool}: {}", texts[1]);
    }
    let last = server.call("kb_list", json!({"type": "risk", "cursor": "4999"}));
    assert_eq!(each(&last, "conceptId"), json!(["risk.r999"]));
}
