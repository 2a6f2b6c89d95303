use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::commands::{Command, Context, Group, Offer, Paging, Reply, Spec, Stdin};
use crate::model::Result;
use crate::model::review::{self, FailOn};
use crate::{format, survey};

#[derive(Deserialize, JsonSchema)]
pub struct Review {
    /// A...B; default: the uncommitted changes
    range: Option<String>,
    #[serde(default)]
    format: Format,
    /// Exit 1 on any of these
    #[serde(default)]
    fail_on: Vec<FailOn>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Markdown,
    Github,
}

impl Command for Review {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "review",
        verb: "review",
        group: Group::Check,
        summary: "What knowledge a diff touches, puts in doubt and adds.",
        guidance: "Call it before committing.",
        example: "fieldbook review origin/main...HEAD --format markdown --fail-on drifted",
        offer: Offer::Core,
        positionals: &["range"],
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let review = survey::review::review(&*cx.base()?, self.range.as_deref(), &self.fail_on)?;
        let failed = !review.failed.is_empty();
        let reply = match self.format {
            Format::Json => Reply::of_json(paged(cx, &self.paging, review)?),
            Format::Markdown => Reply::of_text(format::review::markdown(&review)),
            Format::Github => Reply::of_text(format::review::annotations(&review)),
        };
        Ok(reply.failing(failed))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Item<'a> {
    Unchecked(&'a review::Unchecked),
    Knowledge(&'a review::Knowledge),
}

/// The lists are paged as one, with what is unchecked or in doubt first.
fn paged(cx: &Context, paging: &Paging, mut review: review::Review) -> Result<Value> {
    let lists =
        [("in_doubt", &mut review.in_doubt), ("touched", &mut review.touched), ("added", &mut review.added)];
    let lists = lists.map(|(name, list)| (name, std::mem::take(list)));
    let unchecked = std::mem::take(&mut review.unchecked);
    let mut answer = json!(review);
    answer["totals"] = lists.iter().map(|(name, list)| (*name, list.len())).collect();
    if !unchecked.is_empty() {
        answer["totals"]["unchecked"] = json!(unchecked.len());
    }
    let knowledge =
        lists.iter().flat_map(|(name, list)| list.iter().map(|one| (*name, Item::Knowledge(one))));
    let all = unchecked.iter().map(|gap| ("unchecked", Item::Unchecked(gap))).chain(knowledge);
    let page = cx.page(paging, all.clone().collect(), |(_, one)| Ok(json!(one)))?;
    for (item, (name, _)) in page.items.into_iter().zip(all.skip(paging.skip()?)) {
        if let Some(list) = answer[name].as_array_mut() {
            list.push(item);
        }
    }
    answer["next_cursor"] = json!(page.next_cursor);
    Ok(answer)
}
