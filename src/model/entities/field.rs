//! The types that a field can have: how each is read from JSON, and what may be written to it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Id;
use crate::model::Kind;
use crate::model::check::{Check, Checks};
use crate::model::cited::Cited;
use crate::model::vocabulary::{
    CarriedOutcome, ClaimState, ContradictionResolution, Disposition, EpistemicKind, EvidenceKind,
    FileClassification, NarrativeSection, Pass, ResolutionState, Severity, SubsystemStatus,
};

/// The declared type of a field. Events come from other clones and later releases, so reading never fails:
/// a value that is absent or unreadable is taken as the one that promises least.
pub trait FieldType {
    /// What a write gives it.
    type Written;

    fn read(value: &Value) -> Self;
}

impl<T: DeserializeOwned> FieldType for Option<T> {
    type Written = T;

    fn read(value: &Value) -> Self {
        if value.is_null() { None } else { T::deserialize(value).ok() }
    }
}

/// An item that cannot be read hides no other.
impl<T: DeserializeOwned> FieldType for Vec<T> {
    type Written = Self;

    fn read(value: &Value) -> Self {
        value.as_array().into_iter().flatten().filter_map(Option::<T>::read).collect()
    }
}

impl FieldType for Checks {
    type Written = Vec<Check>;

    fn read(value: &Value) -> Self {
        Self::read(value)
    }
}

impl<E> FieldType for Id<E> {
    type Written = Self;

    fn read(value: &Value) -> Self {
        Option::read(value).unwrap_or_default()
    }
}

macro_rules! read_or {
    ($($type:ty = $least:expr,)*) => {$(
        impl FieldType for $type {
            type Written = Self;

            fn read(value: &Value) -> Self {
                Option::read(value).unwrap_or($least)
            }
        }
    )*};
}

read_or! {
    String = String::new(),
    bool = false,
    SubsystemStatus = SubsystemStatus::Unmapped,
    FileClassification = FileClassification::Candidate,
    ClaimState = ClaimState::Current,
    ResolutionState = ResolutionState::Open,
}

/// What may be written to a field that holds a `T`: the value, a reference to it, or an `Option` of either.
pub trait Writes<T>: Serialize {
    /// Whether a `set` field is to be removed, and not left as it is as `None` leaves it.
    const REMOVES: bool = false;
}

/// Written to a field, removes it.
#[derive(Serialize)]
pub struct Remove;

impl<T> Writes<T> for Remove {
    const REMOVES: bool = true;
}

impl<T, V: Writes<T> + ?Sized> Writes<T> for &V {}
impl<T, V: Writes<T>> Writes<T> for Option<V> {}
impl<T, V: Writes<T>> Writes<Vec<T>> for Vec<V> {}
impl<T, V: Writes<T>> Writes<Vec<T>> for [V] {}
impl<E> Writes<Id<E>> for Id<E> {}
impl Writes<String> for str {}

/// Lets each of these types be written to a field of its own type.
macro_rules! writable {
    ($($type:ty),* $(,)?) => { $(impl $crate::model::entities::field::Writes<$type> for $type {})* };
}

pub(super) use writable;

writable!(String, bool, i64, Kind, Check, Cited);
writable!(CarriedOutcome, ClaimState, ContradictionResolution, Disposition, EpistemicKind, EvidenceKind);
writable!(FileClassification, NarrativeSection, Pass, ResolutionState, Severity, SubsystemStatus);
