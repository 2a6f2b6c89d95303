//! What a base's text holds, read without Fieldbook, and whether Fieldbook's answers agree with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fieldbook::{Fieldbook, Options};
use serde_json::{Value, json};

use super::Repo;

pub const LOG: &str = ".fieldbook/log.jsonl";

/// The content of files, by their paths from some folder.
pub type Files = BTreeMap<String, Vec<u8>>;

impl Repo {
    /// The library, opened here. It is much cheaper than a process for each call.
    pub fn library(&self) -> Fieldbook {
        Fieldbook::open(Options::new(&self.dir)).unwrap()
    }

    /// Every file of the base but those in `.local/`.
    pub fn base_files(&self) -> Files {
        files_under(&self.path(".fieldbook"), ".local")
    }

    /// The ids of the events in the log, in either layout.
    pub fn logged_ids(&self) -> BTreeSet<String> {
        let logs = self.base_files().into_iter().filter(|(name, _)| name.ends_with(".jsonl"));
        logs.flat_map(|(_, text)| event_ids(&String::from_utf8_lossy(&text))).collect()
    }

    /// The same sandbox with a copy of this project, which replaces whatever had that name.
    pub fn copy_as(&self, name: &str) -> Self {
        let copy = self.at(self.outside(name));
        copy.replace_folder("", &files_under(&self.dir, ""));
        copy
    }

    pub fn replace_folder(&self, folder: &str, files: &Files) {
        let _ = fs::remove_dir_all(self.path(folder));
        files.iter().for_each(|(name, content)| self.at(folder).put(name, content));
    }

    pub fn append(&self, path: &str, text: &str) {
        self.put(path, self.read(path) + text);
    }

    /// Changes a file as a person would.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} lacks {from:?}:\n{text}");
        self.put(path, text.replacen(from, to, 1));
    }

    /// Asserts that `doctor` finds no damage, which proves that the derived tables equal a rebuild.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(damage(&self.library()), [] as [Value; 0]);
    }
}

/// What `doctor` calls damage.
pub fn damage(library: &Fieldbook) -> Vec<Value> {
    let mut problems = ask(library, "kb_doctor", json!({}))["problems"].as_array().unwrap().clone();
    problems.retain(|problem| problem["severity"] == "damage");
    problems
}

/// Calls a tool, which must succeed, and gives its JSON or else its text.
#[track_caller]
pub fn ask(library: &Fieldbook, tool: &str, arguments: Value) -> Value {
    match library.call(tool, arguments.clone()) {
        Ok(reply) => reply.json().cloned().unwrap_or_else(|| reply.text().into()),
        Err(error) => panic!("{tool} {arguments}: {error:?}"),
    }
}

/// The rows of a query that selects one column of text.
#[track_caller]
pub fn column(library: &Fieldbook, sql: &str) -> Vec<String> {
    let rows = ask(library, "run_sql", json!({"sql": sql}));
    let cell = |row: &Value| row.as_object()?.values().next()?.as_str().map(str::to_owned);
    rows.as_array().unwrap().iter().map(|row| cell(row).unwrap()).collect()
}

/// The ids of those lines of `text` that are whole events.
pub fn event_ids(text: &str) -> BTreeSet<String> {
    let id = |line| serde_json::from_str::<Value>(line).ok()?["id"].as_str().map(str::to_owned);
    text.lines().filter_map(id).collect()
}

/// The arguments of `kb_write` for the record `fact.<slug>`.
pub fn fact(slug: &str, title: &str) -> Value {
    json!({"type": "fact", "input": {"slug": slug, "title": title, "why": "A test needs it."}})
}

/// The arguments of `add_finding` for a finding about the function in `Repo::new`.
pub fn finding(id: &str) -> Value {
    json!({
        "finding_id": id,
        "symptom": "The sum can overflow.",
        "root_cause": "The addition is unchecked.",
        "severity": "LOW",
        "citations": [{"file_path": "src/lib.rs", "line_range": "2"}],
    })
}

pub fn files_under(folder: &Path, skipped: &str) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name == skipped {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            let inner = files_under(&entry.path(), skipped).into_iter();
            files.extend(inner.map(|(rest, content)| (format!("{name}/{rest}"), content)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}
