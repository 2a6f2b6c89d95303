//! The survey's fixed words, generated from `contracts/conspectus-vocabulary.json`.
//!
//! Each enum is ordered as the contract lists it: ladders lowest first, but evidence strongest first
//! and severities worst first. Input may be in any case, with underscores for hyphens.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Error, Result};

/// One value of an enum, as the contract words it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Word {
    pub value: &'static str,
    pub label: &'static str,
    pub meaning: &'static str,
    pub cannot_justify: &'static str,
}

/// The position of `typed` among `words`.
fn position(name: &str, words: &[Word], typed: &str) -> Result<usize> {
    let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    let is_meant = |word: &Word| typed.trim().bytes().map(fold).eq(word.value.bytes().map(fold));
    words.iter().position(is_meant).ok_or_else(|| {
        let values: Vec<&str> = words.iter().map(|word| word.value).collect();
        let fact = format!("{typed:?} is no {}", name.replace('_', " "));
        Error::invalid(fact, format!("Use one of: {}.", values.join(", ")))
    })
}

macro_rules! vocabulary {
    ($($type:ident = $name:literal: $description:literal {
        $($variant:ident = $value:literal: $label:literal, $meaning:literal, $limit:literal;)*
    })*) => {$(
        #[doc = $description]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type {
            $(#[doc = $meaning] $variant,)*
        }

        // Every enum gets the same methods, whether or not it needs them all.
        #[allow(dead_code)]
        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            pub const WORDS: &[Word] =
                &[$(Word { value: $value, label: $label, meaning: $meaning, cannot_justify: $limit },)*];

            pub fn word(self) -> Word {
                Self::WORDS[self as usize]
            }

            pub fn as_str(self) -> &'static str {
                self.word().value
            }

            pub fn label(self) -> &'static str {
                self.word().label
            }

            pub fn meaning(self) -> &'static str {
                self.word().meaning
            }

            pub fn cannot_justify(self) -> &'static str {
                self.word().cannot_justify
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(typed: &str) -> Result<Self> {
                Ok(Self::ALL[position($name, Self::WORDS, typed)?])
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let typed = String::deserialize(deserializer)?;
                typed.parse().map_err(|_| de::Error::unknown_variant(&typed, &[$($value,)*]))
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "enum": [$($value,)*]})
            }
        }
    )*};
}

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

impl SubsystemStatus {
    /// The statuses on the ladder, lowest first.
    pub fn ladder() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|status| *status != Self::Deferred)
    }

    /// The rung whose authority this status has. Compare these, as `deferred` has no place in the order.
    pub fn rung(self) -> Self {
        if self == Self::Deferred { Self::Unmapped } else { self }
    }
}

impl FileClassification {
    pub fn is_exempt(self) -> bool {
        matches!(self, Self::GeneratedIgnore | Self::VendorIgnore | Self::Irrelevant)
    }
}

impl EvidenceKind {
    pub fn is_stronger_than(self, other: Self) -> bool {
        self < other
    }
}

impl FindingStatus {
    pub fn state(self) -> ResolutionState {
        match self {
            Self::ConfirmedBug => ResolutionState::Open,
            Self::ConfirmedAcceptable => ResolutionState::Accepted,
            Self::RuledOut => ResolutionState::RuledOut,
            Self::Fixed => ResolutionState::FixedPendingVerification,
        }
    }
}

impl ResolutionState {
    /// Whether the finding needs nothing more. A fix that nobody has verified still does.
    pub fn is_closed(self) -> bool {
        !matches!(self, Self::Open | Self::FixedPendingVerification)
    }

    pub fn is_fixed(self) -> bool {
        matches!(self, Self::FixedPendingVerification | Self::VerifiedFixed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_is_read_in_any_case_and_written_in_one() {
        assert_eq!(" high".parse::<Severity>().unwrap().as_str(), "HIGH");
        let kind: EvidenceKind = serde_json::from_str("\"Code_Verified\"").unwrap();
        assert_eq!(serde_json::to_string(&kind).unwrap(), "\"code-verified\"");
        let refusal = "urgent".parse::<Severity>().unwrap_err();
        assert_eq!(refusal.hint(), "Use one of: CRITICAL, HIGH, MEDIUM, LOW.");
    }

    #[test]
    fn a_deferred_subsystem_has_no_more_authority_than_an_unmapped_one() {
        assert!(SubsystemStatus::Deferred.rung() < SubsystemStatus::Scoping);
        assert_eq!(SubsystemStatus::ladder().last(), Some(SubsystemStatus::Mapped));
    }

    #[test]
    fn generated_manual_page_is_the_contract() {
        let contract = include_str!("../../contracts/conspectus-vocabulary.json");
        let contract: serde_json::Value = serde_json::from_str(contract).unwrap();
        let mut page = "# The survey's vocabulary\n\nThis page is generated from \
            `contracts/conspectus-vocabulary.json`. Input may be in any letter case.\n"
            .to_owned();
        for (name, words) in contract["enums"].as_object().unwrap() {
            let heading = name[..1].to_uppercase() + &name[1..].replace('_', " ");
            let description = words["description"].as_str().unwrap();
            page += &format!("\n## {heading}\n\n{description}\n\n");
            page += "| Value | Meaning | Cannot justify |\n|---|---|---|\n";
            for word in words["values"].as_array().unwrap() {
                let [value, meaning, limit] =
                    ["value", "meaning", "cannot_justify"].map(|key| word[key].as_str().unwrap());
                page += &format!("| `{value}` | {meaning} | {limit} |\n");
            }
        }
        crate::assert_generated("docs/vocabulary.md", &page);
    }
}
