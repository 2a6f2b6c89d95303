//! Who makes a call, and what follows from that. Each surface describes its callers here.

use std::path::PathBuf;

use super::budget::Budget;

/// How many hits a person or an agent gets without asking for more.
const BEST_HITS: usize = 20;

/// The argument in which a hook tells the server where the agent is working. No schema lists it.
pub const WORKING_DIRECTORY: &str = "workingDirectory";

pub struct Caller {
    /// The name under which its writes are logged.
    pub actor: String,
    pub reach: Reach,
    pub budget: Budget,
    pub queries: QueryDefaults,
    /// Where it is working, as far as its host tells. The call follows it into another worktree.
    pub directories: Vec<PathBuf>,
}

/// Which folders a call may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Any, since the user runs the call. A relative path starts at the working directory.
    Anywhere,
    /// Those of the project and those that the user has allowed. A relative path starts at the project's root.
    Project,
}

/// What a search gives where its arguments do not say.
#[derive(Clone, Copy, Debug)]
pub struct QueryDefaults {
    /// The most hits, if there is a bound.
    pub limit: Option<usize>,
    /// Whether `query` leaves out what is no longer current, as strauss-kb's server does.
    pub only_current: bool,
}

impl Caller {
    /// The library, or the command line in a pipe.
    pub fn program(actor: String) -> Self {
        let queries = QueryDefaults { limit: None, only_current: false };
        Self { actor, reach: Reach::Anywhere, budget: Budget::default(), queries, directories: Vec::new() }
    }

    /// The command line at a terminal.
    pub fn person(actor: String) -> Self {
        let queries = QueryDefaults { limit: Some(BEST_HITS), only_current: false };
        Self { queries, ..Self::program(actor) }
    }

    /// A client of the MCP server.
    pub fn agent(actor: String, budget: Budget) -> Self {
        let queries = QueryDefaults { limit: Some(BEST_HITS), only_current: true };
        Self { actor, reach: Reach::Project, budget, queries, directories: Vec::new() }
    }
}
