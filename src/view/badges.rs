//! How each standing is marked: its word, and a tone that has both a colour and a sign.

use serde::Serialize;

use super::html::shorten;
use crate::code::DriftState;
use crate::model::record::Standing;
use crate::model::vocabulary::{
    ChallengeOutcome, ClaimState, Disposition, ResolutionState, Severity, SubsystemStatus, Word,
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
    pub meaning: &'static str,
}

impl Badge {
    pub fn new(label: &str, tone: Tone, meaning: &'static str) -> Self {
        Self { label: shorten(label, 32), tone, meaning }
    }

    pub fn plain(label: &str) -> Self {
        Self::new(label, Tone::Plain, "")
    }

    pub fn word(word: Word, tone: Tone) -> Self {
        Self::new(&word.label.to_lowercase(), tone, word.meaning)
    }
}

impl From<Standing> for Badge {
    fn from(standing: Standing) -> Self {
        let (tone, meaning) = match standing {
            Standing::Current => (Tone::Good, "It speaks for the project."),
            Standing::Open => (Tone::Info, "Someone still has to answer or close it."),
            Standing::Unsettled => (Tone::Info, "It is a draft or a proposal."),
            Standing::Rejected => (Tone::Muted, "It was considered and turned down."),
            Standing::Superseded => (Tone::Muted, "Another record replaced it."),
        };
        Self::new(standing.as_str(), tone, meaning)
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
    Disposition { ConfirmedBug => Bad, UnresolvedCompetition => Warn, ConfirmedAcceptable => Info, RuledOut => Good, OutOfScope => Muted }
}

/// A reason to look again at some knowledge, whatever its standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Contested,
    Drifted,
    Uncompared,
    Stale,
    BrokenChain,
    Regression,
    Provisional,
}

impl Flag {
    pub fn of_drift(states: &[DriftState]) -> Option<Self> {
        let is_unknown = states.contains(&DriftState::Unknown);
        if states.iter().any(|state| state.needs_look()) {
            Some(Flag::Drifted)
        } else {
            is_unknown.then_some(Flag::Uncompared)
        }
    }
}

impl From<Flag> for Badge {
    fn from(flag: Flag) -> Self {
        let (label, tone, meaning) = match flag {
            Flag::Contested => ("contested", Tone::Bad, "Two branches changed it in different ways."),
            Flag::Drifted => {
                ("drifted", Tone::Warn, "Code that it cites has changed since, so it needs another look.")
            }
            Flag::Uncompared => ("drift unknown", Tone::Muted, "Code that it cites cannot be compared."),
            Flag::Stale => ("stale", Tone::Warn, "The date until which it was to hold has passed."),
            Flag::BrokenChain => {
                ("broken chain", Tone::Warn, "Its replacements do not lead to exactly one record.")
            }
            Flag::Regression => ("regression", Tone::Bad, "It came back after a verified fix."),
            Flag::Provisional => (
                "provisional",
                Tone::Plain,
                "It was filed outside a subsystem whose concerns are being checked.",
            ),
        };
        Self::new(label, tone, meaning)
    }
}
