//! The agent guide: one text, installed as a skill and served as MCP prompts.
//!
//! Each line of a `call` block is a tool's name and its JSON arguments. A test runs them all.

/// One chapter of the guide, which can be read without the others.
#[derive(Clone, Copy, Debug)]
pub struct Prompt {
    pub name: &'static str,
    pub description: &'static str,
    pub text: &'static str,
}

pub const PROMPTS: &[Prompt] = &[
    Prompt {
        name: "record-rule",
        description: "Record a rule or a fact so that it warns when it stops being true, and only then.",
        text: include_str!("guide/record-rule.md"),
    },
    Prompt {
        name: "before-editing",
        description: "Find out what the project knows about some code before changing it.",
        text: include_str!("guide/before-editing.md"),
    },
    Prompt {
        name: "record-decision",
        description: "Record a decision with its reason and the option that lost, or replace one.",
        text: include_str!("guide/record-decision.md"),
    },
    Prompt {
        name: "seed-base",
        description: "Fill a new base from the project's instruction files and docs, checking each statement.",
        text: include_str!("guide/seed-base.md"),
    },
    Prompt {
        name: "run-survey",
        description: "Survey a subsystem, from its list of files to claims that have been challenged.",
        text: include_str!("guide/run-survey.md"),
    },
    Prompt {
        name: "challenge-finding",
        description: "Try to disprove a finding, and record the outcome with evidence.",
        text: include_str!("guide/challenge-finding.md"),
    },
];

/// The few lines that an agent should always have before it.
pub const SUMMARY: &str = include_str!("guide/summary.md");

/// The line by which a skill file is known to be ours.
pub const SKILL_MARK: &str = "<!-- Written by `fieldbook install`, which replaces any edit. -->";

const SKILL_FRONTMATTER: &str = "---
name: fieldbook
description: Use the project's memory. Applies before editing unfamiliar code, after making a design \
decision, when recording a rule, when the base is new, when surveying or auditing a subsystem, and when filing, challenging or fixing a finding.
---
";

/// The whole guide as a `SKILL.md`.
pub fn skill() -> String {
    let mut parts = vec![SKILL_FRONTMATTER, SKILL_MARK, "", include_str!("guide/introduction.md")];
    parts.extend(PROMPTS.iter().map(|prompt| prompt.text));
    parts.join("\n")
}
