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

pub use commit::{Committed, commit};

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
