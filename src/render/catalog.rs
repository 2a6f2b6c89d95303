//! The catalog: one line for each record. It has no timestamp, so an unchanged base gives the same bytes.

use std::fmt;

use super::pack::heads;
use crate::format::escape::{field, one_line};
use crate::knowledge::records::catalog::{Catalog, Line};
use crate::model::record::{RecordType, Standing, Summary};

impl fmt::Display for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scope =
            self.type_name.as_deref().map(|name| format!(" — {}", one_line(name))).unwrap_or_default();
        let tags: String = self.tags.iter().map(|tag| format!(" — tag {}", one_line(tag))).collect();
        write!(
            f,
            "# KB Catalog{scope}{tags}\nbundle: {}\n{} records",
            self.bundle.display(),
            self.lines.len()
        )?;
        let mut separator = ": ";
        for standing in Standing::ALL {
            let count = self.lines.iter().filter(|line| line.summary.status.standing() == *standing).count();
            if count > 0 {
                write!(f, "{}{count} {standing}", std::mem::replace(&mut separator, " · "))?;
            }
        }
        match self.lines.iter().filter(|line| line.is_stale).count() {
            0 => writeln!(f)?,
            stale => writeln!(f, "\n{stale} stale")?,
        }
        if !self.lines.is_empty() {
            writeln!(f)?;
        }
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { id, type_name, title, status, .. } = &self.summary;
        // In a vault of notes, a file's name is its title.
        let name = id.rsplit('/').next().filter(|_| type_name.parse::<RecordType>().is_err());
        let [id, type_name, title] =
            [id, type_name, title.as_deref().or(name).unwrap_or("(untitled)")].map(field);
        write!(f, "- {id} · {type_name} · {title} · {}", status.standing())?;
        if status.standing() == Standing::Superseded {
            write!(f, " → {}", heads(&self.heads, self.nothing_stands))?;
        }
        f.write_str(if self.is_stale { " · stale" } else { "" })?;
        f.write_str(if self.is_violated { " · violated" } else { "" })
    }
}
