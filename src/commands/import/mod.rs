//! The commands that bring in what other tools wrote.

mod adr;
mod amanuensis;

use super::Definition;

pub const COMMANDS: &[Definition] =
    &[Definition::of::<adr::ImportAdr>(), Definition::of::<amanuensis::ImportAmanuensis>()];
