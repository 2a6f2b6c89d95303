//! What a session is told first: what the project is, or else how to begin.

use std::path::Path;

use super::found::{Found, found_in};
use crate::base::Snapshot;
use crate::docs::selection::is_instruction_file;
use crate::model::Result;
use crate::model::entities::Narrative;

#[derive(Default)]
pub struct Opening {
    pub overview: Option<Narrative>,
    pub found: Vec<Found>,
}

impl Opening {
    /// A hook that is installed for a user runs in every folder. So where there is no base yet, only a
    /// repository that has instructions for agents is told how to begin.
    pub fn read(base: &Snapshot, claude_dir: Option<&Path>) -> Result<Self> {
        let workspace = base.workspace();
        let is_wanted = base.exists()
            || (workspace.git().is_some() && workspace.files()?.iter().any(|path| is_instruction_file(path)));
        if !is_wanted {
            return Ok(Self::default());
        }
        Ok(Self { overview: base.store().overview()?, found: found_in(base, claude_dir)? })
    }
}
