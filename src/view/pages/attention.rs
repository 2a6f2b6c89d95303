//! What needs attention, in groups, the most urgent first.

use super::lists::findings_in_order;
use crate::knowledge::State;
use crate::model::record::{Standing, Status};
use crate::model::vocabulary::{FileStanding, ResolutionState};
use crate::model::{Item, Key, Kind, Result, Warning};
use crate::view::badges::{Badge, Tone};
use crate::view::content::Content;
use crate::view::files::path_href;
use crate::view::rows::{Link, Row};

/// The groups that have any row, each under its title.
pub fn groups(content: &Content) -> Result<Vec<(&'static str, Vec<Row>)>> {
    let changed_files = changed_files(content)?;
    content.prepare(&[Kind::Claim])?;
    let others = content.everything().filter(|item| item.kind() != Kind::Finding);
    let items: Vec<&Item> = findings_in_order(content).into_iter().chain(others).collect();
    let rows = items.iter().map(|item| content.mixed_row(item)).collect::<Result<Vec<Row>>>()?;
    let those = |is_in: &dyn Fn(&Item, &Row) -> bool| -> Vec<Row> {
        items.iter().zip(&rows).filter(|(item, row)| is_in(item, row)).map(|(_, row)| row.clone()).collect()
    };
    let warned = |title| those(&|_, row| row.warnings.iter().any(|warning| group_of(warning) == Some(title)));
    let in_state = |state| those(&|_, row| row.state == Some(state));
    let is_open_note =
        |item: &Item, row: &Row| super::notes::KINDS.contains(&item.kind()) && row.state == Some(State::Open);
    let mut groups = vec![
        (
            "Proposals to accept or reject",
            those(&|item, _| matches!(item, Item::Record(it) if it.status() == Status::Proposed)),
        ),
        (CONTESTED, warned(CONTESTED)),
        (VIOLATED, warned(VIOLATED)),
        ("Text that cannot be read", unreadable(content)?),
        ("Open findings", in_state(State::Finding(ResolutionState::Open))),
        (DRIFTED, warned(DRIFTED)),
        (DISAGREEING, warned(DISAGREEING)),
        ("Fixes to verify", in_state(State::Finding(ResolutionState::FixedPendingVerification))),
        ("Open questions and risks", in_state(State::Record(Standing::Open))),
        (TO_LOOK_OVER, warned(TO_LOOK_OVER)),
        ("Subsystems whose status has lapsed", those(&|_, row| !row.lapsed_gates.is_empty())),
        ("Files to read again", changed_files),
        ("Notes to follow up", those(&is_open_note)),
    ];
    groups.retain(|(_, rows)| !rows.is_empty());
    // The title of a group says as much as these marks, which would only hide the others.
    for row in groups.iter_mut().flat_map(|(_, rows)| rows) {
        row.badges.retain(|badge| !matches!(badge.state, Some("open" | "current" | "unsettled")));
    }
    Ok(groups)
}

const CONTESTED: &str = "Contested between branches";
const VIOLATED: &str = "Checks that fail";
const DRIFTED: &str = "The cited code has changed";
const DISAGREEING: &str = "Statements that disagree";
const TO_LOOK_OVER: &str = "Records to look over";

/// `None` for a warning that asks nothing of the reader, or whose item is listed for its state.
fn group_of(warning: &Warning) -> Option<&'static str> {
    match warning {
        Warning::Contested { .. } => Some(CONTESTED),
        Warning::Violated(_) | Warning::CheckUnknown(_) => Some(VIOLATED),
        Warning::Drifted { .. } => Some(DRIFTED),
        Warning::Contradicted { .. } | Warning::ForkedKey { .. } => Some(DISAGREEING),
        Warning::Stale { .. }
        | Warning::BrokenDependency { .. }
        | Warning::NothingStands { .. }
        | Warning::BrokenChain { .. }
        | Warning::ChainCycle { .. }
        | Warning::ForkedChain { .. } => Some(TO_LOOK_OVER),
        _ => None,
    }
}

fn changed_files(content: &Content) -> Result<Vec<Row>> {
    let tree = content.tree()?;
    let changed = tree.files.iter().filter_map(|(path, file)| {
        let standing = file
            .owners
            .values()
            .find(|it| matches!(it, FileStanding::ExaminedStale | FileStanding::Absent))?;
        Some(Row::new(path, Link { title: path.clone(), href: path_href(tree, path) }).badge(Some(*standing)))
    });
    Ok(changed.collect())
}

fn unreadable(content: &Content) -> Result<Vec<Row>> {
    let store = content.base.store();
    let row = |link: Link, label: &str, reason: String| {
        let badge = Badge::new(label, Tone::Bad, "`fieldbook doctor` says how to mend it.");
        Row::new("", link).detail(&[&reason]).badge(Some(badge))
    };
    let files = store.unserved_files()?.into_iter().map(|(id, state, fault)| {
        let link = Link { title: format!("{id}.md"), ..content.link(&Key::record(&id)) };
        row(
            link,
            state.as_str(),
            fault.map(|it| format!("line {}: {}", it.line, it.reason)).unwrap_or_default(),
        )
    });
    let lines = store.log_faults(usize::MAX)?.into_iter().map(|fault| {
        row(Link { title: format!("{}:{}", fault.file, fault.line), href: None }, "malformed", fault.reason)
    });
    Ok(files.chain(lines).collect())
}
