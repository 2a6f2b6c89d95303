//! How each state and warning is marked: its word, and a tone that has both a colour and a sign.

use serde::Serialize;

use super::html::shorten;
use crate::code::DriftState;
use crate::knowledge::State;
use crate::model::Warning;
use crate::model::record::Standing;
use crate::model::vocabulary::{
    ChallengeOutcome, ClaimState, Disposition, FileStanding, ResolutionState, Severity, SubsystemStatus, Word,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Info,
    Muted,
    /// A name rather than a verdict.
    Plain,
}

#[derive(Clone, Debug, Serialize)]
pub struct Badge {
    pub label: String,
    pub tone: Tone,
    pub meaning: String,
    /// The state that it marks, as the tools name it.
    pub state: Option<&'static str>,
    /// The warning that it marks, as the tools name it.
    pub warning: Option<&'static str>,
}

impl Badge {
    pub fn new(label: &str, tone: Tone, meaning: &str) -> Self {
        Self { label: shorten(label, 32), tone, meaning: shorten(meaning, 300), state: None, warning: None }
    }

    pub fn plain(label: &str) -> Self {
        Self::new(label, Tone::Plain, "")
    }

    pub fn word(word: Word, tone: Tone) -> Self {
        Self::new(&word.label.to_lowercase(), tone, word.meaning)
    }

    fn warning(kind: &'static str, tone: Tone, meaning: &str) -> Self {
        Self { warning: Some(kind), ..Self::new(&kind.replace('-', " "), tone, meaning) }
    }

    pub fn provisional() -> Self {
        let meaning = "It was filed outside a subsystem whose concerns are being checked.";
        Self::warning("provisional", Tone::Plain, meaning)
    }

    pub fn lapsed() -> Self {
        Self::warning("lapsed", Tone::Warn, "It no longer meets a gate that it passed to reach its status.")
    }
}

impl From<&Warning> for Badge {
    fn from(warning: &Warning) -> Self {
        let tone = match warning {
            Warning::DriftUnknown { .. } | Warning::NearbyChanged { .. } => Tone::Muted,
            Warning::WouldSupersede { .. } | Warning::ReplacementProposed { .. } => Tone::Info,
            _ if warning.is_severe() => Tone::Bad,
            _ => Tone::Warn,
        };
        match warning {
            Warning::Contested { .. } => {
                Self::warning(warning.kind(), tone, "Two branches changed it in different ways.")
            }
            _ => Self::warning(warning.kind(), tone, &warning.sentence()),
        }
    }
}

impl From<State> for Badge {
    fn from(state: State) -> Self {
        let named = |tone, meaning| Self::new(state.as_str(), tone, meaning);
        let badge = match state {
            State::Record(Standing::Current) => named(Tone::Good, "It speaks for the project."),
            State::Record(Standing::Open) => named(Tone::Info, "Someone still has to answer or close it."),
            State::Record(Standing::Unsettled) => named(Tone::Info, "It is a draft or a proposal."),
            State::Record(Standing::Rejected) => named(Tone::Muted, "It was considered and turned down."),
            State::Record(Standing::Superseded) => named(Tone::Muted, "Another record replaced it."),
            State::Subsystem(status) => status.into(),
            State::File(standing) => standing.into(),
            State::Verdict(verdict) => verdict.into(),
            State::Evidence(drift) => drift.into(),
            State::Claim(state) => state.into(),
            State::Finding(state) => state.into(),
            State::Carried(outcome) => Self::word(outcome.word(), Tone::Muted),
            State::Seam { is_assessable: true } => named(Tone::Good, "Both sides are mapped."),
            State::Seam { is_assessable: false } => {
                named(Tone::Muted, "It can be assessed once both sides are mapped.")
            }
            State::Open => named(Tone::Info, ""),
            State::Concern { .. } | State::Resolved | State::Ended | State::Current => named(Tone::Muted, ""),
        };
        Self { state: Some(state.as_str()), ..badge }
    }
}

impl From<DriftState> for Badge {
    fn from(state: DriftState) -> Self {
        let (tone, meaning) = match state {
            DriftState::Intact => (Tone::Good, "The cited code is where it was."),
            DriftState::Moved => (Tone::Good, "The cited code is the same, in another place."),
            DriftState::Reformatted => (Tone::Good, "The cited code differs only in layout."),
            DriftState::Changed => (Tone::Warn, "The cited code has changed."),
            DriftState::Gone => (Tone::Warn, "The cited code is nowhere to be found."),
            DriftState::Ambiguous => (Tone::Warn, "Several places fit the cited code equally well."),
            DriftState::Unknown => (Tone::Muted, "The cited code cannot be compared."),
        };
        Self::new(state.as_str(), tone, meaning)
    }
}

macro_rules! tones {
    ($($type:ident { $($pattern:pat => $tone:ident),* })*) => {$(
        impl From<$type> for Badge {
            fn from(value: $type) -> Self {
                use $type::*;
                Self::word(value.word(), match value { $($pattern => Tone::$tone),* })
            }
        }
    )*};
}

tones! {
    Severity { Critical | High => Bad, Medium => Warn, Low => Muted }
    ResolutionState { Open => Info, FixedPendingVerification => Warn, VerifiedFixed => Good, Accepted | RuledOut => Muted }
    ClaimState { Current => Good, Superseded | Invalidated => Muted }
    ChallengeOutcome { Survived => Good, Overturned => Bad, Superseded => Muted }
    SubsystemStatus { Mapped => Good, Unmapped | Deferred => Muted, _ => Info }
    FileStanding { Examined => Good, ExaminedStale | Absent => Warn, _ => Muted }
    Disposition { ConfirmedBug => Bad, UnresolvedCompetition => Warn, ConfirmedAcceptable => Info, RuledOut => Good, OutOfScope => Muted }
}
