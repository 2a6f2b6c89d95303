use super::*;

/// Four records and a note, written over two months by a person and by two people's agents.
fn spring() -> Repo {
    let repo = Repo::new();
    let at = |time: &str, actor: &str| repo.at_time(time).as_actor(actor);
    write(&at("2026-02-28T23:59:59Z", "human:Zoë Ray"), "decision.a", json!({"tags": ["x", "y"]}));
    write(
        &at("2026-03-01T00:00:00Z", "agent:one"),
        "decision.b",
        json!({"tags": ["x"], "status": "proposed"}),
    );
    repo.git(&["config", "user.name", "Zoë Ray"]);
    write(&at("2026-03-31T23:59:59Z", "mcp:claude-code/S-1"), "fact.c", json!({"tags": ["Y", "x"]}));
    write(&at("2026-04-01T00:00:00Z", "agent:one"), "assumption.d", json!({}));
    at("2026-04-02T09:00:00Z", "agent:one")
}

#[test]
fn the_log_is_narrowed_by_time_actor_and_type() {
    let repo = spring();
    let cases = [
        ("--since 2026-03-01", "b c d"),
        ("--until 2026-03-31", "a b c"),
        ("--since 2026-03 --until 2026-03", "b c"),
        ("--since 31.03.2026", "c d"),
        ("--until 2026-03-01T01:00:00+01:00", "a b"),
        ("--since Yesterday", "d"),
        ("--since today", ""),
        ("--since 2d", "c d"),
        ("--until 4w", "a b"),
        ("--by agent", "b c d"),
        ("--by human", "a"),
        ("--by agent:one", "b d"),
        ("--by claude-code", "c"),
        ("--by zoe", "a c d"),
        ("--by zo", ""),
        ("--type Decision", "a b"),
        ("--type record", "a b c d"),
        ("--type finding", ""),
        ("--since 2026-03 --by agent --type decision", "b"),
        ("--newest", "d c b a"),
        ("--newest --limit 2 --cursor 1", "c b"),
        ("--newest 1", "d"),
    ];
    for (flags, expected) in cases {
        let log = repo.json(&Vec::from_iter(["log"].into_iter().chain(flags.split(' '))));
        assert_eq!(slugs(&log["entries"]), expected, "{flags}");
    }
    repo.json(&["upsert-subsystem", "--id", "core", "--name", "Core"]);
    assert_eq!(
        each(&repo.json(&["log", "--type", "subsystem"])["entries"], "conceptId"),
        json!(["subsystem:core"])
    );
}

fn slugs(list: &Value) -> String {
    let ids = list.as_array().unwrap().iter().map(|item| item["conceptId"].as_str().unwrap());
    ids.map(|id| id.split_once('.').unwrap().1).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_agents_entry_says_whose_agent_it_was() {
    let repo = spring();
    repo.commit_all("Record");
    let clone = repo.clone_as("other");
    let log = clone.run(&["log"]).ok();
    assert_eq!(
        each(&log.json()["entries"], "onBehalfOf"),
        json!([null, "human:Test", "human:Zoë Ray", "human:Zoë Ray"])
    );
    assert_eq!(log.stderr, "");
    assert_eq!(clone.json(&["show", "fact.c"])["history"][0]["onBehalfOf"], "human:Zoë Ray");
}

#[test]
fn a_list_is_narrowed_by_status_and_date_and_names_authors() {
    let repo = spring();
    save(&repo, "fact.undated", "strauss_status: accepted", "");
    assert_eq!(slugs(&repo.json(&["list", "--status", "proposed,draft"])), "d b");
    let listed = repo.json(&["list", "--since", "2026-03-01", "--status", "accepted"]);
    assert_eq!(slugs(&listed), "c");
    assert_eq!([&listed[0]["at"], &listed[0]["by"]], ["2026-03-31T23:59:59.000Z", "mcp:claude-code/S-1"]);
}

#[test]
fn a_repeated_tag_asks_for_all_and_one_tag_is_still_plain_text() {
    let repo = spring();
    let mut server = repo.server();
    for verb in ["list", "query"] {
        assert_eq!(slugs(&repo.json(&[verb, "--tag", "x", "--tag", "y"])).split(' ').count(), 2, "{verb}");
        assert_eq!(
            server.call(&format!("kb_{verb}"), json!({"tag": "x"})).as_array().unwrap().len(),
            3,
            "{verb}"
        );
    }
    let catalog = repo.run(&["catalog", "decision", "--tag", "x", "--tag", "y"]).ok().stdout;
    assert!(
        catalog.contains("decision.a") && !catalog.contains("decision.b") && !catalog.contains("fact.c"),
        "{catalog}"
    );
}

#[test]
fn an_unreadable_date_is_refused_with_its_cause() {
    let repo = project();
    for date in
        ["soon", "2026-02-30", "01/02/2026", "2026-13", "7m", "25:00", "99999999999d", "4000000000w", "é"]
    {
        for (verb, flag) in [("log", "--since"), ("log", "--until"), ("list", "--since")] {
            assert!(repo.run(&[verb, flag, date]).refused("invalid_input").contains("no date"), "{date}");
        }
    }
    assert!(
        repo.run(&["log", "--since", "2026-04", "--until", "2026-03"])
            .refused("invalid_input")
            .contains("after")
    );
    assert!(repo.run(&["log", "--type", "decison"]).refused("invalid_input").contains("decision"));
    assert_eq!(repo.status(), "");
}
