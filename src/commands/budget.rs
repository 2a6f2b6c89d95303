//! How much a reply may hold.

use crate::model::limits::LISTING_BYTES;

/// What is kept free beside a result, for the notes that follow it.
const NOTES_BYTES: usize = 2_000;

/// What the reader of a reply can take. The default is no bound at all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// Whether the reader is an agent, whose lists are kept short unless it asks for more.
    pub shortens_lists: bool,
    /// The most that the agent's host passes on to its model, where that is known.
    pub host: Option<HostLimit>,
}

impl Budget {
    /// The bytes at which a page of a listing ends, if any. `has_limit` says that the call chose a count.
    pub fn page_bytes(self, has_limit: bool) -> Option<usize> {
        let by_default = (self.shortens_lists && !has_limit).then_some(LISTING_BYTES);
        // The last quarter is for what surrounds the items, and for the escapes that the limit counts.
        by_default.into_iter().chain(self.host.map(|host| host.result_bytes() / 4 * 3)).min()
    }
}

/// The size of the largest reply that a host passes on whole, notes included.
#[derive(Clone, Copy, Debug)]
pub struct HostLimit {
    pub bytes: usize,
}

impl HostLimit {
    /// The size of a result that is never divided, whatever notes come with it.
    pub fn result_bytes(self) -> usize {
        self.bytes - NOTES_BYTES
    }

    /// What `text` counts for: its bytes inside a JSON string, since hosts may pass it on as one.
    pub fn size_of(text: &str) -> usize {
        let width = |byte| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
            ..0x20 => 6,
            _ => 1,
        };
        text.bytes().map(width).sum()
    }
}
