//! Citing and judging on real files. These projects are in no repository, so every verdict here is
//! reached as it would be with the cited commit gone.

mod citing;
mod keys;
mod languages;
mod layout;
mod states;
mod symbols;
mod twins;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Cited, Workspace};
use crate::model::Result;

struct Project {
    dir: TempDir,
    workspace: Workspace,
}

impl Project {
    fn with(path: &str, content: impl AsRef<[u8]>) -> Self {
        let dir = TempDir::new().unwrap();
        let workspace = Workspace::new(dir.path().to_owned(), None, dir.path().join("notes"));
        let project = Self { dir, workspace };
        project.write(path, content);
        project
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self.workspace.begin_call();
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.dir.path().join(path)).unwrap();
        self.workspace.begin_call();
    }

    /// The citation as it comes back from the log.
    fn cite(&self, path: &str, mut part: Value) -> Result<Cited> {
        part["file_path"] = json!(path);
        let cited = self.workspace.cite(&serde_json::from_value(part).unwrap())?;
        Ok(serde_json::from_value(json!(cited)).unwrap())
    }

    /// The state, and the location if there is one.
    fn judge(&self, cited: &Cited) -> String {
        let drift = self.workspace.judge(cited);
        drift.location.map_or(drift.state.to_string(), |location| format!("{} {location}", drift.state))
    }
}

/// The verdict on `part` of a file that read `before` and now reads `after`.
fn verdict(path: &str, before: &str, part: Value, after: &str) -> String {
    let project = Project::with(path, before);
    let cited = project.cite(path, part).unwrap();
    project.write(path, after);
    project.judge(&cited)
}

fn lines(range: &str) -> Value {
    json!({"line_range": range})
}

fn symbol(name: &str) -> Value {
    json!({"symbol": name})
}
