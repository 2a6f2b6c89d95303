//! The first page: the totals, and what needs attention, most urgent first.

use serde_json::{Value, json};

use super::{Page, counted, history, lists, notes, subsystems};
use crate::model::record::{NO_DECISION, Record, Standing};
use crate::model::vocabulary::{ClaimState, FileStanding, ResolutionState, SubsystemStatus};
use crate::model::{Key, Kind, Result, survey};
use crate::view::badges::{Badge, Flag, Tone};
use crate::view::content::Content;
use crate::view::map::Map;
use crate::view::rows::{Link, Row};

/// How many of a group the overview shows.
const SHOWN: usize = 5;
const LATEST: usize = 6;

pub fn page(content: &Content) -> Result<Page> {
    let tree = content.tree()?;
    let file_counts = tree.folders.get("").map(|root| root.file_counts.clone()).unwrap_or_default();
    let total = |kind| content.all(kind).count();
    let current = content.records.values().filter(|record| record.standing() == Standing::Current);
    let open =
        content.all(Kind::Finding).filter(|it| survey::finding_state(&it.fields) == ResolutionState::Open);
    let claims = content.all(Kind::Claim).filter(|it| survey::claim_state(&it.fields) == ClaimState::Current);
    let mapped = content
        .all(Kind::Subsystem)
        .filter(|it| survey::subsystem_status(&it.fields) == SubsystemStatus::Mapped);
    let figures = [
        (
            "records.html#standing=current",
            current.count(),
            "current",
            counted(content.records.len(), "record"),
        ),
        ("findings.html#state=open", open.count(), "open", counted(total(Kind::Finding), "finding")),
        ("claims.html#state=current", claims.count(), "standing", counted(total(Kind::Claim), "claim")),
        ("subsystems.html", mapped.count(), "mapped", counted(total(Kind::Subsystem), "subsystem")),
        (
            "files.html",
            file_counts.of(FileStanding::Examined),
            "examined",
            counted(file_counts.total(), "file"),
        ),
    ];
    let is_decision = |record: &&Record| record.type_name() == "decision" && record.id != NO_DECISION;
    let mut decisions: Vec<&Record> = content.records.values().filter(is_decision).collect();
    decisions.retain(|record| record.standing().is_live());
    decisions.sort_by_key(|record| std::cmp::Reverse(record.generated_at()));
    let data = json!({
        "title": "What this project knows",
        "figures": figures.map(|(href, count, noun, all)| json!({"href": href, "count": count, "noun": noun, "remark": format!("of {all}")})),
        "attention": attention(content)?.into_iter().map(preview).collect::<Vec<_>>(),
        "decisions": decisions.iter().take(SHOWN).map(|it| content.record_item(it)).collect::<Vec<_>>(),
        "file_counts": file_counts.to_json(),
        "map": Map::new(tree, "", 480.0, 340.0),
        "subsystems": subsystems::summaries(content)?,
        "latest": content.log()?.iter().take(LATEST).map(|it| history::entry(content, it)).collect::<Vec<_>>(),
    });
    Ok(Page::new("overview.html", "index", data))
}

fn preview((title, rows): (&str, Vec<Row>)) -> Value {
    let href = (rows.len() > SHOWN).then(|| lists::filtered("attention", "reason", title));
    json!({"title": title, "href": href, "total": rows.len(), "shown": rows[..rows.len().min(SHOWN)]})
}

/// The groups that have any row, each under its title.
pub fn attention(content: &Content) -> Result<Vec<(&'static str, Vec<Row>)>> {
    let entities = Kind::ALL.iter().flat_map(|&kind| content.all(kind).map(move |it| Key::new(kind, &it.id)));
    let everything = content.records.keys().map(Key::record).chain(entities);
    let flagged: Vec<Row> =
        everything.map(|key| content.item_with_kind(&key)).filter(|it| !it.flags.is_empty()).collect();
    let with = |flags: &[Flag]| -> Vec<Row> {
        flagged.iter().filter(|item| flags.iter().any(|flag| item.flags.contains(flag))).cloned().collect()
    };
    let findings = |state| -> Vec<Row> {
        let all = content.findings().into_iter().filter(|it| survey::finding_state(&it.fields) == state);
        all.map(|it| content.entity_item(Kind::Finding, it)).collect()
    };
    let undecided = content.records.values().filter(|record| record.standing() == Standing::Open);
    let loose_ends = notes::GROUPS.iter().flat_map(|group| {
        let open = content.all(group.kind).filter(|it| !it.fields.contains_key(group.settled_by));
        open.map(|it| content.item_with_kind(&Key::new(group.kind, &it.id)))
    });
    let groups = [
        ("Contested between branches", with(&[Flag::Contested])),
        ("Text that cannot be read", unreadable(content)?),
        ("Open findings", findings(ResolutionState::Open)),
        ("The cited code has changed", with(&[Flag::Drifted])),
        ("Fixes to verify", findings(ResolutionState::FixedPendingVerification)),
        ("Open questions and risks", undecided.map(|it| content.record_item(it)).collect()),
        ("Records to look over", with(&[Flag::Stale, Flag::BrokenChain])),
        ("Files to read again", changed_files(content)?),
        ("Loose ends", loose_ends.collect()),
    ];
    let group = |(title, mut items): (&'static str, Vec<Row>)| {
        // Nearly all that is listed here is open or current, so those marks would only hide the others.
        items.iter_mut().for_each(|item| item.badges.retain(|it| !matches!(&*it.label, "open" | "current")));
        (title, items)
    };
    Ok(groups.into_iter().filter(|(.., items)| !items.is_empty()).map(group).collect())
}

fn changed_files(content: &Content) -> Result<Vec<Row>> {
    let tree = content.tree()?;
    let changed = tree.files.iter().filter_map(|(path, file)| {
        let standing = file
            .owners
            .values()
            .find(|it| matches!(it, FileStanding::ExaminedStale | FileStanding::Absent))?;
        let item = Row::new(path, Link { title: path.clone(), href: tree.href(path) });
        Some(item.badge(Some(Badge::word(standing.word(), Tone::Warn))))
    });
    Ok(changed.collect())
}

fn unreadable(content: &Content) -> Result<Vec<Row>> {
    let item = |link: Link, label: &str, reason: String| {
        let badge = Badge::new(label, Tone::Bad, "`fieldbook doctor` says how to mend it.");
        Row { detail: reason, ..Row::new("", link).badge(Some(badge)) }
    };
    let files = content.store.unserved_files()?.into_iter().map(|(id, state, fault)| {
        let link = Link { title: format!("{id}.md"), ..content.link(Kind::Record, &id) };
        item(
            link,
            state.as_str(),
            fault.map(|it| format!("line {}: {}", it.line, it.reason)).unwrap_or_default(),
        )
    });
    let lines = content.store.log_faults(usize::MAX)?.into_iter().map(|fault| {
        item(Link { title: format!("{}:{}", fault.file, fault.line), href: None }, "malformed", fault.reason)
    });
    Ok(files.chain(lines).collect())
}
