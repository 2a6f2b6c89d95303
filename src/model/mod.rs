//! Ids, vocabularies, events, and the pure folds from events to state. No I/O.

pub mod anchor;
pub mod check;
pub mod cited;
pub mod encoding;
pub mod entities;
mod error;
mod event;
pub mod fault;
mod fields;
mod fold;
mod history;
pub mod ids;
mod item;
pub mod limits;
pub mod link;
mod operation;
pub mod ordered;
pub mod paths;
pub mod record;
pub mod secrets;
pub mod served;
pub mod time;
pub mod vocabulary;
mod warning;
mod words;

pub use entities::{Edit, EntityType, Id};
pub use error::{Code, Error, IoContext, Result, near_misses, offenders, suggest};
pub use event::{Change, Data, Draft, Event, FORMAT_VERSION, HUMAN, Key, Kind, is_human};
pub use fields::Fields;
pub use fold::{Entity, Side};
pub use history::{History, Step};
pub use item::{Importance, Item};
pub use operation::Operation;
pub use warning::{Breakage, BrokenDependency, Warning};
