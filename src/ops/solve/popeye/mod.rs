//! What Popeye's input means for orthodox problems.

mod reader;
mod words;
mod write;

pub use write::popeye_input;

use std::sync::Arc;

use super::Record;
use crate::chess::Position;
use crate::error::{Error, Result};
use crate::io::{Input, LineReader};
use crate::limits;
use crate::pgn::Loaded;
use crate::source::{Place, Source};
use crate::syntax::Rule;
use crate::syntax::popeye::{self, Clause, Language, PopeyeInput};
use crate::words::counted;
use reader::Reader;

/// One for each twin. A fault costs its twin, and those after it that may build on it.
pub(super) fn records(
    lines: impl Iterator<Item = Result<Arc<Source>>>,
) -> Result<Vec<Result<Record>>> {
    let (mut name, mut text) = (String::new(), String::new());
    for line in lines {
        let line = line?;
        line.name().clone_into(&mut name);
        text.extend([line.text(), "\n"]);
        if text.len() > limits::SCRIPT_BYTES {
            return Err(Error::size_limit(&format!("{name} is too large"), limits::SCRIPT_BYTES));
        }
    }
    let source = &Source::new(name, text);
    let PopeyeInput { language, problems, unread } =
        popeye::parse_popeye(source.text()).map_err(|error| error.within(source))?;
    let problems = problems.iter().filter(|clauses| !clauses.is_empty());
    let mut records: Vec<_> =
        problems.flat_map(|clauses| twins(clauses, language, source)).collect();
    if let Some((span, last)) = unread.zip(records.iter_mut().flatten().last()) {
        let warning = Error::value(
            "problems after the end of the input are passed over, as Popeye passes them over",
        );
        last.warnings.push(
            warning.at(span).within(source).with_help("between two problems, write `NextProblem`"),
        );
    }
    Ok(records)
}

fn twins(clauses: &[Clause], language: Language, source: &Arc<Source>) -> Vec<Result<Record>> {
    let begins_twin =
        |clause: &Clause| matches!(clause.keyword.node, Rule::popeye_twin | Rule::popeye_zero);
    let parts: Vec<_> = clauses.chunk_by(|_, next| !begins_twin(next)).collect();
    let has_zero = parts.get(1).is_some_and(|part| part[0].keyword.node == Rule::popeye_zero);
    let (mut reader, mut first) = (Ok(Reader::new(language)), Position::EMPTY);
    let mut records = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        reader = reader.and_then(|mut reader| {
            part.iter().try_for_each(|it| reader.take(it, &first)).map(|()| reader)
        });
        if index == 0 {
            reader = reader.and_then(|mut reader| reader.slip.take().map_or(Ok(reader), Err));
            first = reader.as_ref().map_or(first, |reader| reader.diagram);
        }
        if index > 0 || !has_zero {
            let place = Place { source: Arc::clone(source), span: part[0].keyword.span };
            let record =
                reader.as_ref().map_err(Error::clone).and_then(|reader| reader.record(&place));
            records.push(record.map_err(|error| error.at(place.span).within(source)));
        }
    }
    records
}

pub fn load_problem(input: Input, number: usize) -> Result<Loaded> {
    let name = input.file.name.clone();
    let records = records(LineReader::new(input))?;
    let too_few = Error::value(format!(
        "{name} has only {}, twins included",
        counted(records.len(), "problem")
    ));
    let Record { game, warnings, .. } = records.into_iter().nth(number - 1).ok_or(too_few)??;
    Ok(Loaded { game, fault: None, warnings })
}
