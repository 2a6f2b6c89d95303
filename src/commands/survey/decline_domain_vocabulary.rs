use super::done::Done;
use crate::commands::{Command, Context, Group, Spec, Stdin};
use crate::model::Result;
use crate::survey::terms::{self, DeclineDomainVocabulary, VocabularyDeclined};

impl Command for DeclineDomainVocabulary {
    type Output = Done<VocabularyDeclined>;

    const SPEC: Spec = Spec {
        tool: "decline_domain_vocabulary",
        verb: "decline-domain-vocabulary",
        group: Group::Survey,
        summary: "Say why a subsystem has no terms.",
        example: "fieldbook decline-domain-vocabulary --subsystem-id cache --reason \"Only common words\"",
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.write(|tx| terms::decline(tx, &self)).map(Done::new)
    }
}
