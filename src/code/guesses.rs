//! Judges a citation whose lines are not known to be all of the definition that it names.

use std::sync::Arc;

use super::cite::keep;
use super::resolve::Span;
use super::source::Source;
use super::syntax::definition::{Definition, Extent};
use super::target::SAME_SCOPE;
use super::unparsed;
use super::workspace::Workspace;
use crate::model::Result;
use crate::model::cited::{Cited, Drift, DriftState, LineRange, Location, Marks, Twins};

impl Workspace {
    /// The verdict on guessed lines that still stand, once all else that may be the definition is compared.
    pub(super) fn judge_rest_of_guess(&self, marks: &Marks, drift: Drift) -> Result<Drift> {
        let Some(source) = self.source_of(&drift)? else { return Ok(drift) };
        if unparsed::reach_digest(&source, &marks.scope) == marks.reach {
            return Ok(drift);
        }
        let reason = format!(
            "the lines of {} were a guess: they stand, but others that may belong to it have changed",
            marks.scope
        );
        Ok(Drift { state: DriftState::Changed, reason: Some(reason), nearby_changed: Vec::new(), ..drift })
    }

    /// The verdict on a definition as the first release stored it. The cited commit says what the real
    /// definition was. Without it, the citation is fresh only if its text is all of the present one.
    pub(super) fn judge_misplaced(&self, cited: &Cited, marks: &Marks) -> Result<Drift> {
        let symbol = cited.symbol.as_deref().unwrap_or(&marks.scope);
        let twins = marks.twins.map(|twins| Twins { fit: twins.fit % SAME_SCOPE, ..twins });
        let as_lines = Marks { definition: false, scope: String::new(), twins, ..marks.clone() };
        let as_lines = Cited { marks: Some(as_lines), ..cited.clone() };
        let Some(earlier) = self.cited_source(cited) else {
            return self.judge_without_commit(symbol, self.judge_text(&as_lines)?);
        };
        let as_definition = |definition: Definition| {
            let mut whole = cited.clone();
            keep(&mut whole, &earlier, &Span { lines: Some(definition.lines), definition: Some(definition) });
            self.judge_text(&whole)
        };
        let stored = cited.line_range.unwrap_or(earlier.whole());
        if let Some(definition) = earlier.find_symbol_at(symbol, stored) {
            return as_definition(definition);
        }
        // The stored lines were a call or a prototype. If all is as it was, the citation has moved to the definition.
        let mut drifts: Vec<Drift> =
            earlier.find_symbol(symbol).into_iter().map(as_definition).collect::<Result<_>>()?;
        drifts
            .iter_mut()
            .filter(|drift| drift.state == DriftState::Intact)
            .for_each(|drift| drift.state = DriftState::Moved);
        drifts.push(self.judge_text(&as_lines)?);
        Ok(drifts.swap_remove(drifts.iter().position(|drift| !drift.state.is_fresh()).unwrap_or(0)))
    }

    fn judge_without_commit(&self, symbol: &str, drift: Drift) -> Result<Drift> {
        let Some(source) = self.source_of(&drift)? else { return Ok(drift) };
        let found = drift.location.as_ref().and_then(|place| place.line_range).unwrap_or(source.whole());
        let real =
            source.find_symbol_at(symbol, found).or_else(|| source.find_symbol(symbol).into_iter().next());
        let Some(real) = real.filter(|real| !covers(found, &source, real)) else { return Ok(drift) };
        let reason = format!(
            "an earlier release kept only a part of {symbol}, and without the cited commit the rest cannot be compared; `reanchor` with a note keeps all of it"
        );
        let location = Location { file_path: source.path().to_owned(), line_range: Some(real.lines) };
        Ok(Drift { reason: Some(reason), ..Drift::at(DriftState::Unknown, location) })
    }

    /// The file in which the code was found, if it is fresh.
    pub(super) fn source_of(&self, drift: &Drift) -> Result<Option<Arc<Source>>> {
        drift
            .location
            .as_ref()
            .filter(|_| drift.state.is_fresh())
            .map_or(Ok(None), |place| self.read(&place.file_path))
    }
}

fn covers(lines: LineRange, source: &Source, definition: &Definition) -> bool {
    match definition.extent {
        Extent::Guessed => {
            unparsed::reach(source, &definition.qualified).iter().all(|part| lines.contains(*part))
        }
        _ => lines.contains(definition.lines),
    }
}
