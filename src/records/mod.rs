//! The rules of records: what each operation writes, and what it refuses.

pub mod chains;
pub mod change;
pub mod checkup;
pub mod compose;
pub mod edges;
pub mod edit;
pub mod import;
pub mod input;
pub mod instructions;
pub mod lookup;
pub mod pins;
pub mod schema;
pub mod supersession;
mod user_file;
pub mod validate;
