//! The ways to read records: one, a list, a neighbourhood, a history, or the whole base.

pub mod catalog;
pub mod context;
pub mod impact;
pub mod list;
pub mod load;
pub mod log;
pub mod pack;
pub mod query;
pub mod show;
pub mod trace;
