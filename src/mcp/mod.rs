//! The MCP server, on stdio.
//!
//! Three threads: one reads lines, one speaks the protocol through rmcp, and one runs the calls in
//! turn. So `ping` and the lists are answered at once, whatever a call is waiting for.

mod client;
mod folded;
mod gateway;
mod handler;
mod lines;
mod parts;
mod pending;
mod roots;
mod split;
mod tools;
mod transport;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use tools::ToolSet;

use crate::commands::Options;
use crate::git;
use crate::model::{Code, Error, Result};

/// How a server was started.
pub struct Launch {
    pub options: Options,
    /// The project that a flag or the environment names.
    pub workspace: Option<PathBuf>,
    /// Whether the user named it, so that the server does not follow the agent into another worktree.
    pub is_workspace_fixed: bool,
    pub tools: ToolSet,
    /// Whether the environment names the actor, so that the client does not.
    pub has_named_actor: bool,
}

/// Serves until stdin has closed and every request has been answered.
pub fn serve(launch: Launch) -> Result<()> {
    let (tools, pending) = (tools::ToolList::prepare(launch.tools), pending::Pending::new());
    let (worker, stopped) = worker::start(launch, pending.clone()).map_err(Error::internal)?;
    let stdio = transport::Stdio::start(pending.clone()).map_err(Error::internal)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(Error::internal)?;
    let served = runtime.block_on(async {
        match (handler::Server { worker, tools, roots: Default::default() }).serve(stdio).await {
            Ok(running) => running.waiting().await.map(drop).map_err(Error::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Error::internal(cause)),
        }
    });
    drop(runtime);
    // The worker now closes its bases. One that is still reading ahead is left, since no call waits for it.
    let _ = stopped.recv_timeout(Duration::from_secs(1));
    git::stop_all();
    if pending.is_output_lost() {
        return Err(Error::new(
            Code::Io,
            "an answer could not be written to stdout, so the calls after it were not run",
            "Keep reading the server's output until it exits.",
        ));
    }
    served
}
