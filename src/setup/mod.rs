//! Plans and applies changes to agent hosts' configuration.

pub mod guide;
