//! The commands of the records.

mod answer;
mod catalog;
mod context;
mod edit;
mod impact;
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

use super::Definition;

pub const COMMANDS: &[Definition] = &[
    Definition::of::<write::Write>(),
    Definition::of::<write_decision::WriteDecision>(),
    Definition::of::<no_decision::NoDecision>(),
    Definition::of::<status::SetStatus>(),
    Definition::of::<supersede::Supersede>(),
    Definition::of::<answer::Answer>(),
    Definition::of::<verify::Verify>(),
    Definition::of::<edit::Edit>(),
    Definition::of::<show::Show>(),
    Definition::of::<list::List>(),
    Definition::of::<load::Load>(),
    Definition::of::<catalog::Catalog>(),
    Definition::of::<pack::Pack>(),
    Definition::of::<trace::Trace>(),
    Definition::of::<impact::GetImpact>(),
    Definition::of::<index::Index>(),
    Definition::of::<log::Log>(),
    Definition::of::<validate::Validate>(),
    Definition::of::<schema::Schema>(),
    Definition::of::<types::Types>(),
    Definition::of::<pin::Pin>(),
    Definition::of::<unpin::Unpin>(),
    Definition::of::<pins::Pins>(),
    Definition::of::<context::StartUp>(),
    Definition::of::<sync_instructions::SyncInstructions>(),
];
