//! The requests that have no answer yet. Each is answered under its id, or is cancelled and not run.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rmcp::model::RequestId;
use tokio::sync::watch;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Running,
    Cancelled,
}

struct State {
    requests: HashMap<RequestId, Stage>,
    last_finished: Instant,
    /// Whether an answer could not be written. No call begins after that.
    is_output_lost: bool,
}

/// Shared by the thread that reads requests, the one that writes answers and the one that runs calls.
#[derive(Clone)]
pub struct Pending(watch::Sender<State>);

impl Pending {
    pub fn new() -> Self {
        let state = State { requests: HashMap::new(), last_finished: Instant::now(), is_output_lost: false };
        Self(watch::Sender::new(state))
    }

    /// Takes a request in. False if its id is that of another, whose answer could not be told from its own.
    pub fn admit(&self, id: &RequestId) -> bool {
        self.0.send_if_modified(|state| {
            !state.requests.contains_key(id) && state.requests.insert(id.clone(), Stage::Waiting).is_none()
        })
    }

    /// Cancels a request that has not begun. One that has is finished and answered, since it may have written.
    pub fn cancel(&self, id: &RequestId) {
        self.stop_waiting(id, Stage::Cancelled);
    }

    /// Whether the call may run. If so, it can no longer be cancelled.
    pub fn begin(&self, id: &RequestId) -> bool {
        !self.is_output_lost() && self.stop_waiting(id, Stage::Running)
    }

    fn stop_waiting(&self, id: &RequestId, next: Stage) -> bool {
        self.0.send_if_modified(|state| {
            let waiting = state.requests.get_mut(id).filter(|stage| **stage == Stage::Waiting);
            waiting.map(|stage| *stage = next).is_some()
        })
    }

    /// Forgets a request whose answer is ready, and says whether the client still wants that answer.
    pub fn finish(&self, id: &RequestId) -> bool {
        let mut stage = None;
        self.0
            .send_modify(|state| (stage, state.last_finished) = (state.requests.remove(id), Instant::now()));
        stage != Some(Stage::Cancelled)
    }

    pub async fn all_finished(&self) {
        // This fails only without a sender, and `self` is one.
        let _ = self.0.subscribe().wait_for(|state| state.requests.is_empty()).await;
    }

    pub fn since_last_finished(&self) -> Duration {
        self.0.borrow().last_finished.elapsed()
    }

    pub fn lose_output(&self) {
        self.0.send_modify(|state| state.is_output_lost = true);
    }

    pub fn is_output_lost(&self) -> bool {
        self.0.borrow().is_output_lost
    }
}
