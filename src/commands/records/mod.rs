//! The commands of the records.

use super::Entry;

pub const COMMANDS: &[Entry] = &[];
