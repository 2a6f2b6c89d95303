//! An open base: finds and binds it, takes in changed text, and owns the one write path.
//!
//! What a base shows is the events in this checkout's log plus its working copies. The database only
//! indexes that text: every call first notices what changed ([`Base::refresh`]), and every write is
//! in the log before it is acknowledged ([`Writer::write`]).
//!
//! A [`Base`] is what stays open between calls: a folder, a store, a workspace and a watch on the files.
//! A [`Request`] is one call. Together they make a [`Snapshot`], which reads, or a [`Writer`], which gives
//! a rule a [`Tx`].

mod append;
mod archive;
mod as_of;
mod baselines;
mod binding;
mod checkout;
mod commit;
mod create;
mod disk;
mod file_cache;
mod folder;
mod foreign;
mod found_file;
mod git_rules;
mod health;
mod intake;
mod left_out;
mod listing;
mod location;
mod names;
mod open;
mod ownership;
mod pages;
mod record_files;
mod repair;
mod repository;
mod request;
mod scan;
mod session_file;
mod snapshot;
mod sync;
mod trust;
mod tx;
mod versions;
mod warnings;
mod watch;
mod writer;

pub use archive::Archive;
pub use baselines::LateBaselines;
pub use binding::{Binding, BindingReceipt, binding_receipt};
pub use checkout::check_none_is_left_out;
pub use commit::{CommitOutcome, commit};
pub use create::init;
pub use health::{Problem, Severity, check_store};
pub use location::{DEFAULT_FOLDER, Location, Place, STRAUSS_FOLDER, resolve};
pub use names::LogLayout;
pub use open::{Base, is_unwritable, migration_steps};
pub use pages::index_text;
pub use repair::{hidden_among, recover, resolve_contest};
pub use request::{Progress, Request, Settings};
pub use session_file::SessionFile;
pub use snapshot::Snapshot;
pub use sync::{Synced, sync, write_index};
pub use tx::Tx;
pub use versions::{BaseDiff, PageState, Versions};
pub use warnings::warnings;
pub use writer::Writer;
