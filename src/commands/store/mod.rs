//! The commands about the store itself, which serve records and the survey alike.

mod commit;
mod history;
mod info;
mod init;
mod migrate;
mod recover;
mod resolve;
mod sql;
mod sync;

pub use commit::{Committed, commit as commit_base};

pub fn commit(cx: &super::Context, label: &str) -> crate::model::Result<serde_json::Value> {
    commit_base(cx, label).map(|done| serde_json::json!(done))
}

use super::Definition;

pub const COMMANDS: &[Definition] = &[
    Definition::of::<info::Info>(),
    Definition::of::<sql::Sql>(),
    Definition::of::<resolve::Resolve>(),
    Definition::of::<commit::Commit>(),
    Definition::of::<sync::Sync>(),
    Definition::of::<history::History>(),
    Definition::of::<recover::Recover>(),
    Definition::of::<init::Init>(),
    Definition::of::<migrate::Migrate>(),
];
