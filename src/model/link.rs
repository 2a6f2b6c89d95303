//! Typed links between records, and which way a dependence runs along each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::{LINKS, Record};
use super::words::words;

words! {
    Rel {
        DependsOn = "depends_on",
        VerifiedBy = "verified_by",
        Satisfies = "satisfies",
        Constrains = "constrains",
        Informs = "informs",
        Blocks = "blocks",
        Invalidates = "invalidates",
        RelatedTo = "related_to",
    }
}

impl Rel {
    /// For "`source` rel `target`", the one that depends on the other, and then that other.
    pub fn dependence<T>(self, source: T, target: T) -> Option<(T, T)> {
        match self {
            Self::DependsOn | Self::VerifiedBy | Self::Satisfies => Some((source, target)),
            Self::Constrains | Self::Informs | Self::Blocks | Self::Invalidates => Some((target, source)),
            Self::RelatedTo => None,
        }
    }
}

// An item of `strauss_links`. A doc comment would lengthen the tool list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub target: String,
    pub rel: Rel,
}

/// A link with both its ends, which reads "source rel target".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TypedLink {
    pub source: String,
    pub rel: Rel,
    pub target: String,
}

impl TypedLink {
    /// The record that depends on the other, and then that other.
    pub fn dependence(&self) -> Option<(&str, &str)> {
        self.rel.dependence(&self.source, &self.target)
    }
}

impl std::fmt::Display for TypedLink {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {}", self.source, self.rel, self.target)
    }
}

impl Record {
    /// The target and the `rel` of each item of `strauss_links`, as its file has them. Either may be empty.
    pub fn written_links(&self) -> impl Iterator<Item = [&str; 2]> {
        let links = self.fields.list(LINKS).iter();
        links.map(|link| ["target", "rel"].map(|key| link[key].as_str().unwrap_or_default()))
    }
}
