//! Declares a kind of entity: each field once, with its type and its merge rule.

use std::marker::PhantomData;

use super::Id;
use super::field::Writes;
use crate::model::{Change, Entity, Kind};

/// The typed form of one kind of entity. [`entity!`] implements it.
pub trait EntityType: Sized {
    const KIND: Kind;
    #[cfg(test)]
    const FIELDS: &[&str];

    /// Never fails. Fields that this release does not know stay in the [`Entity`].
    fn read(entity: &Entity) -> Self;

    fn id(&self) -> &Id<Self>;

    /// A change that brings the entity into being.
    fn create(id: &Id<Self>) -> Edit<Self> {
        Edit(Change::create(Self::KIND, id.as_str()), PhantomData)
    }

    /// A change to an entity that exists.
    fn update(id: &Id<Self>) -> Edit<Self> {
        Edit(Change::update(Self::KIND, id.as_str()), PhantomData)
    }

    /// A change that creates the entity unless it is `present`.
    fn upsert(id: &Id<Self>, present: Option<&Self>) -> Edit<Self> {
        if present.is_some() { Self::update(id) } else { Self::create(id) }
    }
}

/// A change to one `E`, with a method for each of its fields.
#[must_use]
pub struct Edit<E>(pub(super) Change, PhantomData<fn() -> E>);

impl<E> Edit<E> {
    pub fn id(&self) -> Id<E> {
        Id::new(&self.0.id)
    }

    /// Leaves out the stamps that were given `None`, as a creation has nothing to remove.
    pub fn without_removals(mut self) -> Self {
        self.0.stamp.retain(|_, value| !value.is_null());
        self
    }

    pub fn is_creation(&self) -> bool {
        self.0.create
    }

    pub(super) fn set<T, V: Writes<T>>(self, field: &str, value: V) -> Self {
        Self(if V::REMOVES { self.0.clear(field) } else { self.0.set(field, value) }, PhantomData)
    }

    pub(super) fn stamp<T>(self, field: &str, value: impl Writes<T>) -> Self {
        Self(self.0.stamp(field, value), PhantomData)
    }

    pub(super) fn add<T>(self, field: &str, items: impl IntoIterator<Item = impl Writes<T>>) -> Self {
        Self(self.0.add(field, items), PhantomData)
    }
}

impl<E> From<Edit<E>> for Change {
    fn from(edit: Edit<E>) -> Self {
        edit.0
    }
}

/// Declares the struct that an entity is read into, and the methods of its [`Edit`]. A field's name is its
/// key in the log, and the word before it is its merge rule:
///
/// - `set`: two branches that give it different values leave the entity contested. `None` leaves it as it is.
/// - `stamp`: the last value in the order of events stands. `None` removes it.
/// - `add`: a list, to which every branch adds.
/// - `from`: no field of its own. The function after `=` reads it from the stored fields.
macro_rules! entity {
    ($(#[$doc:meta])* $name:ident = $kind:ident {
        $($(#[$field_doc:meta])* $rule:ident $field:ident: $type:ty $(= $reader:path)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        // Some fields are only written, and served as they are stored.
        #[allow(dead_code)]
        pub struct $name {
            pub id: $crate::model::Id<$name>,
            /// Whether two branches disagree about it.
            pub is_contested: bool,
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $crate::model::EntityType for $name {
            const KIND: $crate::model::Kind = $crate::model::Kind::$kind;
            #[cfg(test)]
            const FIELDS: &[&str] = &[$(stringify!($field),)*];

            fn read(entity: &$crate::model::Entity) -> Self {
                Self {
                    id: $crate::model::Id::new(&entity.id),
                    is_contested: !entity.sides.is_empty(),
                    $($field: entity!(@read entity.fields, $field $($reader)?),)*
                }
            }

            fn id(&self) -> &$crate::model::Id<Self> {
                &self.id
            }
        }

        #[allow(dead_code)]
        impl $crate::model::Edit<$name> {
            $(entity!(@write $rule $field: $type);)*
        }
    };
    (@read $fields:expr, $field:ident) => {
        $crate::model::entities::field::FieldType::read($fields.value(stringify!($field)))
    };
    (@read $fields:expr, $field:ident $reader:path) => { $reader(&$fields) };
    (@write from $field:ident: $type:ty) => {};
    (@write add $field:ident: $type:ty) => {
        pub fn $field(
            self,
            items: impl IntoIterator<Item = impl $crate::model::entities::field::Writes<<$type as IntoIterator>::Item>>,
        ) -> Self {
            self.add::<<$type as IntoIterator>::Item>(stringify!($field), items)
        }
    };
    (@write $rule:ident $field:ident: $type:ty) => {
        pub fn $field(
            self,
            value: impl $crate::model::entities::field::Writes<<$type as $crate::model::entities::field::FieldType>::Written>,
        ) -> Self {
            self.$rule(stringify!($field), value)
        }
    };
}

pub(super) use entity;
