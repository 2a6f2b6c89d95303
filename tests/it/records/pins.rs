use insta::assert_snapshot;

use super::*;

const MANIFEST: &str = ".strauss/kb-pins.json";

/// Makes a base at `path` that holds `fact.<slug>`.
fn make_base(repo: &Repo, path: &str, slug: &str) {
    repo.pipe(&["write", "fact", "--bundle", path], json!({"slug": slug, "title": slug, "why": "Known."}))
        .ok();
}

#[test]
fn the_three_layers_and_which_one_wins() {
    let repo = project();
    make_base(&repo, "docs/kb", "a");
    make_base(&repo, "../home/notes", "b");
    let from_docs = repo.at("docs").json(&["pin", "kb", "--mode", "full"]);
    assert_snapshot!(from_docs, @r#"{"path":"docs/kb","layer":"project","pinnedAt":"2026-03-01T10:00:00.000Z","alreadyPinned":false}"#);
    assert_snapshot!(repo.run(&["pin", "docs/kb", "--local", "--mode", "index"]).ok().stderr, @r"note: The project manifest pins this base too, and its settings win.");
    repo.json(&["pin", "../home/notes", "--user", "--profiles", "turn,compact"]);
    assert!(repo.run(&["pin", "later", "--local"]).ok().stderr.contains("There is no base at"));

    let listed = repo.json(&["pins"]).to_string().replace(repo.outside("").to_str().unwrap(), "/");
    assert_snapshot!(lines(&serde_json::from_str(&listed).unwrap()), @r#"
    {"path":"docs/kb","layer":"project","pinnedAt":"2026-03-01T10:00:00.000Z","absolutePath":"/project/docs/kb","valid":true,"recordCount":1,"mode":"full","profiles":null,"frozen":false}
    {"path":"later","layer":"local","pinnedAt":"2026-03-01T10:00:00.000Z","absolutePath":"/project/later","valid":false,"recordCount":0,"mode":null,"profiles":null,"frozen":false}
    {"path":"notes","layer":"user","pinnedAt":"2026-03-01T10:00:00.000Z","absolutePath":"/home/notes","valid":true,"recordCount":1,"mode":null,"profiles":["turn","compact"],"frozen":false}
    "#);
    assert!(repo.status().contains(MANIFEST) && !repo.status().contains("kb-pins.local.json"));
    assert!(repo.home().join(MANIFEST).exists());

    let removed = json!({"path": "docs/kb", "removed": true, "layers": ["project", "local"]});
    assert_eq!(repo.json(&["unpin", "docs/kb"]), removed);
    assert_eq!(repo.json(&["unpin", "docs/kb"])["removed"], false);
    let elsewhere = repo.with_env("STRAUSS_KB_USER_ROOT", repo.outside("other-home"));
    assert_eq!(each(&elsewhere.json(&["pins"]), "path"), json!(["later"]));
}

#[test]
fn pinning_again_changes_only_what_is_given() {
    let repo = project();
    make_base(&repo, "kb", "a");
    let pin =
        json!({"path": "./kb/", "why": "theirs", "pinnedAt": "2025-01-01T00:00:00.000Z", "mode": "full"});
    let manifest = json!({"version": 2, "pins": [pin]}).to_string();
    repo.put(MANIFEST, &manifest);
    assert_eq!(repo.json(&["pin", "kb"])["alreadyPinned"], true);
    assert_eq!(repo.read(MANIFEST), manifest);
    repo.json(&["pin", "kb", "--frozen"]);
    assert_snapshot!(repo.read(MANIFEST), @r#"
    {
      "version": 2,
      "pins": [
        {
          "path": "./kb/",
          "why": "theirs",
          "pinnedAt": "2025-01-01T00:00:00.000Z",
          "mode": "full",
          "frozen": true
        }
      ]
    }
    "#);
}

#[test]
fn pins_made_at_once_are_all_kept() {
    let repo = &project();
    std::thread::scope(|scope| {
        (0..6).for_each(|n| _ = scope.spawn(move || repo.json(&["pin", &format!("kb{n}")])))
    });
    assert_eq!(repo.json(&["pins"]).as_array().unwrap().len(), 6);
}

#[test]
fn a_frozen_base_refuses_every_write_from_anywhere() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    let mut server = repo.server();
    server.call("kb_pin", json!({"frozen": true, "layer": "local"}));
    repo.commit_all("Records");

    assert_snapshot!(try_write(&repo.at("src"), "fact.b", json!({})), @r"
    --- stderr
    error[frozen]: $SANDBOX/project/.fieldbook is frozen by its local pin
    hint: Write to another base, or ask its owner to run `fieldbook pin --unfreeze --local $SANDBOX/project/.fieldbook`.
    --- exit 1
    ");
    let writes: [&[&str]; 5] = [
        &["status", "fact.a", "draft"],
        &["verify", "fact.a", "--note", "x"],
        &["sync"],
        &["commit", "x"],
        &["doctor", "--fix"],
    ];
    writes.iter().for_each(|write| _ = repo.run(write).refused("frozen"));
    repo.at(repo.home()).run(&["no-decision", "x", "--bundle", "../project/.fieldbook"]).refused("frozen");
    server.refused("kb_answer", json!({"conceptId": "fact.a", "answer": "x"}), "frozen");
    assert!(repo.run(&["index"]).ok().stdout.contains("fact.a"));
    assert_eq!(repo.status(), "");

    repo.json(&["pin", "--unfreeze", "--local"]);
    server.write_fact("b");
}

#[test]
fn a_broken_manifest_is_left_alone_and_thaws_nothing() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    repo.put(MANIFEST, r#"{"pins": [{"mode": "full"}]}"#);
    assert_snapshot!(repo.run(&["pin"]), @r"
    --- stderr
    error[unreadable]: $SANDBOX/project/.strauss/kb-pins.json cannot be used: pin 1: missing field `path`
    hint: Mend or remove that file; it has been left as it is.
    --- exit 1
    ");
    let context = repo.run(&["context"]).ok();
    assert!(context.stdout.contains("fact.a") && context.stderr.contains("passed over"), "{context}");
    write(&repo, "fact.b", json!({}));

    repo.put(MANIFEST, r#"{"pins": [{"path": ".fieldbook", "frozen": true},]}"#);
    try_write(&repo, "fact.c", json!({})).refused("unreadable");
}

#[test]
fn only_the_users_own_manifest_reaches_outside_the_repository() {
    let repo = project();
    repo.put("../private/fact.mine.md", "---\ntype: fact\ntitle: Private\n---\n");
    crate::support::symlink("../private", repo.path("linked")).unwrap();
    repo.put(MANIFEST, json!({"pins": [{"path": "../private"}, {"path": ".git/info"}]}).to_string());
    repo.put(".strauss/kb-pins.local.json", json!({"pins": [{"path": "linked"}]}).to_string());
    repo.commit_all("Pins that came with the clone");
    let (mut server, outside) = (repo.server(), json!({"bundlePath": "../private"}));
    let shows_nothing = || {
        let context = repo.run(&["context"]).ok();
        assert!(context.stdout.is_empty() && context.stderr.contains("pin --user"), "{context}");
    };

    shows_nothing();
    assert_eq!(each(&server.call("kb_pins", json!({})), "valid"), json!([false, false]));
    server.refused("kb_pin", json!({"bundlePath": "../private", "layer": "user"}), "bundle_not_allowed");
    repo.git(&["rm", "-q", MANIFEST]);
    shows_nothing();
    assert!(!repo.outside("private/.local").exists() && !repo.path(".git/info/.local").exists());

    repo.git(&["rm", "-q", "--cached", ".strauss/kb-pins.local.json"]);
    assert!(repo.run(&["context"]).stdout.contains("Private"));
    server.refused("kb_list", outside.clone(), "bundle_not_allowed");
    repo.json(&["pin", "../private", "--user"]);
    assert_eq!(server.call("kb_list", outside)[0]["title"], "Private");
}

#[test]
fn no_link_is_followed_to_a_projects_manifest() {
    let repo = project();
    crate::support::symlink(repo.home(), repo.path(".strauss")).unwrap();
    repo.run(&["pin"]).refused("untrusted");
    assert!(!repo.home().join("kb-pins.json").exists());
}
