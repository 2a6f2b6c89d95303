//! Answers from git that are kept in `.local/`, so that a call need not start git to have them again.

use std::io::Write;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Base, disk};
use crate::model::Result;
use crate::platform::links::no_follow;
use crate::platform::stamp::signature;

#[derive(Serialize, Deserialize)]
struct Memo<T> {
    /// What the answer depends on besides files.
    occasion: String,
    /// The files that it depends on, with their signatures at the time.
    files: Vec<(PathBuf, i64)>,
    answer: T,
}

impl Base {
    /// What `ask` answers. It is asked again only for another `occasion`, or once one of `files` has changed.
    pub(super) fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        occasion: String,
        files: impl FnOnce() -> Result<Vec<PathBuf>>,
        ask: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        // A copy of the project brings `.local/` along, and the files named there are the original's.
        let occasion = format!("{} {occasion}", self.dir().display());
        let path = self.location.local().join(name);
        let kept =
            disk::read(&path, 1024).ok().and_then(|text| serde_json::from_slice::<Memo<T>>(&text).ok());
        let holds = |memo: &Memo<T>| {
            memo.occasion == occasion && memo.files.iter().all(|(file, then)| signature_of(file) == *then)
        };
        if let Some(memo) = kept.filter(holds) {
            return Ok(memo.answer);
        }
        let files = files()?.into_iter().map(|file| (file.clone(), signature_of(&file))).collect();
        let memo = Memo { occasion, files, answer: ask()? };
        // If this fails or is torn, git is asked again.
        if let Ok(text) = serde_json::to_vec(&memo) {
            let file = no_follow().write(true).create(true).truncate(true).open(&path);
            let _ = file.and_then(|mut file| file.write_all(&text));
        }
        Ok(memo.answer)
    }
}

/// Links are followed, since a user's configuration is often one.
fn signature_of(file: &std::path::Path) -> i64 {
    file.metadata().map_or(0, |about| signature("", &about))
}
