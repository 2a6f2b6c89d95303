//! The rules of records: what each operation writes, and what a reader is told with each record.

pub mod catalog;
mod chains;
pub mod change;
pub mod checkup;
pub mod compose;
pub mod context;
pub mod edges;
pub mod edit;
pub mod import;
pub mod input;
pub mod instructions;
pub mod list;
pub mod load;
pub mod lookup;
pub mod pack;
pub mod pins;
pub mod query;
pub mod schema;
pub mod show;
pub mod standing;
pub mod trace;
mod user_file;
pub mod validate;
