//! The thread that runs the calls, one at a time.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use rmcp::model::RequestId;
use serde_json::Value;
use tokio::sync::oneshot;

use super::client::Client;
use super::parts::{Answer, Parts};
use super::pending::Pending;
use super::roots::Need;
use super::{Launch, folded, gateway};
use crate::base::Place;
use crate::commands::{Caller, Fieldbook, Options, Reply, WORKING_DIRECTORY};
use crate::git::Layout;
use crate::model::{Error, Result};

/// A host lists the tools within this time, and its model takes far longer to call one. In between, the
/// base is opened and every file is looked at, so that the first call need not wait for that.
const WARM_UP_DELAY: Duration = Duration::from_millis(30);

/// How long after a call the next one is expected. A server that has waited longer does nothing at all.
const IDLE_AFTER: Duration = Duration::from_secs(120);

pub struct Call {
    pub id: RequestId,
    pub tool: String,
    pub arguments: Value,
    pub client: Client,
    /// The client's folders, if it was asked for them.
    pub roots: Vec<PathBuf>,
}

type Job = (Call, oneshot::Sender<Answer>);

/// Set once the server is bound, to the repository whose worktrees it follows, if it follows any.
type Followed = Arc<OnceLock<Option<Layout>>>;

pub struct Worker {
    calls: mpsc::Sender<Job>,
    followed: Followed,
}

impl Worker {
    pub fn need_for_roots(&self) -> Need {
        match self.followed.get() {
            None => Need::ToBind,
            Some(Some(repository)) if repository.has_linked_worktrees() => Need::ToFollow,
            Some(_) => Need::None,
        }
    }

    /// Puts the call in the queue at once. The future gives its answer.
    pub fn enqueue(&self, call: Call) -> impl Future<Output = Answer> + use<> {
        let (reply, replied) = oneshot::channel();
        // A job that cannot be sent, or is not run, drops `reply`.
        let _ = self.calls.send((call, reply));
        async {
            replied.await.unwrap_or_else(|_| Answer::whole(&Err(Error::internal("the call was not run"))))
        }
    }
}

/// Starts the worker. The receiver is disconnected once it has stopped.
pub fn start(launch: Launch, pending: Pending) -> io::Result<(Worker, mpsc::Receiver<()>)> {
    let (calls, queue) = mpsc::channel::<Job>();
    let (running, stopped) = mpsc::channel::<()>();
    let runner = Runner::new(launch);
    let worker = Worker { calls, followed: runner.followed.clone() };
    let work = move || {
        let _running = running;
        runner.run_all(&queue, &pending);
    };
    // As much stack as the CLI has, so that the same input is safe on both.
    std::thread::Builder::new().stack_size(8 << 20).spawn(work)?;
    Ok((worker, stopped))
}

struct Runner {
    fieldbook: Fieldbook,
    has_named_actor: bool,
    is_workspace_fixed: bool,
    followed: Followed,
    parts: Parts,
}

impl Runner {
    fn new(Launch { options, workspace, has_named_actor, is_workspace_fixed, .. }: Launch) -> Self {
        let workspace =
            workspace.or_else(|| is_project(&options.directory, &options).then(|| options.directory.clone()));
        let fieldbook = Fieldbook::unbound(options, true, None);
        if let Some(error) = workspace.and_then(|workspace| fieldbook.project.bind(&workspace).err()) {
            let _ = io::Write::write_all(&mut io::stderr(), format!("fieldbook: {error}\n").as_bytes());
        }
        let (followed, parts) = Default::default();
        let runner = Self { fieldbook, has_named_actor, is_workspace_fixed, followed, parts };
        runner.publish_binding();
        runner
    }

    fn publish_binding(&self) {
        if let Some(root) = self.fieldbook.project.root() {
            self.followed
                .get_or_init(|| Layout::at(root).ok().flatten().filter(|_| !self.is_workspace_fixed));
        }
    }

    fn run_all(mut self, queue: &mpsc::Receiver<Job>, pending: &Pending) {
        let mut first = queue.recv_timeout(WARM_UP_DELAY).ok();
        if first.is_none() {
            let _ = guarded(|| self.fieldbook.warm_up());
        }
        while let Some((call, reply)) = first.take().or_else(|| next_job(queue, &self.fieldbook)) {
            if pending.begin(&call.id) {
                let answer = guarded(|| self.answer(call)).and_then(|answer| answer);
                self.publish_binding();
                let _ = reply.send(answer.unwrap_or_else(|error| Answer::whole(&Err(error))));
            }
        }
    }

