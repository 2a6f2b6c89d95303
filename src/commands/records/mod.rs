//! The commands of the records.

mod answer;
mod catalog;
mod context;
mod edit;
mod index;
mod list;
mod load;
mod log;
mod no_decision;
mod pack;
mod pin;
mod pins;
mod schema;
mod show;
mod status;
mod supersede;
mod sync_instructions;
mod trace;
mod types;
mod unpin;
mod validate;
mod verify;
mod write;
mod write_decision;

use super::Entry;

pub const COMMANDS: &[Entry] = &[
    Entry::of::<write::Write>(),
    Entry::of::<write_decision::WriteDecision>(),
    Entry::of::<no_decision::NoDecision>(),
    Entry::of::<status::SetStatus>(),
    Entry::of::<supersede::Supersede>(),
    Entry::of::<answer::Answer>(),
    Entry::of::<verify::Verify>(),
    Entry::of::<edit::Edit>(),
    Entry::of::<show::Show>(),
    Entry::of::<list::List>(),
    Entry::of::<load::Load>(),
    Entry::of::<catalog::Catalog>(),
    Entry::of::<pack::Pack>(),
    Entry::of::<trace::Trace>(),
    Entry::of::<index::Index>(),
    Entry::of::<log::Log>(),
    Entry::of::<validate::Validate>(),
    Entry::of::<schema::Schema>(),
    Entry::of::<types::Types>(),
    Entry::of::<pin::Pin>(),
    Entry::of::<unpin::Unpin>(),
    Entry::of::<pins::Pins>(),
    Entry::of::<context::StartUp>(),
    Entry::of::<sync_instructions::SyncInstructions>(),
];
