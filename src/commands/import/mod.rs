//! The commands that bring in what other tools wrote.

mod adr;
mod amanuensis;
mod notes;

use super::Definition;

pub const COMMANDS: &[Definition] = &[
    Definition::of::<notes::ImportNotes>(),
    Definition::of::<adr::ImportAdr>(),
    Definition::of::<amanuensis::ImportAmanuensis>(),
];
