//! The survey's entities as types, one file for each kind.
//!
//! [`Fields`](super::Fields) is the stored form. [`EntityType::read`] gives the typed form of it, and an
//! [`Edit`] writes it. What follows from one entity alone is a method here.

mod carried;
mod claim;
mod concern;
mod contradiction;
mod declare;
mod evidence;
mod field;
mod finding;
mod id;
mod ledger_file;
mod narrative;
mod note;
mod provenance;
mod reconciliation;
mod seam;
mod session;
mod subsystem;
mod term;
#[cfg(test)]
mod tests;
mod verdict;

pub use carried::CarriedFinding;
pub use claim::{Challenge, Claim};
pub use concern::Concern;
pub use contradiction::Contradiction;
pub use declare::{Edit, EntityType};
pub use evidence::{CitedEvidence, Evidence};
pub use field::Remove;
pub use finding::{Finding, Fix, FixedFile, Resolution};
pub use id::Id;
pub use ledger_file::LedgerFile;
pub use narrative::Narrative;
pub use note::Note;
pub use provenance::{HasProvenance, Provenance};
pub use reconciliation::{LedgerRef, LedgerReport, Reconciliation};
pub use seam::Seam;
pub use session::Session;
pub use subsystem::Subsystem;
pub use term::Term;
pub use verdict::Verdict;

use super::{Entity, Kind};

/// What every kind of survey entity says of itself.
pub trait SurveyItem: EntityType {
    /// The field that says in a line what it is, if its kind has one.
    fn headline(&self) -> Option<&str> {
        None
    }

    /// Its headline, or else its id.
    fn title(&self) -> &str {
        self.headline().filter(|text| !text.trim().is_empty()).unwrap_or(self.id())
    }

    /// The one subsystem that it belongs to.
    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        None
    }

    /// Whether it needs nothing more: it is resolved, replaced, retired or ended.
    fn is_closed(&self) -> bool {
        false
    }

    /// All evidence that it lists, for it or against it.
    fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
        Vec::new()
    }

    /// The evidence that it now rests on, and whose drift puts it in doubt.
    fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
        self.listed_evidence()
    }
}

macro_rules! survey_entity {
    ($($kind:ident($type:ident),)*) => {
        /// An entity of any kind but a record. Its variants are named as the [`Kind`]s are.
        #[derive(Clone, Debug)]
        // It is made to be matched on at once, so boxing the large variants would only add work.
        #[allow(clippy::large_enum_variant)]
        pub enum SurveyEntity {
            $($kind($type),)*
        }

        impl SurveyEntity {
            /// The declared fields of every kind.
            #[cfg(test)]
            pub const FIELDS: &[&[&str]] = &[$($type::FIELDS,)*];

            /// `None` for a record.
            pub fn read(kind: Kind, entity: &Entity) -> Option<Self> {
                match kind {
                    Kind::Record => None,
                    $(Kind::$kind => Some(Self::$kind($type::read(entity))),)*
                }
            }

            pub fn kind(&self) -> Kind {
                match self { $(Self::$kind(_) => Kind::$kind,)* }
            }

            /// See [`SurveyItem::title`].
            pub fn title(&self) -> &str {
                match self { $(Self::$kind(item) => item.title(),)* }
            }

            /// See [`SurveyItem::subsystem_id`].
            pub fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
                match self { $(Self::$kind(item) => SurveyItem::subsystem_id(item),)* }
            }

            /// See [`SurveyItem::is_closed`].
            pub fn is_closed(&self) -> bool {
                match self { $(Self::$kind(item) => item.is_closed(),)* }
            }

            /// See [`SurveyItem::listed_evidence`].
            pub fn listed_evidence(&self) -> Vec<&Id<Evidence>> {
                match self { $(Self::$kind(item) => item.listed_evidence(),)* }
            }

            /// See [`SurveyItem::judged_evidence`].
            pub fn judged_evidence(&self) -> Vec<&Id<Evidence>> {
                match self { $(Self::$kind(item) => item.judged_evidence(),)* }
            }
        }
    };
}

survey_entity! {
    Subsystem(Subsystem),
    File(LedgerFile),
    Concern(Concern),
    Disposition(Verdict),
    Evidence(Evidence),
    Claim(Claim),
    Finding(Finding),
    Seam(Seam),
    Term(Term),
    Narrative(Narrative),
    Note(Note),
    Contradiction(Contradiction),
    Carried(CarriedFinding),
    Session(Session),
    Reconciliation(Reconciliation),
}
