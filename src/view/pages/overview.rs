//! The first page: the project's overview, the totals, and the start of what needs attention.

use serde_json::{Value, json};

use super::{Page, attention, counted, history, lists, notices, subsystems};
use crate::commands::command_line;
use crate::knowledge::State;
use crate::model::entities::{Narrative, SurveyEntity};
use crate::model::record::{NO_DECISION, RecordType, Standing};
use crate::model::vocabulary::{ClaimState, FileStanding, ResolutionState, SubsystemStatus};
use crate::model::{Item, Kind, Result};
use crate::view::content::Content;
use crate::view::files::Bar;
use crate::view::map::Map;
use crate::view::rows::Row;

/// How many rows of a group the overview shows.
const SHOWN: usize = 5;
const LATEST: usize = 6;

pub fn page(content: &Content) -> Result<Page> {
    let tree = content.tree()?;
    let files = tree.folders.get("").map(|root| root.counts.clone()).unwrap_or_default();
    let figure = |href: &str, count: usize, noun: &str, all: String| json!({"href": href, "count": count, "noun": noun, "remark": format!("of {all}")});
    let share = |href, kind: Kind, state: State| -> Result<Value> {
        let states =
            content.all(kind).map(|item| content.knowledge.state(item)).collect::<Result<Vec<_>>>()?;
        let count = states.iter().filter(|other| **other == state).count();
        Ok(figure(href, count, state.as_str(), counted(states.len(), kind.as_str())))
    };
    let figures = [
        share("records.html#standing=current", Kind::Record, State::Record(Standing::Current))?,
        share("findings.html#state=open", Kind::Finding, State::Finding(ResolutionState::Open))?,
        share("claims.html#state=current", Kind::Claim, State::Claim(ClaimState::Current))?,
        share("subsystems.html", Kind::Subsystem, State::Subsystem(SubsystemStatus::Mapped))?,
        figure(
            "files.html",
            files.of(FileStanding::Examined),
            "examined",
            counted(files.to_examine(), "file"),
        ),
    ];
    let decisions = lists::records_in_order(content).into_iter().filter(|(item, record)| {
        item.is_live() && record.type_name() == RecordType::Decision.as_str() && record.id != NO_DECISION
    });
    let latest = content.log()?.iter().take(LATEST).map(|entry| history::log_row(content, entry));
    let data = json!({
        "title": "What this project knows",
        "overview": overview(content)?,
        "figures": figures,
        "attention": attention::groups(content)?.into_iter().map(preview).collect::<Vec<_>>(),
        "decisions": content.rows(decisions.take(SHOWN).map(|(item, _)| item))?,
        "overview_command": command_line("record_narrative", &json!({"section": "overview", "body": "<what the project is, and how it is laid out>"})),
        "file_counts": Bar::from(&files),
        "map": Map::new(tree, "", 480.0, 340.0),
        "subsystems": subsystems::summaries(content)?,
        "latest": latest.collect::<Result<Vec<_>>>()?,
    });
    Ok(Page::new("overview.html", "index", data))
}

/// The project's own account of itself, if it has written one.
fn overview(content: &Content) -> Result<Option<Value>> {
    let Some(item @ Item::Survey(SurveyEntity::Narrative(narrative), _)) =
        content.item(&Narrative::overview_id().key())
    else {
        return Ok(None);
    };
    let notices = notices::of(content, item, &content.row(item)?)?;
    let recorded = &narrative.recorded;
    Ok(Some(json!({"body": narrative.body, "notices": notices, "at": recorded.at, "by": recorded.by})))
}

fn preview((title, rows): (&str, Vec<Row>)) -> Value {
    let href = (rows.len() > SHOWN).then(|| lists::filtered("attention", "reason", title));
    json!({"title": title, "href": href, "total": rows.len(), "shown": rows[..rows.len().min(SHOWN)]})
}
