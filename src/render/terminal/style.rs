//! The few styles that are used, and which one a word of a vocabulary gets.

use anstyle::{AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
/// An id, a path or a command: something to copy.
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Green may be relied on, yellow needs care, red needs action, and dim is over.
pub fn of_word(word: &str) -> Style {
    match word {
        "current"
        | "accepted"
        | "resolved"
        | "intact"
        | "moved"
        | "reformatted"
        | "mapped"
        | "examined"
        | "verified-fixed"
        | "survived"
        | "repaired"
        | "confirmed-acceptable" => GOOD,
        "open"
        | "unsettled"
        | "draft"
        | "proposed"
        | "stale"
        | "unknown"
        | "ambiguous"
        | "examined-stale"
        | "fixed-pending-verification"
        | "scoped-unread"
        | "candidate"
        | "mixed"
        | "MEDIUM" => CAUTION,
        "changed" | "gone" | "absent" | "drifted" | "violated" | "contested" | "confirmed-bug"
        | "CRITICAL" | "HIGH" => BAD,
        "superseded" | "rejected" | "ruled-out" | "invalidated" | "overturned" | "excluded" | "deferred" => {
            DIM
        }
        _ => PLAIN,
    }
}
