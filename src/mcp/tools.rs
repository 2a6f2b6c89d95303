//! The tool list, from the command table.

use rmcp::model::{Tool, ToolAnnotations};

use crate::commands::{self, Effect, Entry, Offer};

/// Which tools are listed. Any tool can be called, listed or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolSet {
    All,
    Core,
    Records,
    Survey,
}

impl ToolSet {
    fn lists(self, entry: &Entry) -> bool {
        match (self, entry.spec.offer) {
            (_, Offer::Never) => false,
            (ToolSet::All, offer) => offer != Offer::Rare,
            (ToolSet::Core, offer) => offer == Offer::Core,
            (ToolSet::Records, _) => entry.halves().0,
            (ToolSet::Survey, _) => entry.halves().1,
        }
    }

    pub fn tools(self) -> Vec<Tool> {
        commands::table().filter(|entry| self.lists(entry)).map(describe).collect()
    }
}

fn describe(entry: &Entry) -> Tool {
    let annotations = match entry.spec.effect {
        Effect::Reads => ToolAnnotations::new().read_only(true),
        // A tool is taken to write, and to destroy, unless it says otherwise. Nothing is ever erased here.
        Effect::WritesEvents | Effect::WritesFiles => {
            ToolAnnotations::new().read_only(false).destructive(false)
        }
    };
    Tool::new(entry.spec.tool, entry.spec.description(), entry.input_schema()).with_annotations(annotations)
}
