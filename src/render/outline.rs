//! The tree of a statement, drawn or as JSON.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::table::rows::json_line;
use crate::query::Type;
use crate::source::{Source, Span};
use crate::syntax::Outline;
use crate::words::on_one_line;

pub struct OutlineWriter<'w> {
    pub source: &'w Source,
    pub types: &'w FxHashMap<Span, Type>,
}

impl OutlineWriter<'_> {
    pub fn drawn(&self, outline: &Outline) -> String {
        let mut lines = Vec::new();
        self.draw(outline, "", "", &mut lines);
        lines.join("\n")
    }

    fn draw(&self, outline: &Outline, own: &str, below: &str, lines: &mut Vec<String>) {
        let Outline { kind, text, children, .. } = outline;
        let label = match self.type_of(outline) {
            Some(type_of) => format!("{text}  : {type_of}"),
            None if kind == Outline::EXPRESSION => text.clone(),
            None => format!("{kind}  {text}"),
        };
        lines.push(format!("{own}{}", on_one_line(label.trim_end())));
        for (index, child) in children.iter().enumerate() {
            let (twig, trunk) =
                if index + 1 < children.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            self.draw(child, &format!("{below}{twig}"), &format!("{below}{trunk}"), lines);
        }
    }

    pub fn json_line(&self, outline: &Outline) -> String {
        json_line(&self.json(outline))
    }

    fn json(&self, outline: &Outline) -> Json {
        let (line, column) = self.source.location(outline.span.start);
        json!({
            "kind": outline.kind,
            "text": outline.text,
            "type": self.type_of(outline),
            "line": line,
            "column": column,
            "children": outline.children.iter().map(|child| self.json(child)).collect::<Json>(),
        })
    }

    fn type_of(&self, outline: &Outline) -> Option<&'static str> {
        let type_of = self.types.get(&outline.span).filter(|&&it| it != Type::Unknown);
        type_of
            .filter(|_| outline.kind == Outline::EXPRESSION)
            .map(|it| it.name().trim_start_matches("a "))
    }
}
