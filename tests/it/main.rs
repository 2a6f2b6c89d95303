//! Tests through the real binary, real git and real SQLite files.
#![allow(dead_code)]

mod drift;
mod support;
