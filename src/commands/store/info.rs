use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{self, BindingReceipt, LogLayout};
use crate::commands::{Command, Context, Group, Offer, Spec, Stdin};
use crate::model::{Kind, Result};
use crate::render::Output;
use crate::store::SCHEMA_VERSION;

#[derive(Deserialize, JsonSchema)]
pub struct Info {
    /// The project's absolute path, for a server that is not bound yet.
    workspace: Option<PathBuf>,
}

impl Command for Info {
    type Output = ProjectInfo;

    const SPEC: Spec = Spec {
        tool: "get_project_info",
        verb: "get-project-info",
        short_forms: &["info"],
        group: Group::Ask,
        summary: "Say which project and store this is, and how much it holds.",
        example: "fieldbook info",
        offer: Offer::Core,
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<ProjectInfo> {
        if let Some(workspace) = &self.workspace {
            cx.bind(workspace)?;
        }
        let base = cx.base()?;
        let (store, receipt) = (base.store(), base::binding_receipt(&base)?);
        Ok(ProjectInfo {
            version: env!("CARGO_PKG_VERSION"),
            base_exists: base.exists(),
            store_generation: receipt.store_generation.clone(),
            schema_version: SCHEMA_VERSION,
            storage_mode: base.location().storage_mode(),
            log_layout: LogLayout::of(base.dir()),
            actor: base.actor(),
            binding_receipt: receipt,
            totals: Totals {
                events: store.visible_events()?,
                records: store.total(Kind::Record)?,
                subsystems: store.total(Kind::Subsystem)?,
                evidence: store.total(Kind::Evidence)?,
                claims: store.total(Kind::Claim)?,
                findings: store.total(Kind::Finding)?,
                terms: store.total(Kind::Term)?,
                contested: store.contested()?.len(),
            },
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ProjectInfo {
    version: &'static str,
    base_exists: bool,
    /// Changes when the database is built afresh.
    store_generation: Option<String>,
    schema_version: i64,
    storage_mode: &'static str,
    log_layout: LogLayout,
    /// The name under which this caller writes.
    actor: String,
    binding_receipt: BindingReceipt,
    totals: Totals,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "BaseTotals")]
struct Totals {
    events: usize,
    records: usize,
    subsystems: usize,
    evidence: usize,
    claims: usize,
    findings: usize,
    terms: usize,
    contested: usize,
}

impl Output for ProjectInfo {}
