//! Answers that are cached in `.local/`, so that a call need not start git or scan the base to have them again.

use std::io::Write;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::disk;
use super::location::Location;
use crate::model::Result;
use crate::platform::links::no_follow;
use crate::platform::stamp::signature;

#[derive(Serialize, Deserialize)]
struct Cached<T> {
    /// What the answer depends on besides files.
    key: String,
    /// The files that it depends on, with their signatures at the time.
    files: Vec<(PathBuf, i64)>,
    answer: T,
}

/// What `ask` answers. It is asked again only for another `key`, or once one of `files` has changed.
pub fn cached<T: Serialize + DeserializeOwned>(
    location: &Location,
    name: &str,
    key: String,
    files: impl FnOnce() -> Result<Vec<PathBuf>>,
    ask: impl FnOnce() -> Result<T>,
) -> Result<T> {
    // A copy of the project brings `.local/` along, and the files named there are the original's.
    let key = format!("{} {key}", location.dir.display());
    let path = location.local().join(name);
    let found = disk::read(&path, 1024).ok().and_then(|text| serde_json::from_slice::<Cached<T>>(&text).ok());
    let holds = |cached: &Cached<T>| {
        cached.key == key && cached.files.iter().all(|(file, then)| signature_of(file) == *then)
    };
    if let Some(cached) = found.filter(holds) {
        return Ok(cached.answer);
    }
    let files = files()?.into_iter().map(|file| (file.clone(), signature_of(&file))).collect();
    let cached = Cached { key, files, answer: ask()? };
    // If this fails or is torn, the question is asked again.
    if let Ok(text) = serde_json::to_vec(&cached) {
        let file = no_follow().write(true).create(true).truncate(true).open(&path);
        let _ = file.and_then(|mut file| file.write_all(&text));
    }
    Ok(cached.answer)
}

/// Links are followed, since a user's configuration is often one.
fn signature_of(file: &std::path::Path) -> i64 {
    file.metadata().map_or(0, |about| signature("", &about))
}
