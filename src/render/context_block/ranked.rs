//! The ranked start-up block: as many items as fit, most important first, and a count of the rest.

use super::{HEADING, naming};
use crate::knowledge::for_file::JudgedItem;
use crate::knowledge::records::context::ranked::{StartUp, Topic};
use crate::knowledge::records::context::{Content, Excerpt, Limits};
use crate::model::{Item, Result};
use crate::render::{hook, pack};

const HOW_TO_READ: &str = "`describe_locus` says what is known about a path, `get_brief` about a task, and \
`search` finds by wording; `kb_show` gives one item whole. In a shell these are `fieldbook why`, `get-brief`, \
`search` and `show`. Read records so, not from their files: only Fieldbook says whether one still holds.";

/// Each topic with its heading, and the noun by which what is left out of it is counted.
const TOPICS: [(Topic, &str, &str); 5] = [
    (Topic::BlockingRules, "Blocking rules", "blocking rule"),
    (Topic::Contests, "Contested: two branches disagree, and a person has to choose", "contest"),
    (Topic::SevereFindings, "Severe open findings", "severe finding"),
    (Topic::Decisions, "Recent decisions", "decision"),
    (Topic::OtherRecords, "Other records", "other record"),
];

/// Up to this many blocking rules come with their reasons, whatever else is left out for it.
const FEW_RULES: usize = 10;

/// An item in the form in which it is shown.
struct Line {
    topic: Topic,
    item: JudgedItem,
    text: String,
}

/// Every item first gets its title, in order, until one does not fit. The room that is left goes to
/// descriptions, and then to the bodies of the bases that `excerpts` has whole.
pub fn block(opening: &str, start_up: &StartUp, excerpts: &[Excerpt], limits: Limits) -> Result<String> {
    let render = |lines: &[Line]| render(opening, start_up, excerpts, lines);
    let mut lines = Vec::new();
    for one in start_up.items() {
        let item = one.judge()?;
        let has_reason = one.topic == Topic::BlockingRules && count(start_up, one.topic) <= FEW_RULES;
        lines.push(Line { topic: one.topic, text: hook::lines(&item, has_reason), item });
        // The first item is shown whatever the budget, so that the block is never blank.
        if lines.len() > 1 && !limits.allow(&render(&lines)) {
            lines.pop();
            return Ok(render(&lines));
        }
    }
    let described = |item: &JudgedItem| Some(hook::lines(item, true));
    let whole = |item: &JudgedItem| Some(format!("{}\n", whole_record(excerpts, item)?));
    for longer in [&described as &dyn Fn(&JudgedItem) -> Option<String>, &whole] {
        for index in 0..lines.len() {
            let Some(text) = longer(&lines[index].item) else { continue };
            let shorter = std::mem::replace(&mut lines[index].text, text);
            if !limits.allow(&render(&lines)) {
                lines[index].text = shorter;
                return Ok(render(&lines));
            }
        }
    }
    Ok(render(&lines))
}

fn whole_record(excerpts: &[Excerpt], judged: &JudgedItem) -> Option<String> {
    let Item::Record(record) = &judged.item else { return None };
    let is_own =
        |one: &&Excerpt| judged.base.as_ref().map_or(one.size.is_default, |base| *base == one.size.path);
    let Content::Whole(whole, _) = excerpts.iter().find(is_own)?.whole.as_ref()? else { return None };
    let whole = whole.iter().find(|whole| whole.record.id == record.id)?;
    Some(format!("\n#### {}", pack::record(whole).trim_end()))
}

fn count(start_up: &StartUp, topic: Topic) -> usize {
    let items = start_up.items();
    items.partition_point(|item| item.topic <= topic) - items.partition_point(|item| item.topic < topic)
}

fn render(opening: &str, start_up: &StartUp, excerpts: &[Excerpt], lines: &[Line]) -> String {
    let naming = naming(excerpts.iter().map(|one| &one.size));
    let mut text = format!("{HEADING}{opening}{HOW_TO_READ}{naming} {}\n", hook::ORIGIN);
    let mut left_out = Vec::new();
    for (topic, heading, noun) in TOPICS {
        let shown: Vec<&str> =
            lines.iter().filter(|line| line.topic == topic).map(|line| &*line.text).collect();
        if !shown.is_empty() {
            text += &format!("\n### {heading}\n\n{}\n", shown.join("\n").trim());
        }
        left_out.push((count(start_up, topic) - shown.len(), noun));
    }
    left_out.push((start_up.other_survey_items, "claim or lesser finding"));
    left_out.push((start_up.dead_records, "superseded or rejected record"));
    let left_out: Vec<String> = left_out.into_iter().filter(|(count, _)| *count > 0).map(counted).collect();
    match (left_out.is_empty(), lines.is_empty()) {
        (true, true) => text + "\nNothing is recorded yet.\n",
        (true, false) => text,
        _ => format!("{text}\nNot shown: {}. `kb_catalog` lists every record.\n", left_out.join(", ")),
    }
}

fn counted((count, noun): (usize, &str)) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ => format!("{count} {}s", noun.replace("claim or", "claims or")),
    }
}
