//! What `install` and `uninstall` did, or would do.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Result;
use crate::render::Output;
use crate::render::terminal::Printer;
use crate::setup::{Action, Host, Plan, Scope};

/// Enough lines of a diff to show a whole entry, but not the whole guide.
const DIFF_LINES: usize = 30;

#[derive(Serialize, JsonSchema)]
pub struct SetupReport {
    ok: bool,
    host: Host,
    scope: &'static str,
    dry_run: bool,
    /// Whether any file is, or would be, changed.
    changed: bool,
    files: Vec<FileChange>,
    /// What a person still has to do.
    next: String,
    #[serde(skip)]
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct FileChange {
    file: String,
    part: &'static str,
    action: &'static str,
    /// The changed lines, in a dry run.
    diff: Option<String>,
}

/// Applies the plan unless this is a dry run. `next` is what a person has to do once it is applied.
pub fn carry_out(plan: Plan, host: Host, scope: Scope, dry_run: bool, next: &str) -> Result<SetupReport> {
    if !dry_run {
        plan.apply()?;
    }
    let actions = plan.steps.iter().map(|step| step.action());
    let changed =
        actions.chain(plan.program.iter().map(|copy| copy.action)).any(|action| action != Action::Keep);
    let files = plan.steps.iter().map(|step| FileChange {
        file: step.file.name.clone(),
        part: step.part.label(),
        action: step.action().as_str(),
        diff: Some(step.diff()).filter(|diff| dry_run && !diff.is_empty()),
    });
    let files = files.chain(plan.program.iter().map(|copy| FileChange {
        file: copy.name.clone(),
        part: "a copy of this program, for the host to start",
        action: copy.action.as_str(),
        diff: None,
    }));
    let next = match (changed, dry_run) {
        (false, _) => "Nothing to change.",
        (true, true) => "Nothing was written. Leave out `--dry-run` to apply this plan.",
        (true, false) => next,
    };
    let (scope, files, next) = (scope.as_str(), files.collect(), next.to_owned());
    Ok(SetupReport { ok: true, host, scope, dry_run, changed, files, next, notes: plan.notes })
}

impl Output for SetupReport {
    fn terminal(&self, out: &mut Printer) {
        let width = self.files.iter().map(|change| change.file.chars().count()).max().unwrap_or(0);
        for FileChange { file, part, action, diff } in &self.files {
            out.preformatted(&format!("{action:9}  {file:width$}  {part}\n"));
            let lines: Vec<&str> =
                diff.iter().flat_map(|diff| diff.lines()).filter(|line| !line.starts_with("@@")).collect();
            if lines.len() <= DIFF_LINES {
                lines.iter().for_each(|line| out.preformatted(&format!("    {line}\n")));
            } else {
                out.preformatted(&format!("    ({} lines; `--json` shows them)\n", lines.len()));
            }
        }
        out.gap();
        out.preformatted(&self.next);
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
