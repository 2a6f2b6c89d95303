//! The first page: the totals, and what needs attention, most urgent first.

use serde_json::{Value, json};

use super::{Page, counted, history, notes, subsystems};
use crate::model::record::{NO_DECISION, Record, Standing};
use crate::model::vocabulary::{ClaimState, FileStanding, ResolutionState, SubsystemStatus};
use crate::model::{Key, Kind, Result, survey};
use crate::view::badges::{Badge, Flag, Tone};
use crate::view::items::{Item, Link};
use crate::view::map::Map;
use crate::view::snapshot::Snapshot;
use crate::view::templates::figure;

/// How many of a group are in view at first, and how many more the page holds.
const SHOWN: usize = 5;
const FOLDED: usize = 45;
const LATEST: usize = 6;

pub fn page(snapshot: &Snapshot) -> Result<Page> {
    let tree = snapshot.tree()?;
    let tally = tree.folders.get("").map(|root| root.tally.clone()).unwrap_or_default();
    let total = |kind| snapshot.all(kind).count();
    let current = snapshot.records.values().filter(|record| record.standing() == Standing::Current);
    let open =
        snapshot.all(Kind::Finding).filter(|it| survey::finding_state(&it.fields) == ResolutionState::Open);
    let claims =
        snapshot.all(Kind::Claim).filter(|it| survey::claim_state(&it.fields) == ClaimState::Current);
    let mapped = snapshot
        .all(Kind::Subsystem)
        .filter(|it| survey::subsystem_status(&it.fields) == SubsystemStatus::Mapped);
    let figures = [
        (
            "records.html#standing=current",
            current.count(),
            "current",
            counted(snapshot.records.len(), "record"),
        ),
        ("findings.html#state=open", open.count(), "open", counted(total(Kind::Finding), "finding")),
        ("claims.html#state=current", claims.count(), "standing", counted(total(Kind::Claim), "claim")),
        ("subsystems.html", mapped.count(), "mapped", counted(total(Kind::Subsystem), "subsystem")),
        ("files.html", tally.of(FileStanding::Examined), "examined", counted(tally.total(), "file")),
    ];
    let is_decision = |record: &&Record| record.type_name() == "decision" && record.id != NO_DECISION;
    let mut decisions: Vec<&Record> = snapshot.records.values().filter(is_decision).collect();
    decisions.retain(|record| record.standing().is_live());
    decisions.sort_by_key(|record| std::cmp::Reverse(record.generated_at()));
    let data = json!({
        "title": "What this project knows",
        "figures": figures.map(|(href, count, noun, all)| json!({"href": href, "count": count, "noun": noun, "remark": format!("of {all}")})),
        "attention": attention(snapshot)?,
        "decisions": decisions.iter().take(SHOWN).map(|it| snapshot.record_item(it)).collect::<Vec<_>>(),
        "tally": tally.to_json(),
        "map": Map::new(tree, "", 480.0, 340.0),
        "subsystems": subsystems::summaries(snapshot)?,
        "latest": snapshot.log()?.iter().take(LATEST).map(|it| history::entry(snapshot, it)).collect::<Vec<_>>(),
    });
    Ok(Page::new("overview.html", "index", data))
}

fn attention(snapshot: &Snapshot) -> Result<Vec<Value>> {
    let entities =
        Kind::ALL.iter().flat_map(|&kind| snapshot.all(kind).map(move |it| Key::new(kind, &it.id)));
    let everything = snapshot.records.keys().map(Key::record).chain(entities);
    let flagged: Vec<Item> =
        everything.map(|key| snapshot.item_with_kind(&key)).filter(|it| !it.flags.is_empty()).collect();
    let with = |flags: &[Flag]| -> Vec<Item> {
        flagged.iter().filter(|item| flags.iter().any(|flag| item.flags.contains(flag))).cloned().collect()
    };
    let findings = |state| -> Vec<Item> {
        let all = snapshot.findings().into_iter().filter(|it| survey::finding_state(&it.fields) == state);
        all.map(|it| snapshot.entity_item(Kind::Finding, it)).collect()
    };
    let undecided = snapshot.records.values().filter(|record| record.standing() == Standing::Open);
    let loose_ends = notes::GROUPS.iter().flat_map(|group| {
        let open = snapshot.all(group.kind).filter(|it| !it.fields.contains_key(group.settled_by));
        open.map(|it| snapshot.item_with_kind(&Key::new(group.kind, &it.id)))
    });
    let groups = [
        ("Contested between branches", None, with(&[Flag::Contested])),
        ("Text that cannot be read", None, unreadable(snapshot)?),
        ("Open findings", Some("findings.html#state=open"), findings(ResolutionState::Open)),
        ("The cited code has changed", None, with(&[Flag::Drifted])),
        ("Fixes to verify", Some("findings.html"), findings(ResolutionState::FixedPendingVerification)),
        (
            "Open questions and risks",
            Some("records.html#standing=open"),
            undecided.map(|it| snapshot.record_item(it)).collect(),
        ),
        ("Records to look over", None, with(&[Flag::Stale, Flag::BrokenChain])),
        ("Files to read again", None, changed_files(snapshot)?),
        ("Loose ends", Some("notes.html"), loose_ends.collect()),
    ];
    let group = |(title, href, mut items): (&str, Option<&str>, Vec<Item>)| {
        // Nearly all that is listed here is open or current, so those marks would only hide the others.
        items.iter_mut().for_each(|item| item.badges.retain(|it| !matches!(&*it.label, "open" | "current")));
        let (shown, rest) = items.split_at(items.len().min(SHOWN));
        let folded = if href.is_some() { &[] } else { &rest[..rest.len().min(FOLDED)] };
        let more = if folded.len() < rest.len() { format!("{} of ", folded.len()) } else { String::new() };
        json!({
            "title": title, "href": href.filter(|_| !rest.is_empty()), "total": items.len(), "shown": shown,
            "folded": folded, "more": format!("{more}{} more", figure(rest.len())),
        })
    };
    Ok(groups.into_iter().filter(|(.., items)| !items.is_empty()).map(group).collect())
}

fn changed_files(snapshot: &Snapshot) -> Result<Vec<Item>> {
    let tree = snapshot.tree()?;
    let changed = tree.files.iter().filter_map(|(path, file)| {
        let standing = file
            .owners
            .values()
            .find(|it| matches!(it, FileStanding::ExaminedStale | FileStanding::Absent))?;
        let item = Item::new(path, Link { title: path.clone(), href: tree.href(path) });
        Some(item.badge(Some(Badge::word(standing.word(), Tone::Warn))))
    });
    Ok(changed.collect())
}

fn unreadable(snapshot: &Snapshot) -> Result<Vec<Item>> {
    let item = |link: Link, label: &str, reason: String| {
        let badge = Badge::new(label, Tone::Bad, "`fieldbook doctor` says how to mend it.");
        Item { detail: reason, ..Item::new("", link).badge(Some(badge)) }
    };
    let files = snapshot.store.unserved_files()?.into_iter().map(|(id, state, fault)| {
        let link = Link { title: format!("{id}.md"), ..snapshot.link(Kind::Record, &id) };
        item(
            link,
            state.as_str(),
            fault.map(|it| format!("line {}: {}", it.line, it.reason)).unwrap_or_default(),
        )
    });
    let lines = snapshot.store.log_faults(usize::MAX)?.into_iter().map(|fault| {
        item(Link { title: format!("{}:{}", fault.file, fault.line), href: None }, "malformed", fault.reason)
    });
    Ok(files.chain(lines).collect())
}
