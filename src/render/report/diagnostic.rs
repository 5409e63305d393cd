//! Errors and warnings, with the text underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::error::Error;
use crate::render::Theme;
use crate::source::Place;
use crate::words::on_one_line;

/// The most characters shown of the fault, and after it. A line can be megabytes.
const CONTEXT: usize = 72;
/// The most characters shown of a line that another program said.
const SAID: usize = 300;
const WIDTH: usize = 100;

impl Error {
    /// As `tura` prints it, less the word `error`: the message, the text underlined, and the way out.
    pub fn report(&self) -> String {
        render(self, Level::ERROR.no_name(), Theme::PLAIN)
    }
}

pub fn render(error: &Error, level: Level<'static>, theme: Theme) -> String {
    let mut group = Group::with_title(level.primary_title(on_one_line(error.message())));
    if let Some(place) = error.place() {
        let line = place.source.line_at(place.span.start).number;
        let [before, fault, after] = excerpt(&place);
        let underlined = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
        let name = on_one_line(place.source.name()).into_owned();
        let snippet = Snippet::source(before + &fault + &after).path(name).line_start(line);
        group = group.element(snippet.annotation(underlined));
    }
    if let Some(Place { source, span }) = error.call() {
        let (call, line) = (head(source.slice(*span), CONTEXT), source.line_at(span.start).number);
        let note = format!("in `{call}`, at {}:{line}", source.name());
        group = group.element(Level::NOTE.message(on_one_line(&note).into_owned()));
    }
    for line in error.last_lines() {
        let said = on_one_line(&head(line, SAID)).into_owned();
        group = group.element(Level::NOTE.with_name("it said").message(said));
    }
    if let Some(help) = error.help() {
        group = group.element(Level::HELP.message(on_one_line(help)));
    }
    if let Some(statement) = error.retry() {
        group = group.element(Level::HELP.with_name("try").message(on_one_line(statement)));
    }
    let renderer = if theme.color { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(WIDTH).render(&[group])
}

/// The fault's first line, in three parts that are safe to print. The renderer needs all that
/// comes before the fault to count the column, and cuts it short itself.
fn excerpt(Place { source, span }: &Place) -> [String; 3] {
    let line = source.line_at(span.start);
    let within = |offset: usize| (offset - line.start).min(line.text.len());
    let (start, end) = (within(span.start), within(span.end));
    [
        line.text[..start].to_owned(),
        head(&line.text[start..end], CONTEXT),
        head(&line.text[end..], CONTEXT),
    ]
    .map(|part| on_one_line(&part.replace('\t', " ")).into_owned())
}

fn head(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}
