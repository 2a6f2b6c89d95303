//! The checklist of concerns.

use super::declare::entity;
use super::{Id, SurveyItem};

entity! {
    /// A question that is asked of every subsystem. Its id is its code.
    Concern = Concern {
        set category: Option<String>,
        /// The question.
        set probe: Option<String>,
        set notes: Option<String>,
        set retired: bool,
        set merged_into: Option<Id<Concern>>,
    }
}

impl SurveyItem for Concern {
    fn is_closed(&self) -> bool {
        self.retired
    }
}
