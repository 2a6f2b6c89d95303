//! The server: its guards, its connections, and how it follows the working tree.

use std::io::{Read, Write};

use super::{Site, add_finding};
use crate::support::Repo;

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
