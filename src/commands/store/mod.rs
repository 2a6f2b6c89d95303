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

pub use commit::commit;

use super::Entry;

pub const COMMANDS: &[Entry] = &[
    Entry::of::<info::Info>(),
    Entry::of::<sql::Sql>(),
    Entry::of::<resolve::Resolve>(),
    Entry::of::<commit::Commit>(),
    Entry::of::<sync::Sync>(),
    Entry::of::<history::History>(),
    Entry::of::<recover::Recover>(),
    Entry::of::<init::Init>(),
    Entry::of::<migrate::Migrate>(),
];
