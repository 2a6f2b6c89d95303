//! A project's memory for coding agents and the people who work with them.
#![allow(dead_code, unused_imports)]

mod code;
mod git;
mod model;
mod setup;
mod store;
mod text;

pub use model::{Code, Error, Result};
