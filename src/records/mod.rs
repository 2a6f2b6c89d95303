//! The rules of records: what each operation writes, and what a reader is told with each record.

mod chains;
pub mod change;
pub mod compose;
pub mod edit;
pub mod input;
pub mod list;
pub mod load;
pub mod lookup;
pub mod show;
pub mod standing;
