//! The MCP server, on stdio.
//!
//! Three threads: one reads lines, one speaks the protocol through rmcp, and one runs the calls in
//! turn. So `ping` and the lists are answered at once, whatever a call is waiting for.

mod handler;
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
use crate::model::{Error, Result};

/// How a server was started.
pub struct Launch {
    pub options: Options,
    /// The project that a flag or the environment names.
    pub workspace: Option<PathBuf>,
    pub tools: ToolSet,
    /// Whether the environment names the actor, so that the client does not.
    pub has_named_actor: bool,
}

/// Serves until stdin closes.
pub fn serve(launch: Launch) -> Result<()> {
    let tools = launch.tools;
    let (worker, stopped) = worker::start(launch).map_err(Error::internal)?;
    let stdio = transport::Stdio::start(tools).map_err(Error::internal)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(Error::internal)?;
    let served = runtime.block_on(async {
        match (handler::Server { worker }).serve(stdio).await {
            Ok(running) => running.waiting().await.map(drop).map_err(Error::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Error::internal(cause)),
        }
    });
    drop(runtime);
    // An idle worker now closes its bases. A busy one is left: nothing that it has not answered is owed.
    let _ = stopped.recv_timeout(Duration::from_secs(1));
    git::stop_all();
    served
}
