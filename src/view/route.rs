//! The site's addresses. The server and the static files use the same ones, so every link is relative.

use crate::model::{Kind, ids};
use crate::platform::paths::is_portable_name;

/// A page's name leaves room for its digest and `.html` within what file systems allow.
const MAX_NAME_BYTES: usize = 120;

/// The folders that hold one page for each thing of some sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Items(Kind),
    Folders,
    Files,
    History,
}

impl Collection {
    pub const ALL: [Self; 8] = [
        Self::Items(Kind::Record),
        Self::Items(Kind::Finding),
        Self::Items(Kind::Claim),
        Self::Items(Kind::Subsystem),
        Self::Items(Kind::Evidence),
        Self::Folders,
        Self::Files,
        Self::History,
    ];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Items(Kind::Record) => "records",
            Self::Items(Kind::Finding) => "findings",
            Self::Items(Kind::Claim) => "claims",
            Self::Items(Kind::Subsystem) => "subsystems",
            Self::Items(kind) => kind.as_str(),
            Self::Folders => "folders",
            Self::Files => "files",
            Self::History => "history",
        }
    }

    /// The address of a thing's page, from the site's root.
    pub fn href(self, id: &str) -> String {
        format!("{}/{}.html", self.folder(), name(id))
    }
}

/// A name for any id that is safe in a path and a URL, and stays distinct on a disk that ignores case.
pub fn name(id: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"._-".contains(&byte);
    let is_short = (1..=MAX_NAME_BYTES).contains(&id.len());
    if is_short && !id.starts_with('.') && id.bytes().all(is_plain) && is_portable_name(id) {
        return id.to_owned();
    }
    let slug: String = ids::slugify(id).chars().take(MAX_NAME_BYTES).collect();
    format!("{slug}~{}", &ids::sha256(id)[..10])
}

/// The fragment of an entity that is shown as part of another's page.
pub fn anchor(kind: Kind, id: &str) -> String {
    format!("{kind}-{}", name(id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_id_makes_a_plain_and_distinct_name() {
        assert_eq!(name("decision.use-sqlite"), "decision.use-sqlite");
        let ids =
            ["F-1", "f-1", "../x", "a/b", "a b", "", "..", "数据", "a?b#c", "aux.c", &"long".repeat(300)];
        let names: std::collections::BTreeSet<String> =
            ids.iter().map(|id| name(id).to_lowercase()).collect();
        assert_eq!(names.len(), ids.len());
        for name in names {
            assert!(name.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-~".contains(&b)), "{name}");
            assert!(name.len() < 200 && !name.starts_with('.'), "{name}");
            assert!(is_portable_name(&format!("{name}.html")), "{name}");
        }
    }
}
