//! The thread that runs the calls, one at a time.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use rmcp::model::RequestId;
use serde_json::Value;
use tokio::sync::oneshot;

use super::client::Client;
use super::parts::{Answer, Parts};
use super::pending::Pending;
use super::{Launch, folded};
use crate::base::Place;
use crate::commands::{self, Caller, Fieldbook, Offer, Options, Reply};
use crate::model::{Code, Error, Result};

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
    /// The client's folders, for a server that is not bound yet.
    pub roots: Vec<PathBuf>,
}

type Job = (Call, oneshot::Sender<Answer>);

pub struct Worker {
    calls: mpsc::Sender<Job>,
    is_bound: Arc<AtomicBool>,
}

impl Worker {
    pub fn is_bound(&self) -> bool {
        self.is_bound.load(Ordering::Relaxed)
    }

    pub async fn run(&self, call: Call) -> Answer {
        let (reply, replied) = oneshot::channel();
        // A job that cannot be sent, or is not run, drops `reply`.
        let _ = self.calls.send((call, reply));
        replied.await.unwrap_or_else(|_| Answer::whole(&Err(Error::internal("the call was not run"))))
    }
}

/// Starts the worker. The receiver is disconnected once it has stopped.
pub fn start(launch: Launch, pending: Pending) -> io::Result<(Worker, mpsc::Receiver<()>)> {
    let (calls, queue) = mpsc::channel::<Job>();
    let (running, stopped) = mpsc::channel::<()>();
    let Launch { options, workspace, has_named_actor, .. } = launch;
    let workspace =
        workspace.or_else(|| is_project(&options.directory, &options).then(|| options.directory.clone()));
    let is_bound = Arc::new(AtomicBool::new(workspace.is_some()));
    let worker = Worker { calls, is_bound: is_bound.clone() };
    let work = move || {
        let _running = running;
        let fieldbook = Fieldbook::unbound(options.clone(), true, None);
        if let Some(error) = workspace.and_then(|workspace| fieldbook.project.bind(&workspace).err()) {
            is_bound.store(false, Ordering::Relaxed);
            let _ = io::Write::write_all(&mut io::stderr(), format!("fieldbook: {error}\n").as_bytes());
        }
        let first = queue.recv_timeout(WARM_UP_DELAY);
        if matches!(first, Err(mpsc::RecvTimeoutError::Timeout)) {
            let _ = guarded(|| fieldbook.warm_up());
        }
        let mut parts = Parts::default();
        for (call, reply) in first.into_iter().chain(std::iter::from_fn(|| next_job(&queue, &fieldbook))) {
            if !pending.begin(&call.id) {
                continue;
            }
            let actor = match has_named_actor {
                true => options.actor.clone(),
                false => call.client.actor(&fieldbook.project.settings.session_id),
            };
            let budget = call.client.budget();
            let caller = Caller::agent(actor, budget);
            let answer = guarded(|| {
                let kept = parts.fetch(&call.arguments).filter(|_| budget.host.is_some());
                kept.unwrap_or_else(|| parts.fit(&run(&fieldbook, caller, call, &options), budget.host))
            });
            let answer = answer.unwrap_or_else(|panic| Answer::whole(&Err(panic)));
            is_bound.store(fieldbook.project.is_bound(), Ordering::Relaxed);
            let _ = reply.send(answer);
        }
    };
    // As much stack as the CLI has, so that the same input is safe on both.
    std::thread::Builder::new().stack_size(8 << 20).spawn(work)?;
    Ok((worker, stopped))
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

fn run(fieldbook: &Fieldbook, caller: Caller, call: Call, options: &Options) -> Result<Reply> {
    let definition = commands::find(&call.tool)?;
    let spec = &definition.spec;
    if spec.offer == Offer::Never {
        let message = format!("{} is not offered over MCP", call.tool);
        return Err(Error::new(
            Code::Usage,
            message,
            format!("Ask the user to run `fieldbook {}`.", spec.verb),
        ));
    }
    folded::check(definition, &call.arguments)?;
    let names_workspace = call.arguments["workspace"].as_str().is_some_and(|path| !path.is_empty());
    if !fieldbook.project.is_bound() && !names_workspace {
        let usable = || call.roots.iter().filter(|root| root.is_dir() && !is_too_wide(root, options));
        let root = usable().find(|root| is_project(root, options)).or_else(|| usable().next());
        root.map_or(Ok(()), |root| fieldbook.project.bind(root))?;
    }
    fieldbook.call_as(caller, &call.tool, call.arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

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
