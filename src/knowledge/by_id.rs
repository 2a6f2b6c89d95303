//! One item, found by any id that `search` gives, or by its kind and id.

use schemars::JsonSchema;
use serde::Serialize;

use super::listing::Listed;
use super::reader::Knowledge;
use super::records::show::{self, ShownRecord};
use crate::model::{Item, Key, Kind, Result};
use crate::store::search_index::SEARCHED_KINDS;

/// All that is known of one item.
#[derive(Serialize, JsonSchema)]
pub struct Shown {
    #[serde(flatten)]
    pub item: ShownItem,
    /// The pinned base that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum ShownItem {
    Record(Box<ShownRecord>),
    Survey {
        #[schemars(with = "String")]
        kind: Kind,
        #[serde(flatten)]
        listed: Box<Listed>,
    },
}

impl Knowledge<'_> {
    /// The item of the first base that has one by this name. `most` bounds a record's lists.
    pub fn show(&self, name: &str, most: Option<usize>) -> Result<Option<Shown>> {
        for owner in self.bases() {
            let mut named = owner.items_named(name)?.into_iter();
            let Some(item) = named.next() else { continue };
            for other in named {
                let kind = other.kind();
                self.base.note(format!("A {kind} has this id too. To see it, ask for `{kind}:{name}`."));
            }
            let shown = match &item {
                Item::Record(_) => ShownItem::Record(show::show(owner.base, item.id(), most)?.into()),
                Item::Survey(..) => {
                    let listed = Listed::of(owner, &item)?.with_details(owner, &item)?;
                    ShownItem::Survey { kind: item.kind(), listed: listed.into() }
                }
            };
            return Ok(Some(Shown { item: shown, base: owner.name.map(str::to_owned) }));
        }
        Ok(None)
    }

    /// The items whose id is `name`, a record first; or else the one that `<kind>:<id>` names.
    fn items_named(&self, name: &str) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for kind in SEARCHED_KINDS {
            items.extend(self.item(&Key::new(kind, name))?);
        }
        if items.is_empty()
            && let Some(key) = Key::parse(name)
        {
            items.extend(self.item(&key)?);
        }
        Ok(items)
    }
}
