//! The commands of the survey.

use super::Entry;

pub const COMMANDS: &[Entry] = &[];
