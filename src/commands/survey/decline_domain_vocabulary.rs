use serde_json::json;

use super::done;
use crate::commands::{Command, Context, Group, Reply, Spec, Stdin};
use crate::model::Result;
use crate::survey::terms::{self, DeclineDomainVocabulary};

impl Command for DeclineDomainVocabulary {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "decline_domain_vocabulary",
        verb: "decline-domain-vocabulary",
        group: Group::Survey,
        summary: "Say why a subsystem has no terms.",
        example: "fieldbook decline-domain-vocabulary --subsystem-id cache --reason \"Only common words\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        cx.write(|tx| terms::decline(tx, &self))?;
        done(json!({"subsystem_id": self.subsystem_id}))
    }
}
