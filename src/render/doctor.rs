//! The report of `doctor`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Output;
use crate::base::Problem;
use crate::format::escape::one_line;
use crate::knowledge::drift_report::ItemReport;
use crate::knowledge::similar::Twins;
use crate::records::checkup::{Checkup, Group};

/// How many findings of a group the text shows, and a reply over MCP.
pub const FINDINGS_SHOWN: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Diagnosis {
    #[serde(flatten)]
    pub records: Checkup,
    /// The items whose cited code has changed. They do not count against `healthy`.
    pub drift: ItemReport,
    /// The items with a check that fails or cannot be evaluated. They do not count against it either.
    pub checks: ItemReport,
    /// Whether the records have no finding and the store no damage.
    pub healthy: bool,
    /// What is wrong with the store, git or the hosts' set-up.
    pub problems: Vec<Problem>,
    /// Live items that say nearly the same. They do not count against health.
    pub twins: Vec<Twins>,
    /// How many there are, as a reply over MCP lists only the first.
    #[serde(rename = "twinCount")]
    pub twin_count: usize,
    #[serde(skip)]
    pub has_failed: bool,
}

impl Output for Diagnosis {
    fn text(&self) -> Option<String> {
        let Checkup { bundle_path, record_count, groups, .. } = &self.records;
        let groups: String = groups.iter().map(group).chain([twins(&self.twins, self.twin_count)]).collect();
        let drift = checks(&self.checks) + &drift(&self.drift);
        let problems = match self.problems.as_slice() {
            [] => " no problems.\n".to_owned(),
            problems => format!("\n{}", problems.iter().map(problem).collect::<String>()),
        };
        Some(format!(
            "Records in {bundle_path}: {record_count}\n{groups}\n{drift}\nStore and set-up:{problems}"
        ))
    }

    fn has_failed(&self) -> bool {
        self.has_failed
    }
}

fn group(Group { check, headline, count, findings }: &Group) -> String {
    let mut text = format!("  {check:20} {count:>5}  {headline}\n");
    for finding in findings.iter().take(FINDINGS_SHOWN) {
        text.push_str(&format!("      {}: {}\n", finding.concept_id, one_line(&finding.note)));
    }
    text + &more(*count)
}

fn checks(report: &ItemReport) -> String {
    match report.count {
        0 => String::new(),
        count => format!("Checks: {count} of the items do not pass theirs.\n{}", items(report)),
    }
}

fn drift(report: &ItemReport) -> String {
    match report.count {
        0 => "Drift: none.\n".to_owned(),
        count => format!(
            "Drift: the code under {count} of the items has changed; `fieldbook next` gives the diffs.\n{}",
            items(report)
        ),
    }
}

fn items(ItemReport { count, items }: &ItemReport) -> String {
    let mut text = String::new();
    for item in items.iter().take(FINDINGS_SHOWN) {
        text.push_str(&format!(
            "      {} {}: {}\n",
            item.kind,
            one_line(&item.id),
            one_line(&item.at.join(", "))
        ));
    }
    if *count > FINDINGS_SHOWN {
        text.push_str(&format!("      and {} more, which --json lists\n", count - FINDINGS_SHOWN));
    }
    text
}

fn twins(twins: &[Twins], count: usize) -> String {
    let mut text =
        format!("  {:20} {count:>5}  they say nearly the same; --json has the call for each\n", "twins");
    for Twins { id, title, twin } in twins.iter().take(FINDINGS_SHOWN) {
        text.push_str(&format!("      {}\n", one_line(&format!("{id} and {}: {title}", twin.id))));
    }
    text + &more(count)
}

fn more(count: usize) -> String {
    match count.saturating_sub(FINDINGS_SHOWN) {
        0 => String::new(),
        rest => format!("      and {rest} more, which --json lists\n"),
    }
}

fn problem(problem: &Problem) -> String {
    let state = if problem.fixed { "fixed" } else { problem.severity.as_str() };
    let (fact, repair) = (one_line(&problem.problem), one_line(&problem.repair));
    let repair = if problem.fixed && repair.contains("--fix") {
        String::new()
    } else {
        format!("{:10}{repair}\n", "")
    };
    format!("  {state:7} {}: {fact}\n{repair}", problem.check)
}
