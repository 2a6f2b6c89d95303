//! Answers the events of an agent's host: what is known of a file that was read, and what an edit put in doubt.

mod session;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::{Context, Fieldbook, WORKING_DIRECTORY, access};
use crate::base::{self, SessionFile, Snapshot};
use crate::format::hook::{Dialect, HookEvent, Moment};
use crate::knowledge::Knowledge;
use crate::knowledge::for_file::{FileItem, JudgedItem};
use crate::model::{Result, ids};
use crate::platform::paths::native;
use crate::render::hook as text;
use session::Session;

/// How many of the files of one tool call are looked at.
const MOST_FILES: usize = 40;

/// For the checks of all bases. Past it they are `unknown`, so that the hook still answers before it gives up.
const TIME_FOR_CHECKS: Duration = Duration::from_secs(3);

impl Fieldbook {
    /// The reply to an event, if there is anything to say.
    pub(crate) fn answer_hook(&self, event: &HookEvent) -> Result<Option<Value>> {
        if event.moment() == Some(Moment::SubagentStart) {
            let block = self.call(
                "kb_context",
                serde_json::json!({"profile": "session-start", "format": "json", "event": "SubagentStart", "ranked": true}),
            )?;
            let block =
                block.text().filter(|block| !block.is_empty() && self.is_start_up_block_new(event, block));
            return Ok(block.and_then(|block| serde_json::from_str(block).ok()));
        }
        self.with_context(|cx| answer(cx, event)).0
    }

    /// Notes that a session or a subagent starts. False if another of the host's hooks has given it `block`.
    pub(crate) fn is_start_up_block_new(&self, event: &HookEvent, block: &str) -> bool {
        let note = |_: &Knowledge, session: &mut Session| {
            let agent = session.agent(event.agent());
            if event.has_lost_context() {
                agent.shown.clear();
            }
            let earlier = agent.start_up_block.replace(ids::sha256(block));
            Ok(Some(event.is_restart() || earlier != agent.start_up_block))
        };
        self.with_context(|cx| in_session(cx, event, note)).0.ok().flatten().unwrap_or(true)
    }
}

fn answer(cx: &Context, event: &HookEvent) -> Result<Option<Value>> {
    let (agent, used) = (event.agent(), event.file_access());
    let files = |knowledge: &Knowledge, paths: &[PathBuf]| project_paths(cx, knowledge.base, paths);
    match event.moment() {
        Some(Moment::BeforeTool) if used.edits.is_empty() => pass_directory_to_server(cx, event),
        Some(Moment::BeforeTool) => in_session(cx, event, |knowledge, session| {
            for path in files(knowledge, &used.edits) {
                let items = judged_items(knowledge, &path)?;
                session.look_at(&path, &items);
                session.agent(agent).unfinished.extend((!items.is_empty()).then_some(path));
            }
            Ok(None)
        }),
        Some(Moment::AfterTool) if used != Default::default() => {
            in_session(cx, event, |knowledge, session| {
                // One reply has room for one notice. What was read is told at the next read.
                let text = match after_edit(knowledge, session, agent, &files(knowledge, &used.edits))? {
                    None => after_read(knowledge, session, agent, files(knowledge, &used.reads))?,
                    doubts => doubts,
                };
                Ok(text.map(|text| event.reply_with_context(&text)))
            })
        }
        Some(Moment::Compaction) => in_session(cx, event, |_, session| {
            session.agent(agent).shown.clear();
            Ok(None)
        }),
        Some(Moment::TurnEnd) if event.may_continue_turn() => in_session(cx, event, |knowledge, session| {
            Ok(at_turn_end(knowledge, session, agent)?.map(|text| event.reply_continuing_turn(&text)))
        }),
        _ => Ok(None),
    }
}

/// Runs `work` with what is known and with the session's state, unless there is no base.
fn in_session<T>(
    cx: &Context,
    event: &HookEvent,
    work: impl for<'k> FnOnce(&'k Knowledge<'k>, &mut Session) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let location = cx.place()?.discover(cx.options().new_base)?;
    // Without a base, looking for one that is not checked out would start git at every event.
    let has_pins = access::pins(cx)?.all().next().is_some();
    let pinned = if has_pins { cx.pinned_bases()? } else { Vec::new() };
    if !location.exists() && pinned.is_empty() {
        return Ok(None);
    }
    let base = cx.base_at(&location)?;
    let home = if base.exists() { &base } else { &pinned[0].base };
    let name = |session| format!("{session} {}", location.root.display());
    let file = event.session().and_then(|session| SessionFile::open(home, &name(session)));
    let mut session = file.as_ref().map(SessionFile::read).unwrap_or_default();
    let time_for_each = TIME_FOR_CHECKS.div_f64(1.0 + pinned.len() as f64);
    let knowledge = Knowledge::with_pinned(&base, &pinned).with_time_for_checks(time_for_each);
    let outcome = work(&knowledge, &mut session)?;
    let is_saved = file.is_some_and(|file| file.write(&session));
    // A reminder that cannot be noted would come at every turn.
    Ok(outcome.filter(|_| is_saved || event.moment() != Some(Moment::TurnEnd)))
}

