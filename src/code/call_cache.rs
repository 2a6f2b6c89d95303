//! What a workspace remembers for the length of one call.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::content::Content;
use super::word_filter::WordFilter;
use crate::git::CommitWithParents;
use crate::model::Error;

#[derive(Default)]
pub struct CallCache {
    pub real_folders: HashSet<String>,
    pub ignored: HashMap<String, bool>,
    pub files: Option<Arc<[String]>>,
    /// Whether this clone has each commit.
    pub commits: HashMap<String, bool>,
    /// By `<commit>:<path>`.
    pub versions: HashMap<String, Option<(String, Content)>>,
    pub search: SearchCache,
    pub commits_to: HashMap<HistoryKey, Arc<[CommitWithParents]>>,
}

/// Some files, the commit since which their history was read, and whether only along first parents.
type HistoryKey = (BTreeSet<String>, Option<String>, bool);

/// The commit that the files have changed since, or `None` for all files, and their family of languages.
type CandidatesKey = (Option<String>, Option<&'static str>);

pub type Paths = Arc<BTreeSet<String>>;

/// The files of one language.
#[derive(Default)]
pub struct Candidates {
    pub filters: Vec<(String, Arc<WordFilter>)>,
    /// Those that this clone cannot read, with the cause.
    pub unread: Vec<(String, Error)>,
}

/// What the searches of one call share.
#[derive(Default)]
pub struct SearchCache {
    pub uncommitted: Option<Arc<[String]>>,
    /// By commit. `None` where git cannot tell.
    pub changed: HashMap<String, Option<Paths>>,
    pub word_filters: HashMap<String, Option<Arc<WordFilter>>>,
    pub candidates: HashMap<CandidatesKey, Arc<Candidates>>,
}
