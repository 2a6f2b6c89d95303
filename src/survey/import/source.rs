//! Finds and reads an Amanuensis store, and the prose that its early versions keep in files beside it.

use std::fs;
use std::path::Path;

use crate::format::amanuensis::{Artifact, Survey};
use crate::format::encoding;
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error, Result};
use crate::platform::links::RealPath;
use crate::store::amanuensis::{self, Database, database_in, of_another_kind};

pub struct Source {
    pub survey: Survey,
    /// Each file that describes a subsystem, with its text or the reason why it cannot be read.
    pub descriptions: Vec<(Artifact, Result<String, String>)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let wanted = "Give the `memory.db` of an Amanuensis store, or the folder that holds it.";
        let Some(database) = database_in(path) else {
            return Err(Error::new(
                Code::FileNotFound,
                format!("there is no database at {}", path.display()),
                wanted,
            ));
        };
        let refuse = |what: &str, hint| {
            Err(Error::new(Code::Unreadable, format!("{} is {what}", database.display()), hint))
        };
        let survey = match amanuensis::read(&database)? {
            Database::Amanuensis(survey) => *survey,
            Database::OtherKind => return Err(of_another_kind(&database)),
            Database::Fieldbook => {
                return refuse(
                    "Fieldbook's own database",
                    "`fieldbook carry-findings` brings its findings over.",
                );
            }
            Database::NotSqlite if database.extension().is_some_and(|extension| extension == "sql") => {
                return refuse(
                    "SQL text, and no database",
                    "Load it first: `sqlite3 memory.db < memory.sql`.",
                );
            }
            Database::NotSqlite => return refuse("no SQLite database", wanted),
        };
        let folder = database.parent().unwrap_or(path);
        let described = survey.artifacts.iter().filter(|artifact| artifact.kind == "subsystem-survey");
        let descriptions =
            described.map(|artifact| (artifact.clone(), read_inside(folder, &artifact.path))).collect();
        Ok(Self { survey, descriptions })
    }
}

/// The path comes from the database, and the text goes into a log that is shared.
fn read_inside(folder: &Path, name: &str) -> Result<String, String> {
    let real = |path: &Path| path.real_path().map_err(|cause| cause.to_string());
    let file = real(&folder.join(name))?;
    if !file.starts_with(real(folder)?) || file.extension().is_none_or(|extension| extension != "md") {
        return Err("it is no markdown file in the store's folder".to_owned());
    }
    if !fs::metadata(&file).is_ok_and(|found| found.is_file() && found.len() <= MAX_INPUT_BYTES as u64 / 4) {
        return Err("it is too large, or is no plain file".to_owned());
    }
    let bytes = fs::read(&file).map_err(|cause| cause.to_string())?;
    let text = encoding::decode(&bytes).map_err(|fault| format!("its line {} is not UTF-8", fault.line))?;
    Ok(text.trim().to_owned())
}
