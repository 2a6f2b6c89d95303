//! The site without a browser.

mod agreement;
mod export;
mod pages;
mod rules;
mod server;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{BINARY, Repo, Run};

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

    /// A page from its `<main>` on.
    #[track_caller]
    fn html(&self, path: &str) -> String {
        let (status, response) = self.get(path);
        assert_eq!(status, 200, "{path}: {response}");
        response[response.find("<main").unwrap()..].to_owned()
    }

    #[track_caller]
    fn text(&self, path: &str) -> String {
        text(&self.html(path))
    }

    /// The address behind the link with this text.
    #[track_caller]
    fn follow(&self, path: &str, label: &str) -> String {
        let link = format!(r##"<a [^>]*?href="(?:\.\./)?([^"#]*)[^>]*>{}</a>"##, regex::escape(label));
        let html = self.html(path);
        let found = Regex::new(&link).unwrap().captures(&html);
        format!("/{}", &found.unwrap_or_else(|| panic!("{path} has no link {label:?}: {html}"))[1])
    }

    /// Runs, in a shell, the first command to copy on a page that starts with `start`, with its blanks filled.
    #[track_caller]
    fn run_command(&self, path: &str, start: &str, repo: &Repo) -> Run {
        let html = self.html(path);
        let commands = html.split("<div class=\"command\">").skip(1);
        let mut commands = commands.map(|rest| text(&rest[..rest.find("</code>").unwrap()]));
        let command =
            commands.find(|it| it.starts_with(start)).unwrap_or_else(|| panic!("no {start:?}: {html}"));
        let command = command.replacen("fieldbook", &format!("'{BINARY}'"), 1);
        let command = Regex::new("&lt;.*?&gt;").unwrap().replace_all(&command, "A test.");
        repo.finish(repo.command("sh").args(["-c", &command]), b"")
    }

    /// The address of a file's page, found as a reader finds it: folder by folder.
    #[track_caller]
    fn file_page(&self, path: &str) -> String {
        path.split_inclusive('/').fold("/files.html".to_owned(), |page, name| self.follow(&page, name))
    }
}

/// What some HTML says, without its tags.
fn text(html: &str) -> String {
    let pieces = html.split('<').filter_map(|piece| piece.split_once('>'));
    let words = pieces.flat_map(|(_, text)| text.split_whitespace()).collect::<Vec<_>>().join(" ");
    words.replace("&#39;", "'").replace("&quot;", "\"")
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
