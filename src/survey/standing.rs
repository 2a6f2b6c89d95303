//! How much the survey knows of a locus, and what it does not.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::locus::{Focus, Locus};
use super::reader::{Reader, merge};
use super::tree;
use crate::base::Base;
use crate::model::survey::{joint_standing, scoped_id, subsystem_status};
use crate::model::vocabulary::{FileStanding, SubsystemStatus};
use crate::model::{Entity, Kind, Result, Warning};
use crate::store::survey::{Filter, LedgerRow};

/// How many owners are named, weakest first, so that a large folder leaves room for content.
const OWNERS_NAMED: usize = 12;

/// `{kind, standing, authority_ceiling, owners, unknown, ...}` for a locus.
pub fn of(reader: &Reader, locus: &Locus) -> Result<Value> {
    let (base, store) = (reader.base, reader.base.store());
    let mut account = Account { base, standings: Vec::new(), owners: BTreeMap::new(), unknown: Vec::new() };
    let mut answer = match locus {
        Locus::File { path, focus } => account.file(path, focus.as_ref())?,
        Locus::Folder(path) => account.folder(path)?,
        Locus::Subsystem(subsystem) => {
            account.owner(&subsystem.id)?;
            let files = account.files(&store.ledger_of(&subsystem.id)?, 0);
            let [name, purpose, start] =
                ["name", "purpose", "jump_in_reading"].map(|key| subsystem.fields.value(key));
            json!({"kind": "subsystem", "name": name, "purpose": purpose, "jump_in_reading": start, "files": files})
        }
        Locus::Term(term) => {
            term.fields.texts("subsystem_ids").into_iter().try_for_each(|id| account.owner(id).map(drop))?;
            json!({"kind": "term", "term": reader.summary(Kind::Term, term)?})
        }
        Locus::Unknown(reason) => {
            account.unknown.push(format!("{reason}; `search` looks for it as text"));
            json!({"kind": "unknown"})
        }
    };
    merge(&mut answer, account.close(locus)?);
    Ok(answer)
}

struct Account<'a> {
    base: &'a Base,
    standings: Vec<FileStanding>,
    owners: BTreeMap<String, (SubsystemStatus, Value)>,
    unknown: Vec<String>,
}

