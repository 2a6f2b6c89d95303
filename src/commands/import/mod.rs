//! The commands that bring in what other tools wrote.

mod adr;

use super::Definition;

pub const COMMANDS: &[Definition] = &[Definition::of::<adr::ImportAdr>()];