    fn answer(&mut self, mut call: Call) -> Result<Answer> {
        let directory = call.arguments.as_object_mut().and_then(|all| all.shift_remove(WORKING_DIRECTORY));
        let is_indirect = call.tool == gateway::CALL;
        if is_indirect {
            (call.tool, call.arguments) = gateway::inner_call(call.arguments)?;
        }
        let (tool, limit) = (call.tool.clone(), call.client.budget().host);
        if let Some(part) = self.parts.fetch(&call.arguments).filter(|_| limit.is_some()) {
            return Ok(part);
        }
        let reply = self.run(call, directory.as_ref().and_then(Value::as_str).map(PathBuf::from));
        let explain = |error| if is_indirect { gateway::with_pointer_to_schema(error, &tool) } else { error };
        Ok(self.parts.fit(&reply.map_err(explain), limit))
    }

    /// `directory` is where a hook saw the agent make this call. A subagent's worktree is in no root.
    fn run(&self, call: Call, directory: Option<PathBuf>) -> Result<Reply> {
        if call.tool == gateway::DESCRIBE {
            return gateway::describe(call.arguments);
        }
        let project = &self.fieldbook.project;
        folded::check(gateway::offered(&call.tool)?, &call.arguments)?;
        let names_workspace = call.arguments["workspace"].as_str().is_some_and(|path| !path.is_empty());
        if project.root().is_none() && !names_workspace {
            let options = &project.options;
            let usable = || call.roots.iter().filter(|root| root.is_dir() && !is_too_wide(root, options));
            let root = usable().find(|root| is_project(root, options)).or_else(|| usable().next());
            root.map_or(Ok(()), |root| project.bind(root))?;
        }
        let actor = match self.has_named_actor {
            true => project.options.actor.clone(),
            false => call.client.actor(&project.settings.session_id),
        };
        let mut caller = Caller::agent(actor, call.client.budget());
        if !self.is_workspace_fixed {
            caller.directories = directory.map_or(call.roots, |directory| vec![directory]);
        }
        self.fieldbook.call_as(caller, &call.tool, call.arguments)
    }
}

/// Waits for a call, and meanwhile scans the files that the kernel does not report on.
fn next_job(queue: &mpsc::Receiver<Job>, fieldbook: &Fieldbook) -> Option<Job> {
    let (began, mut wait) = (Instant::now(), Some(Duration::ZERO));
    while let Some(timeout) = wait.filter(|_| began.elapsed() < IDLE_AFTER) {
        match queue.recv_timeout(timeout) {
            Err(mpsc::RecvTimeoutError::Timeout) => wait = guarded(|| fieldbook.look_ahead()).unwrap_or(None),
            received => return received.ok(),
        }
    }
    queue.recv().ok()
}

/// Survives a panic in `work`.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        Error::internal("the call panicked").with_hint(
            "If it was a write, read what it wrote before you repeat it. Report this with the call that caused it.",
        )
    })
}

/// Hosts start servers in `/` or the home folder when they know no better, and neither is a project.
fn is_project(directory: &Path, options: &Options) -> bool {
    Place::of(directory, options.home.as_deref()).is_ok_and(|place| {
        let has_base = || place.discover(options.new_base).is_ok_and(|location| location.exists());
        !is_too_wide(&place.root, options) && (place.layout().is_some() || has_base())
    })
}

fn is_too_wide(root: &Path, options: &Options) -> bool {
    root.parent().is_none() || Some(root) == options.home.as_deref()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Code;

    #[test]
    fn a_panic_becomes_a_refusal_and_the_next_call_runs() {
        let folder = tempfile::tempdir().unwrap();
        let fieldbook = Fieldbook::open(Options::new(folder.path())).unwrap();
        let panicked = guarded(|| {
            fieldbook.with_context::<()>(|cx| {
                let _base = cx.base().unwrap();
                panic!("a defect")
            })
        });
        assert_eq!(panicked.unwrap_err().code(), Code::Internal);
        assert_eq!(fieldbook.call("kb_list", Value::Null).unwrap().json(), Some(&serde_json::json!([])));
    }
}
