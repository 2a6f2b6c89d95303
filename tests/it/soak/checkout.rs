//! One checkout of the model test, and what must hold of it after every step.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use fieldbook::{Fieldbook, Options};
use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::{Value, json};

use crate::support::Repo;
use crate::support::audit::{ask, damage, event_ids};

/// A store that has never seen an event. Starting from it spares each fresh copy the migrations.
static EMPTY_STORE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let repo = Repo::without_git();
    repo.json(&["init"]);
    repo.json(&["sync"]);
    fs::read(repo.path(".fieldbook/.local/memory.db")).unwrap()
});

/// Every table and view but those that are primary or local, or that hold row numbers.
const DERIVED: &str = "SELECT 'SELECT * FROM ' || name FROM sqlite_schema
    WHERE type IN ('table', 'view') AND name NOT LIKE 'search%' AND name NOT IN (
      'store_identity', 'events', 'refinery_schema_history', 'local_state', 'log_files', 'held',
      'other_lines', 'record_files', 'visible', 'touches', 'entities')
    UNION SELECT 'SELECT kind, id, subsystem_id, heads, sides, fields FROM entities'";

pub struct Checkout {
    pub name: &'static str,
    pub repo: Repo,
    /// Stays open through every git move, as a server does.
    pub server: Fieldbook,
    /// The server's database, as any SQLite client sees it.
    database: Connection,
    /// Every event that this database has had.
    pub seen: BTreeSet<String>,
}

impl Checkout {
    pub fn new(name: &'static str, repo: Repo) -> Self {
        let server = repo.library();
        ask(&server, "kb_list", json!({}));
        Self { name, server, database: repo.database(), seen: repo.logged_ids(), repo }
    }

    /// Deletes the database, with all else that git ignores, from under the server.
    pub fn clean(&mut self) {
        self.repo.git(&["clean", "-qfdX"]);
        ask(&self.server, "kb_list", json!({}));
        (self.database, self.seen) = (self.repo.database(), BTreeSet::new());
    }

    /// The rows of a query that selects one column of text, once the server has taken in any change.
    pub fn column(&self, sql: &str) -> Vec<String> {
        ask(&self.server, "kb_list", json!({}));
        column(&self.database, sql)
    }

    pub fn answers(&self) -> Vec<Value> {
        answers(&self.server, &self.database)
    }

    /// Asserts that reads change no file, show exactly the log's events, have forgotten none, and that
    /// the answers and the derived tables are those of a fresh copy of the text.
    pub fn check(&mut self) {
        let (mut files, logged) = (self.repo.base_files(), self.repo.logged_ids());
        let served = self.answers();
        let shown = column(&self.database, "SELECT event_id FROM event_log ORDER BY 1");
        assert_eq!(shown, Vec::from_iter(logged.clone()), "the events that are shown");

        self.seen.extend(logged.iter().cloned());
        let left = ask(&self.server, "recover", json!({}));
        let left = left["items"].as_array().unwrap().iter().map(|event| event["id"].as_str().unwrap().into());
        assert_eq!(left.collect::<BTreeSet<String>>(), &self.seen - &logged, "the events to recover");
        assert!(files == self.repo.base_files(), "a read changed a file");

        files.insert(".local/memory.db".into(), EMPTY_STORE.clone());
        self.repo.replace_folder("../fresh", &files);
        let mut options = Options::new(&self.repo.dir);
        options.bundle = Some(self.repo.outside("fresh"));
        let database = Connection::open(self.repo.outside("fresh/.local/memory.db")).unwrap();
        assert_same(&served, &answers(&Fieldbook::open(options).unwrap(), &database), "a fresh copy");
    }

    /// Asserts that `doctor` finds the store sound and equal to its own rebuild.
    pub fn consult_doctor(&self) {
        // A conflict in a file whose record the log lacks is for a person to mend.
        let mut damage = damage(&self.repo.library());
        damage.retain(|problem| problem["check"] != "files");
        assert_eq!(damage, [] as [Value; 0]);
    }

    /// The ids of the events in a commit.
    pub fn committed_ids(&self, commit: &str) -> BTreeSet<String> {
        event_ids(&self.repo.try_git(&["grep", "-h", "", commit, "--", "*.jsonl"]).stdout)
    }

    /// The ids of the records whose files are in this state.
    pub fn records_in_state(&self, state: &str) -> Vec<String> {
        self.column(&format!("SELECT concept_id FROM record_files WHERE state = '{state}'"))
    }
}

fn column(database: &Connection, sql: &str) -> Vec<String> {
    database.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// What a user can ask and what the derived tables hold, with nothing in it that names the checkout.
fn answers(library: &Fieldbook, database: &Connection) -> Vec<Value> {
    let mut answers = vec![
        ask(library, "kb_load", json!({"all": true})),
        ask(library, "kb_log", json!({})),
        ask(library, "search", json!({"text": "step"})),
    ];
    for sql in column(database, DERIVED) {
        let mut query = database.prepare(&sql).unwrap();
        let width = query.column_count();
        let cells = |row: &rusqlite::Row| (0..width).map(|index| row.get(index)).collect();
        let mut rows: Vec<Vec<String>> = (query.query_map([], cells).unwrap())
            .map(|row: rusqlite::Result<Vec<Cell>>| row.unwrap().into_iter().map(text_of).collect())
            .collect();
        rows.sort();
        answers.push(json!({sql: rows}));
    }
    answers
}

fn text_of(cell: Cell) -> String {
    if let Cell::Text(text) = cell { text } else { format!("{cell:?}") }
}

#[track_caller]
pub fn assert_same(ours: &[Value], theirs: &[Value], who: &str) {
    if let Some((ours, theirs)) = ours.iter().zip(theirs).find(|(ours, theirs)| ours != theirs) {
        let (ours, theirs) = (format!("{ours:#}"), format!("{theirs:#}"));
        let diff = similar::TextDiff::from_lines(&ours, &theirs).unified_diff().to_string();
        panic!("{who} answers otherwise:\n{diff}");
    }
}
