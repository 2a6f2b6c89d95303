//! What a commit has at a path. Trees say so even where the clone lacks the file's content.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Git, split_entries};
use crate::model::Result;

/// What stands at a path of a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TreeEntry {
    /// With its blob id.
    File(String),
    Folder,
    /// The path is `folder` or lies in it, and there a submodule stands at `commit`.
    Submodule {
        folder: String,
        commit: String,
    },
    Absent,
    /// This clone lacks the commit, or a tree on the way.
    Unknown,
}

/// The mode and id of each name in one tree.
pub(super) type Tree = HashMap<Vec<u8>, (Mode, String)>;

#[derive(Clone, Copy)]
pub(super) enum Mode {
    File,
    Folder,
    Submodule,
}

impl Git {
    /// `commit` is a full id, and `path` is empty for the root.
    pub fn entry(&self, commit: &str, path: &str) -> Result<TreeEntry> {
        let (mut name, mut walked) = (format!("{commit}^{{tree}}"), 0);
        for part in path.split('/').filter(|part| !part.is_empty()) {
            let Some(tree) = self.parsed_tree(&name)? else { return Ok(TreeEntry::Unknown) };
            walked += part.len() + 1;
            match tree.get(part.as_bytes()) {
                Some((Mode::Folder, id)) => name.clone_from(id),
                Some((Mode::Submodule, id)) => {
                    return Ok(TreeEntry::Submodule {
                        folder: path[..walked - 1].to_owned(),
                        commit: id.clone(),
                    });
                }
                Some((Mode::File, id)) if walked > path.len() => return Ok(TreeEntry::File(id.clone())),
                _ => return Ok(TreeEntry::Absent),
            }
        }
        Ok(TreeEntry::Folder)
    }

    /// The folders of a commit's submodules, each with the commit that it stands at.
    pub fn submodules_at(&self, commit: &str) -> Result<Vec<(String, String)>> {
        if self.entry(commit, ".gitmodules")? == TreeEntry::Absent {
            return Ok(Vec::new());
        }
        let listing = self.fetching().run(&["ls-tree", "-r", "-d", "-z", "--end-of-options", commit])?;
        let submodule = |entry: &str| {
            let (id, folder) = entry.strip_prefix("160000 commit ")?.split_once('\t')?;
            Some((folder.to_owned(), id.to_owned()))
        };
        Ok(split_entries(&listing).filter_map(submodule).collect())
    }

    fn read_tree(&self, name: &str) -> Result<Option<Tree>> {
        let object = self.object(name, u64::MAX)?.filter(|object| object.kind == "tree");
        Ok(object.and_then(|tree| parse(&tree.bytes?, tree.id.len() / 2)))
    }

    fn parsed_tree(&self, name: &str) -> Result<Option<Arc<Tree>>> {
        if let Some(known) = self.seen().trees.get(name) {
            return Ok(known.clone());
        }
        let tree = self.read_tree(name)?.map(Arc::new);
        self.seen().trees.insert(name.to_owned(), tree.clone());
        Ok(tree)
    }
}

/// A tree is a run of `<mode> <name>\0<id>`, with the id in raw bytes.
fn parse(mut bytes: &[u8], id_bytes: usize) -> Option<Tree> {
    let mut tree = Tree::new();
    while !bytes.is_empty() {
        let (space, end) = (memchr::memchr(b' ', bytes)?, memchr::memchr(0, bytes)?);
        let mode = match &bytes[..space] {
            b"40000" | b"040000" => Mode::Folder,
            b"160000" => Mode::Submodule,
            _ => Mode::File,
        };
        let (id, rest) = bytes[end + 1..].split_at_checked(id_bytes)?;
        tree.insert(bytes.get(space + 1..end)?.to_vec(), (mode, hex::encode(id)));
        bytes = rest;
    }
    Some(tree)
}
