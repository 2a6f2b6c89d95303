use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, json};

use crate::base::LogLayout;
use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::{Kind, Result};
use crate::store::SCHEMA_VERSION;

const TOTALS: [(&str, Kind); 6] = [
    ("records", Kind::Record),
    ("subsystems", Kind::Subsystem),
    ("evidence", Kind::Evidence),
    ("claims", Kind::Claim),
    ("findings", Kind::Finding),
    ("terms", Kind::Term),
];

#[derive(Deserialize, JsonSchema)]
pub struct Info {
    /// The project's absolute path, for a server that is not bound yet.
    workspace: Option<PathBuf>,
}

impl Command for Info {
    type Output = Reply;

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

    fn run(self, cx: &Context) -> Result<Reply> {
        if let Some(workspace) = &self.workspace {
            cx.bind(workspace)?;
        }
        let base = cx.base()?;
        let (store, receipt) = (base.store(), base.binding_receipt()?);
        let mut totals = Map::from_iter([("events".into(), store.visible_events()?.into())]);
        for (name, kind) in TOTALS {
            totals.insert(name.into(), store.total(kind)?.into());
        }
        totals.insert("contested".into(), store.contested()?.len().into());
        Ok(Reply::of_json(json!({
            "version": env!("CARGO_PKG_VERSION"),
            "base_exists": base.exists(),
            "store_generation": receipt["storeGeneration"],
            "schema_version": SCHEMA_VERSION,
            "storage_mode": base.location().storage_mode(),
            "log_layout": LogLayout::of(base.dir()),
            "actor": base.actor(),
            "binding_receipt": receipt,
            "totals": totals,
        })))
    }
}
