//! The site without a browser: the server's guards, what the pages say, escaping, and the export.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{BINARY, Repo};

/// A running `fieldbook view`, killed when dropped.
struct Site {
    child: Child,
    address: String,
}

impl Site {
    fn serve(repo: &Repo) -> Self {
        let mut child = repo
            .command(BINARY)
            .args(["view", "--port", "0"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        Self { child, address: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    /// A connection on which a missing answer fails the test instead of hanging it.
    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream
    }

    /// The status, and the whole response.
    fn send(&self, request: &str, headers: &str) -> (u16, String) {
        let mut stream = self.connect();
        write!(stream, "{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), &format!("Host: {}\r\n", self.address))
    }

    /// What a page says, without its tags.
    #[track_caller]
    fn text(&self, path: &str) -> String {
        let (status, response) = self.get(path);
        assert_eq!(status, 200, "{response}");
        let pieces =
            response.split_once("<main").unwrap().1.split('<').filter_map(|piece| piece.split_once('>'));
        pieces.flat_map(|(_, text)| text.split_whitespace()).collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn add_finding(repo: &Repo, id: &str, text: &str) {
    let citations = json!([{"file_path": "src/lib.rs", "symbol": "add", "note": text}]);
    let finding = json!({"finding_id": id, "severity": "HIGH", "symptom": text, "root_cause": text, "citations": citations});
    repo.pipe(&["add-finding"], finding).ok();
}

#[test]
fn the_server_answers_only_reads_that_name_loopback() {
    let repo = Repo::new();
    repo.write_fact("private");
    let site = Site::serve(&repo);
    assert!(site.address.starts_with("127.0.0.1:"));
    for host in
        ["", "Host: example.org\r\n", "Host: localhost.example.org:80\r\n", "Host: localhost\r\nHost: a\r\n"]
    {
        let (status, response) = site.send("GET /records.html", host);
        assert_eq!((status, response.contains("private")), (403, false), "{host}");
    }
    assert_eq!(site.send("GET /", "Host: LOCALHOST:8080\r\n").0, 200);
    assert_eq!(site.send("GET http://example.org/", "Host: localhost\r\n").0, 403);
    let (status, head) = site.send("HEAD /", "Host: localhost\r\n");
    assert!(status == 200 && head.ends_with("\r\n\r\n") && head.contains("frame-ancestors 'none'"), "{head}");
    for method in ["POST", "PUT", "DELETE"] {
        assert_eq!(site.send(&format!("{method} /"), "Host: localhost\r\n").0, 405);
    }
    for path in [
        "/src/lib.rs",
        "/../src/lib.rs",
        "/records/..%2f..%2fREADME.html",
        "/.fieldbook/log.jsonl",
        "/history/9.html",
        "/%ff",
    ] {
        assert_eq!(site.get(path).0, 404, "{path}");
    }
    let (_, script) = site.get("/assets/search.js");
    assert!(script.contains("fact.private") && script.contains("Cross-Origin-Resource-Policy: same-origin"));
    assert!(site.get("/").1.contains("Content-Security-Policy: default-src 'none';"));
    let port = site.address.rsplit(':').next().unwrap();
    assert!(repo.run(&["view", "--port", port]).refused("io").contains("--port"));
}

#[test]
fn every_connection_of_a_burst_is_answered_while_the_others_stay_open() {
    let repo = Repo::new();
    repo.write_fact("a");
    let site = Site::serve(&repo);
    let paths = [
        "/",
        "/assets/site.css",
        "/assets/site.js",
        "/assets/icon.svg",
        "/records.html",
        "/assets/search.js",
    ];
    let mut open = vec![site.connect(), site.connect()];
    open[0].write_all(b"GET / HTTP/1.1\r\nHost: loc").unwrap();
    for _ in 0..20 {
        // A browser opens its connections first, and keeps them after the reply.
        let mut burst = paths.map(|_| site.connect());
        for (stream, path) in burst.iter_mut().zip(paths) {
            stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes()).unwrap();
        }
        for (stream, path) in burst.iter_mut().zip(paths) {
            let mut status = [0; 12];
            stream.read_exact(&mut status).unwrap_or_else(|cause| panic!("{path} got no answer: {cause}"));
            assert_eq!(&status, b"HTTP/1.1 200", "{path}");
        }
        open.truncate(2);
        open.extend(burst);
    }
}

#[test]
fn the_server_creates_nothing_follows_every_change_and_holds_up_no_checkpoint() {
    let repo = Repo::new();
    let site = Site::serve(&repo);
    assert!(site.text("/").contains("Nothing is recorded yet"));
    for section in ["records", "findings", "claims", "subsystems", "files", "notes", "history"] {
        site.text(&format!("/{section}.html"));
    }
    assert!(!repo.path(".fieldbook").exists());

    add_finding(&repo, "overflow", "Adding can overflow.");
    assert!(site.text("/").contains("Open findings 1 Adding can overflow."));
    assert!(site.text("/findings/overflow.html").contains("intact"));
    repo.json(&["commit", "With the site open"]);

    repo.put("src/lib.rs", repo.read("src/lib.rs").replace("a + b", "a * b"));
    assert!(site.text("/").contains("The cited code has changed 1 Adding can overflow."));
    let page = site.text("/findings/overflow.html");
    assert!(page.contains("Drifted.") && page.contains("a + b a * b"), "{page}");

    repo.git(&["checkout", "-q", "--force", "HEAD~"]);
    assert_eq!(site.get("/findings/overflow.html").0, 404);
}

#[test]
fn the_overview_names_contests_broken_chains_and_unreadable_text() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.commit_all("Add a fact");
    let other = repo.clone_as("other");
    for (clone, status) in [(&repo, "rejected"), (&other, "proposed")] {
        clone.json(&["status", "fact.a", status]);
    }
    repo.put(
        ".fieldbook/log.jsonl",
        repo.read(".fieldbook/log.jsonl") + &other.read(".fieldbook/log.jsonl") + "torn\n",
    );
    repo.put(
        ".fieldbook/fact.old.md",
        "---\ntype: fact\nstrauss_status: superseded\nstrauss_superseded_by: fact.lost\n---\n",
    );
    repo.put(".fieldbook/fact.bad.md", "---\ntype: [\n---\n");
    let site = Site::serve(&repo);
    let overview = site.text("/");
    for part in [
        "Contested between branches 1",
        "Text that cannot be read",
        "fact.bad.md",
        "log.jsonl:5",
        "broken chain",
    ] {
        assert!(overview.contains(part), "{part}: {overview}");
    }
    let contested = site.text("/records/fact.a.html");
    assert!(
        contested.contains("status “ rejected ”") && contested.contains("status “ proposed ”"),
        "{contested}"
    );
    assert!(site.text("/records/fact.old.html").contains("Its replacement fact.lost does not exist."));
}

#[test]
fn stored_text_stays_text_on_every_page() {
    const HOSTILE: &str =
        "=1|\"'><script>x</script><blink onload=x> ](x) [a](javascript:x) \u{1b}[31m {{ 7*7 }}";
    let repo = Repo::new().as_actor(HOSTILE);
    let file = "src/\"><blink>/<blink>.js";
    repo.put(file, "// </pre><blink>\n");
    repo.commit_all("Add a file");
    let sources = json!([{"id": "s", "resource": "javascript:x", "title": HOSTILE}]);
    let input = json!({
        "slug": "a", "title": HOSTILE, "why": HOSTILE, "tags": [HOSTILE], "owner": HOSTILE, "verify": [HOSTILE],
        "sources": sources, "anchors": [{"file": file}], "sections": {"Claim": HOSTILE},
    });
    repo.pipe(&["write", "fact"], input).ok();
    repo.put(
        ".fieldbook/\"><blink>.md",
        "---\ntype: <blink>\ntitle: <blink>\nstale_after: <blink>\n---\n<blink>\n\n[a](fact.a.md)\n",
    );
    add_finding(&repo, "f", HOSTILE);
    let citations = json!([{"file_path": file}]);
    let mut server = repo.server();
    for (tool, arguments) in [
        (
            "upsert_subsystem",
            json!({"id": "s", "name": HOSTILE, "purpose": HOSTILE, "scope": HOSTILE, "layer": HOSTILE}),
        ),
        ("upsert_subsystem", json!({"id": "t", "name": "T"})),
        (
            "add_files_to_scope",
            json!({"subsystem_id": "s", "files": [{"file_path": file, "why_in_scope": HOSTILE}]}),
        ),
        (
            "add_claim",
            json!({"subsystem_id": "s", "statement": HOSTILE, "epistemic_kind": "observation", "citations": citations}),
        ),
        (
            "define_term",
            json!({"subsystem_id": "s", "term": "\"><blink>", "gloss": HOSTILE, "citations": citations}),
        ),
        ("record_narrative", json!({"subsystem_id": "s", "section": "structure", "body": HOSTILE})),
        ("record_challenge", json!({"finding_id": "f", "challenge": HOSTILE, "outcome": "survived"})),
        (
            "upsert_seam",
            json!({"id": "x", "shared_object": HOSTILE, "party_a": "s", "party_b": "t", "a_reads": HOSTILE}),
        ),
        ("add_field_note", json!({"category": "<blink>", "observation": HOSTILE, "location": HOSTILE})),
    ] {
        server.call(tool, arguments);
    }
    repo.json(&["view", "--out", "../site"]);
    let pages = repo.read("../site/.fieldbook-site");
    let pages: Vec<String> = pages
        .lines()
        .filter(|it| it.ends_with(".html"))
        .map(|it| repo.read(&format!("../site/{it}")))
        .collect();
    for page in &pages {
        let main = page.split_once("<title>").unwrap().1;
        for forbidden in ["<script>", "<blink", "href=\"javascript", "href=\"x", "\u{1b}", " style="] {
            assert!(!main.contains(forbidden), "{forbidden}: {main}");
        }
    }
    let shown = "&lt;script&gt;x&lt;/script&gt;&lt;blink onload=x&gt; ](x) [a](javascript:x)";
    assert!(pages.iter().filter(|page| page.contains(shown)).count() >= 12);
}

#[test]
fn an_export_replaces_only_its_own_files() {
    let repo = Repo::new().at_time("2026-03-01T10:00:00Z");
    repo.put(".fieldbook/fact.gone.md", "---\ntype: fact\n---\n");
    assert_eq!(
        repo.json(&["view", "--out", "site"])["index"],
        repo.path("site/index.html").to_str().unwrap()
    );
    let files = repo.read("site/files.html");
    assert!(repo.path("site/records/fact.gone.html").exists());

    fs::remove_file(repo.path(".fieldbook/fact.gone.md")).unwrap();
    repo.put("site/records/mine.html", "Mine.");
    repo.put(
        "site/.fieldbook-site",
        repo.read("site/.fieldbook-site") + "../src/lib.rs\nrecords/../../src/lib.rs\n",
    );
    repo.json(&["view", "--out", "site"]);
    assert!(!repo.path("site/records/fact.gone.html").exists());
    assert!(repo.path("site/records/mine.html").exists() && repo.path("src/lib.rs").exists());
    assert_eq!(repo.read("site/files.html"), files, "the site counts itself among the project's files");

    repo.write_fact("a");
    symlink("../src", repo.path("site/findings")).unwrap();
    for (dir, why) in [
        ("site", "link"),
        ("src", "not a site"),
        ("src/lib.rs", "not a folder"),
        (".fieldbook/site", "inside the base"),
    ] {
        assert!(repo.run(&["view", "--out", dir]).refused("invalid_input").contains(why), "{dir}");
    }
}
