use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base;
use crate::commands::{Command, Context, Group, Paging, Spec};
use crate::docs::{self, DocsReport};
use crate::git::Git;
use crate::model::{Code, Error, Result};
use crate::platform::paths::PortablePath;
use crate::render::Output;
use crate::render::terminal::{self, Printer};

#[derive(Deserialize, JsonSchema)]
pub struct CheckDocs {
    /// Markdown files or folders; default: all
    #[serde(default)]
    paths: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckedDocs {
    #[serde(flatten)]
    report: DocsReport,
    /// The number of stale mentions on all pages.
    total: usize,
    /// The `cursor` that gives the next page of `stale`.
    next_cursor: Option<String>,
}

impl Command for CheckDocs {
    type Output = CheckedDocs;

    const SPEC: Spec = Spec {
        tool: "check_docs",
        verb: "check-docs",
        group: Group::Check,
        summary: "Paths, links and code names in the project's markdown that the code no longer has.",
        guidance: "It needs no base.",
        example: "fieldbook check-docs AGENTS.md docs",
        positionals: &["paths..."],
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<CheckedDocs> {
        let layout = cx.place()?.repository.clone()?.ok_or_else(|| {
            let message = "cannot know which mentions are stale: this folder is in no git repository, and so has no history";
            Error::new(Code::GitFailed, message, "Run it in a clone of the project.")
        })?;
        let git = Git::new(layout, &cx.settings().git);
        let paths = self.paths.iter().map(|path| from_root(cx, &git, path)).collect::<Result<Vec<_>>>()?;
        let mut report =
            docs::check(&git, &paths, &|work, done, total| cx.request().progress(work, done, total))?;
        let page = cx.page(&self.paging, std::mem::take(&mut report.stale), Ok)?;
        report.stale = page.items;
        Ok(CheckedDocs { report, total: page.total, next_cursor: page.next_cursor })
    }
}

/// A path means what it would to the shell if it names something there, and else starts at the root.
fn from_root(cx: &Context, git: &Git, typed: &str) -> Result<String> {
    let here = cx.options().directory.join(typed);
    let path = base::resolve(&if here.exists() { here } else { git.root().join(typed) });
    let inside = path.strip_prefix(git.root()).map_err(|_| {
        Error::new(
            Code::PathRefused,
            format!("{typed:?} is outside the project"),
            "Name one of its own documents.",
        )
    })?;
    Ok(inside.to_portable_lossy())
}

impl Output for CheckedDocs {
    fn terminal(&self, out: &mut Printer) {
        terminal::docs::report(out, &self.report, self.total);
        out.more(self.next_cursor.as_deref());
    }

    fn notes(&self) -> Vec<String> {
        self.report.unchecked.iter().map(|unchecked| unchecked.message.clone()).collect()
    }

    fn has_failed(&self) -> bool {
        self.total > 0 || !self.report.unchecked.is_empty()
    }
}
