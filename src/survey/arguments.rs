//! Checks on arguments that many rules share: that text is there, that an id names something, that one is free.

use crate::base::Snapshot;
use crate::model::{Code, Entity, EntityType, Error, Id, Kind, Result, ids, suggest};
use crate::platform::paths::is_portable_name;

const MAX_LABEL_CHARS: usize = 200;

/// An optional text, trimmed, unless it is blank.
pub fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// Refuses every argument whose text is blank.
pub fn require_texts(arguments: &[(&str, &str)]) -> Result<()> {
    let blank = arguments.iter().filter(|(_, text)| text.trim().is_empty());
    let refusal = |(name, _): &(&str, &str)| {
        Error::invalid(format!("`{name}` is missing or blank"), format!("Call again with `{name}`."))
    };
    Error::gather(blank.map(refusal).collect())
}

/// An id or a key that names no file, and so may be any short line.
pub fn label<'a>(argument: &str, text: &'a str) -> Result<&'a str> {
    require_texts(&[(argument, text)])?;
    let text = text.trim();
    if text.chars().count() <= MAX_LABEL_CHARS && !text.contains(char::is_control) {
        return Ok(text);
    }
    Err(Error::invalid(
        format!("`{argument}` is longer than {MAX_LABEL_CHARS} characters, or is not one line"),
        format!("Give `{argument}` as a short name, and put the rest in the text that goes with it."),
    ))
}

/// An optional id, trimmed, unless it is blank.
pub fn given_id<E>(id: &Option<Id<E>>) -> Option<Id<E>> {
    id.as_deref().map(str::trim).filter(|id| !id.is_empty()).map(Id::new)
}

/// The entity that an argument names.
pub fn existing<E: EntityType>(base: &Snapshot, id: &Id<E>) -> Result<E> {
    existing_of_kind(base, E::KIND, id).map(|entity| E::read(&entity))
}

/// As [`existing`], where the caller chose the kind too.
pub fn existing_of_kind(base: &Snapshot, kind: Kind, id: &str) -> Result<Entity> {
    let exact = base.store().entity(kind, id)?;
    if let Some(entity) = if exact.is_some() { exact } else { base.store().entity(kind, id.trim())? } {
        return Ok(entity);
    }
    let known = base.store().ids(kind)?;
    let listed = format!("`get_survey` with the kind `{}` lists them", kind.plural());
    let advice = match kind {
        Kind::Subsystem => format!("{listed}, and `upsert_subsystem` makes one."),
        Kind::Concern => format!("{listed}, and `add_concern` makes one."),
        _ => format!("{listed}."),
    };
    let hint = suggest(id, known.iter().map(String::as_str), &advice);
    Err(Error::new(Code::NotFound, format!("there is no {kind} {id:?}"), hint))
}

/// The id of the entity that an optional argument names.
pub fn optional_id<E: EntityType>(base: &Snapshot, id: &Option<Id<E>>) -> Result<Option<Id<E>>> {
    given_id(id).map(|id| existing(base, &id).map(|found| found.id().clone())).transpose()
}

/// Refuses an id that cannot name a new file, even on a disk that ignores letter case.
pub fn require_free_file_name<E: EntityType>(base: &Snapshot, argument: &str, id: &Id<E>) -> Result<()> {
    ids::check_name(argument, id)?;
    if !is_portable_name(&format!("{id}.md")) {
        return Err(Error::invalid(
            format!("`{argument}` cannot be {id:?}: Windows keeps that name for a device"),
            format!("No teammate on Windows could check its page out. Use another, such as \"the-{id}\"."),
        ));
    }
    let kind = E::KIND;
    let Some(taken) = base.store().id_in_any_case(kind, id)? else { return Ok(()) };
    let hint = match kind {
        Kind::Finding => {
            "Leave `finding_id` out to get a new one, or change that finding with `update_finding_status`."
        }
        _ => "Use that id as it is written, or one that differs in more than letter case.",
    };
    Err(Error::new(Code::IdTaken, format!("there is already a {kind} {taken:?}"), hint))
}
