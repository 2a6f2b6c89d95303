//! Checks a project's own documents against its code. This needs git and no base.
//!
//! A mention is stale if it was in the code when its line was written, and is not now. The history is read
//! only if the code lacks something that is mentioned.

mod blame;
mod check;
mod declarations;
mod diff;
mod documents;
mod drawing;
mod earlier_code;
mod history;
mod judge;
mod missing;
mod names;
mod past;
mod path_index;
mod paths;
mod removed_names;
mod report;
mod resolve;
pub mod selection;
mod tree;
mod wording;

pub use check::check;
pub use diff::made_stale;
pub use past::is_history;
pub use report::{DocsReport, StaleMention, UncheckedDocs};
pub use resolve::{Named, Resolver};

/// Told of long work: what it is, how much is done, and how much there is.
pub type Progress<'a> = &'a dyn Fn(&str, u64, u64);
