//! Asking the client for its folders: to find the project, and to follow the agent into a worktree.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;

/// A client that offers roots and does not give them must not hold up the call.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Why a call needs the client's roots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    None,
    ToBind,
    /// The repository has several worktrees. Claude Code changes its roots without a notification, so each
    /// call asks.
    ToFollow,
}

#[derive(Default)]
pub struct Roots {
    /// Whether the client has left a request unanswered. A bound server then stops asking.
    has_timed_out: bool,
}

impl Roots {
    #[expect(
        deprecated,
        reason = "the newest protocol drops roots, but hosts still name the project by them"
    )]
    pub async fn ask(&mut self, request: &RequestContext<RoleServer>, need: Need) -> Vec<PathBuf> {
        let is_offered = request.client_capabilities().is_some_and(|client| client.roots.is_some());
        if !is_offered || need == Need::None || need == Need::ToFollow && self.has_timed_out {
            return Vec::new();
        }
        let listed = tokio::time::timeout(TIMEOUT, request.peer.list_roots()).await;
        self.has_timed_out = listed.is_err();
        let Ok(Ok(listed)) = listed else { return Vec::new() };
        listed.roots.iter().filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok()).collect()
    }
}
