//! The commands that bring in what other tools wrote.

mod adr;

use super::Entry;

pub const COMMANDS: &[Entry] = &[Entry::of::<adr::ImportAdr>()];
