//! Survey sessions.

use super::SurveyItem;
use super::declare::entity;

entity! {
    /// The writes of one sitting. Its id is `session-…`.
    Session = Session {
        stamp intent: Option<String>,
        stamp actor: Option<String>,
        /// The server, or the actor and checkout, whose writes join it.
        stamp holder: Option<String>,
        stamp started_at: Option<String>,
        stamp ref_sha: Option<String>,
        stamp ended_at: Option<String>,
        stamp ended_sha: Option<String>,
        stamp outcome: Option<String>,
    }
}

impl SurveyItem for Session {
    fn headline(&self) -> Option<&str> {
        self.intent.as_deref()
    }

    fn is_closed(&self) -> bool {
        self.ended_at.is_some()
    }
}