/// The paths that are in the project's code, from its root, each once.
fn project_paths(cx: &Context, base: &Snapshot, paths: &[PathBuf]) -> Vec<String> {
    let (workspace, mut seen) = (base.workspace(), BTreeSet::new());
    let inside = |path: &PathBuf| {
        let path = base::resolve(&cx.options().directory.join(native(path)));
        workspace.contain(path.strip_prefix(workspace.root()).ok()?.to_str()?).ok()
    };
    let paths = paths.iter().filter_map(inside).filter(|path| !workspace.is_folder(path));
    paths.filter(|path| seen.insert(path.clone())).take(MOST_FILES).collect()
}

fn judged_items<'k>(knowledge: &'k Knowledge<'k>, path: &str) -> Result<Vec<JudgedItem>> {
    knowledge.items_for_file(path)?.into_iter().map(FileItem::judge).collect()
}

fn doubted_by_edit<'k>(
    knowledge: &'k Knowledge<'k>,
    session: &mut Session,
    agent: &str,
    path: &str,
) -> Result<Vec<JudgedItem>> {
    let items = judged_items(knowledge, path)?;
    let has_doubt = items.iter().any(|item| item.doubt() > 0);
    let violations = if has_doubt { knowledge.violations_in(path)? } else { Vec::new() };
    Ok(session.after_edit(agent, path, items, &violations))
}

fn after_read<'k>(
    knowledge: &'k Knowledge<'k>,
    session: &mut Session,
    agent: &str,
    paths: Vec<String>,
) -> Result<Option<String>> {
    let shown = &mut session.agent(agent).shown;
    let (mut items, mut files, mut names) = (Vec::new(), Vec::new(), BTreeSet::new());
    for path in paths.into_iter().filter(|path| knowledge.base.workspace().is_file(path)) {
        let mut about = knowledge.items_for_file(&path)?;
        about.retain(|item| !shown.contains(&item.name()) && names.insert(item.name()));
        files.extend((!about.is_empty()).then_some(path));
        items.extend(about);
    }
    if items.is_empty() {
        return Ok(None);
    }
    items.sort_by_cached_key(|one| one.item.importance());
    let names: Vec<String> = items.iter().map(FileItem::name).collect();
    let notice = text::after_read(&files, items.len(), items.into_iter().map(FileItem::judge))?;
    shown.extend(names.into_iter().take(notice.shown));
    Ok(Some(notice.text))
}

fn after_edit<'k>(
    knowledge: &'k Knowledge<'k>,
    session: &mut Session,
    agent: &str,
    paths: &[String],
) -> Result<Option<String>> {
    let mut doubted = Vec::new();
    for path in paths {
        session.agent(agent).unfinished.remove(path);
        doubted.extend(doubted_by_edit(knowledge, session, agent, path)?);
    }
    doubted.sort_by_cached_key(|one| one.item.importance());
    (!doubted.is_empty()).then(|| text::after_edit(&doubted)).transpose()
}

fn at_turn_end<'k>(
    knowledge: &'k Knowledge<'k>,
    session: &mut Session,
    agent: &str,
) -> Result<Option<String>> {
    for path in std::mem::take(&mut session.agent(agent).unfinished) {
        doubted_by_edit(knowledge, session, agent, &path)?;
    }
    let mut left = Vec::new();
    for path in session.files_to_recheck(agent) {
        let items = judged_items(knowledge, &path)?;
        session.look_at(&path, &items);
        left.extend(items.into_iter().filter(|item| session.take_reminder(agent, &item.name)));
    }
    left.sort_by_cached_key(|one| one.item.importance());
    (!left.is_empty()).then(|| text::at_turn_end(&left)).transpose()
}

/// Claude Code has one server for a session and its subagents, and each may work in a worktree of its own.
fn pass_directory_to_server(cx: &Context, event: &HookEvent) -> Result<Option<Value>> {
    let Some(mut arguments) = event.our_arguments().filter(|_| event.dialect() == Dialect::Claude) else {
        return Ok(None);
    };
    let place = cx.place()?;
    let is_linked = place.layout().is_some_and(|layout| layout.git_dir != layout.common_dir);
    arguments.insert(WORKING_DIRECTORY.to_owned(), place.dir.to_string_lossy().into());
    Ok(is_linked.then(|| event.reply_with_arguments(arguments)))
}
