use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{self, Base, Snapshot};
use crate::commands::{Command, Context, Group, Paging, Spec};
use crate::model::{Code, Error, Result};
use crate::render::{Output, Page};
use crate::store::HiddenEvent;

#[derive(Deserialize, JsonSchema)]
pub struct Recover {
    /// The events to bring back. With none, they are only listed.
    #[serde(default)]
    ids: Vec<String>,
    /// Bring back every one.
    #[serde(default)]
    all: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Recover {
    type Output = Recovery;

    const SPEC: Spec = Spec {
        tool: "recover",
        verb: "recover",
        group: Group::SetUp,
        summary: "List the events that have left this checkout's log, or bring them back.",
        guidance: "Use it after a reset or checkout took away writes that were wanted. The list includes \
                   what is on other branches.",
        example: "fieldbook recover --all",
        positionals: &["ids..."],
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Recovery> {
        if self.all && !self.ids.is_empty() {
            return Err(Error::new(Code::Usage, "`all` excludes event ids", "Give one or the other."));
        }
        // A reset can take the whole base away and leave only its database.
        let location = cx.location()?;
        let is_leftover = !location.exists() && location.database().exists();
        let base = if is_leftover {
            let leftover = Base::open_on_disk(&location, cx.request())?;
            leftover.refresh(cx.request())?;
            Snapshot::new(leftover, cx.request().clone()).into()
        } else {
            cx.base()?
        };
        if !self.all && self.ids.is_empty() {
            return cx.page(&self.paging, base.store().hidden_events()?, Ok).map(Recovery::Listed);
        }
        if is_leftover && !base::hidden_among(&base, &self.ids)?.is_empty() {
            base::init(&location, false, None, &cx.settings().git)?;
        }
        drop(base);
        let recovered = cx.write(|tx| base::recover(tx, &self.ids))?;
        Ok(Recovery::Recovered { ok: true, recovered })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Recovery {
    /// The events that could be brought back.
    Listed(Page<HiddenEvent>),
    /// The ids of the events that are in the log again.
    Recovered { ok: bool, recovered: Vec<String> },
}

impl Output for Recovery {}
