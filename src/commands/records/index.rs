use schemars::JsonSchema;
use serde::Deserialize;

use crate::base;
use crate::commands::{Command, Context, Effect, Form, Paging, Spec};
use crate::format::index_page;
use crate::model::{Code, Result};
use crate::render::Markdown;

#[derive(Deserialize, JsonSchema)]
pub struct Index {
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Index {
    type Output = Markdown;

    const SPEC: Spec = Spec {
        tool: "kb_index",
        verb: "index",
        summary: "Give INDEX.md, rewriting it if it is out of date.",
        example: "fieldbook index",
        effect: Effect::WritesFiles,
        form: Form::Text,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Markdown> {
        let base = cx.base()?;
        let written = base.exists().then(|| base::write_index(&cx.writer()?));
        let text = match written {
            Some(Err(error)) if matches!(error.code(), Code::Frozen | Code::ReadOnly | Code::Io) => {
                cx.note(format!("INDEX.md is left as it is: {error}."));
                base::index_text(base.store())?
            }
            Some(written) => written?,
            None => base::index_text(base.store())?,
        };
        let lines: Vec<&str> =
            text.strip_prefix(index_page::HEADING).unwrap_or(&text).split_inclusive('\n').collect();
        let page = cx.page(&self.paging, lines, Ok)?;
        let shown: String = page.items.concat();
        page.cut_note().into_iter().for_each(|note| cx.note(note));
        Ok(Markdown(index_page::HEADING.to_owned() + &shown))
    }
}