impl Account<'_> {
    /// Counts a subsystem among the owners, and gives its entry.
    fn owner(&mut self, id: &str) -> Result<&mut Value> {
        let subsystem = self.base.store().entity(Kind::Subsystem, id)?.unwrap_or_default();
        let status = subsystem_status(&subsystem.fields);
        let mut entry = json!({"subsystem_id": id, "status": status});
        warn(&mut entry, &subsystem);
        Ok(&mut self.owners.entry(id.to_owned()).or_insert((status, entry)).1)
    }

    fn file(&mut self, path: &str, focus: Option<&Focus>) -> Result<Value> {
        for row in self.base.store().ledger_under(path)?.into_iter().filter(|row| row.file_path == path) {
            let (standing, id) = (tree::standing(self.base, &row), &row.subsystem_id);
            let entity = self.base.store().entity(Kind::File, &scoped_id(id, path))?.unwrap_or_default();
            let owner = self.owner(id)?;
            merge(
                owner,
                json!({"classification": row.classification, "standing": standing, "examined_sha": row.examined_sha}),
            );
            warn(owner, &entity);
            self.standings.push(standing);
            self.unknown.extend(match standing {
                FileStanding::ScopedUnread => Some(format!("{id} lists the file, and nobody has read it")),
                FileStanding::ExaminedStale => {
                    Some(format!("the file has changed since it was read for {id}"))
                }
                FileStanding::Unknown => {
                    (self.base.workspace().comparable_blob(path, row.examined_blob.as_deref()))
                        .err()
                        .map(|cause| cause.message().to_owned())
                }
                FileStanding::Excluded => Some(format!("{id} excludes the file as `{}`", row.classification)),
                _ => None,
            });
        }
        if self.standings.is_empty() {
            self.unknown.push("no subsystem lists the file, so no survey has read it".to_owned());
        }
        if !self.base.workspace().is_file(path) {
            self.unknown.push("the file is not in the working tree".to_owned());
        } else if let Some(Focus { symbol: Some(symbol), .. }) = focus.filter(|focus| focus.lines.is_empty())
        {
            self.unknown.push(format!("the file does not define {symbol}"));
        }
        self.leads(path)?;
        Ok(match focus {
            None => json!({"kind": "file", "file_path": path}),
            Some(Focus { symbol: None, lines }) => {
                json!({"kind": "lines", "file_path": path, "lines": lines})
            }
            Some(Focus { symbol, lines }) => {
                json!({"kind": "symbol", "file_path": path, "symbol": symbol, "lines": lines})
            }
        })
    }

    fn folder(&mut self, path: &str) -> Result<Value> {
        let rows = self.base.store().ledger_under(path)?;
        let owners: BTreeSet<&String> = rows.iter().map(|row| &row.subsystem_id).collect();
        owners.into_iter().try_for_each(|id| self.owner(id).map(drop))?;
        let is_inside = |file: &&String| {
            path.is_empty() || file.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
        };
        let is_unlisted = |file: &&String| rows.binary_search_by(|row| row.file_path.cmp(file)).is_err();
        let unledgered = self.base.workspace().files()?.iter().filter(is_inside).filter(is_unlisted).count();
        let files = self.files(&rows, unledgered);
        self.leads(path)?;
        Ok(json!({"kind": "folder", "file_path": path, "files": files}))
    }

    /// Counts files by their weakest standing. `rows` is sorted by path.
    fn files(&mut self, rows: &[LedgerRow], unledgered: usize) -> Value {
        let weakest = |owners: &[LedgerRow]| owners.iter().map(|row| tree::standing(self.base, row)).min();
        let mut standings: Vec<FileStanding> =
            rows.chunk_by(|a, b| a.file_path == b.file_path).filter_map(weakest).collect();
        standings.extend(std::iter::repeat_n(FileStanding::Unledgered, unledgered));
        let mut counts = json!({"total": standings.len()});
        for standing in FileStanding::ALL {
            let count = standings.iter().filter(|found| *found == standing).count();
            if count > 0 {
                counts[standing.as_str()] = json!(count);
                let is_known = matches!(standing, FileStanding::Examined | FileStanding::Excluded);
                self.unknown.extend(
                    (!is_known).then(|| format!("{count} of {} files are {standing}", standings.len())),
                );
            }
        }
        self.standings = standings;
        counts
    }

    fn leads(&mut self, path: &str) -> Result<()> {
        let count = self.base.store().open_notes_under(path)?;
        let lead =
            format!("field notes that nobody has followed up: {count} (`get_survey` with the kind `notes`)");
        self.unknown.extend((count > 0).then_some(lead));
        Ok(())
    }

    fn close(mut self, locus: &Locus) -> Result<Value> {
        let store = self.base.store();
        let concerns =
            store.survey_ids(Kind::Concern, Filter { state: Some("active"), ..Filter::default() })?.len();
        let owner_count = self.owners.len();
        let mut owners: Vec<_> = self.owners.into_iter().collect();
        owners.sort_by_key(|(_, (status, _))| status.rung());
        owners.truncate(OWNERS_NAMED);
        for (id, _) in &owners {
            let open = store.unanswered_concerns(id)?;
            self.unknown
                .extend((open > 0).then(|| format!("{id} has no verdict on {open} of {concerns} concerns")));
        }
        let ceiling = owners.first().map(|(_, (status, _))| *status);
        let (standing, authority) = joint_standing(&self.standings);
        let is_code = !matches!(locus, Locus::Term(_));
        let limits =
            [is_code.then(|| authority.cannot_justify()), ceiling.map(SubsystemStatus::cannot_justify)];
        Ok(json!({
            "standing": is_code.then_some(standing),
            "authority": is_code.then_some(authority),
            "authority_ceiling": ceiling,
            "cannot_justify": limits.into_iter().flatten().collect::<Vec<_>>(),
            "owners": owners.iter().map(|(_, (_, entry))| entry).collect::<Vec<_>>(),
            "owner_count": owner_count,
            "unknown": self.unknown,
        }))
    }
}

fn warn(entry: &mut Value, entity: &Entity) {
    if let Some(warning) = Warning::contested(&entity.sides) {
        let earlier = entry["warnings"].as_array().cloned().unwrap_or_default();
        entry["warnings"] = earlier.into_iter().chain([json!(warning)]).collect();
    }
}
