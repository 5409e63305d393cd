//! What is known of a script, in the protocol's types.

use std::path::Path;
use std::sync::Arc;

use lsp_types::{
    CompletionItem, CompletionOptions, CompletionTextEdit, Diagnostic, DiagnosticSeverity, Hover,
    HoverContents, Location, MarkupContent, MarkupKind, OneOf, SemanticToken, SemanticTokenType,
    SemanticTokens, SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions,
    ServerCapabilities, TextDocumentSyncKind, TextDocumentSyncOptions, TextEdit,
};

use super::places::{position, range, uri_of};
use crate::error::{Error, Result};
use crate::session::assist::{Completion, Document, Highlight};
use crate::source::{Place, Span, Spanned};

const COLOURS: [(Highlight, SemanticTokenType); 5] = [
    (Highlight::Move, SemanticTokenType::ENUM_MEMBER),
    (Highlight::Keyword, SemanticTokenType::KEYWORD),
    (Highlight::Text, SemanticTokenType::STRING),
    (Highlight::Comment, SemanticTokenType::COMMENT),
    (Highlight::KnownName, SemanticTokenType::FUNCTION),
];

pub fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: COLOURS.map(|(_, it)| it).into(),
            token_modifiers: Vec::new(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let trigger_characters = Some(vec!["@".into(), "/".into()]);
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    }
}

/// A fault in another file is shown at the `run` that leads to it.
pub fn diagnostics(mut document: Document) -> Result<Vec<Diagnostic>> {
    let source = &document.script.source;
    let diagnostic = |fault: &Error| {
        let is_own = |place: &Place| Arc::ptr_eq(&place.source, source);
        let (span, cause) = match fault.place().filter(is_own) {
            Some(place) => (place.span, fault.message().into()),
            None => (fault.call().map(|run| run.span).unwrap_or_default(), fault.to_string()),
        };
        Diagnostic {
            range: range(source, span),
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some("tura".into()),
            message: fault.help().map_or(cause.clone(), |help| format!("{cause}\n{help}")),
            ..Default::default()
        }
    };
    Ok(document.faults()?.iter().map(diagnostic).collect())
}

pub fn completions(mut document: Document, cursor: usize) -> Result<Vec<CompletionItem>> {
    let script = document.script;
    let Completion { start, words } = document.complete(cursor)?;
    let replaced = range(&script.source, (start..cursor).into());
    let item = |word: String| CompletionItem {
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(replaced, word.clone()))),
        label: word,
        ..Default::default()
    };
    Ok(words.into_iter().map(item).collect())
}

pub fn hover(mut document: Document, cursor: usize) -> Result<Option<Hover>> {
    let source = &document.script.source;
    Ok(document.hover(cursor)?.map(|Spanned { node: text, span }| {
        // Longer than any in the text, so that all of it stays text.
        let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        let value = format!("{fence}text\n{text}\n{fence}");
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Hover { contents, range: Some(range(source, span)) }
    }))
}

pub fn definition(mut document: Document, cursor: usize) -> Result<Option<Location>> {
    let own = &document.script.source;
    Ok(document.definition(cursor)?.and_then(|Place { source, span }| {
        let name = source.name();
        let uri =
            if Arc::ptr_eq(&source, own) { name.parse().ok() } else { uri_of(Path::new(name)) };
        Some(Location::new(uri?, range(&source, span)))
    }))
}

/// `None` while it has faults of syntax, which the editor shows already.
pub fn formatting(mut document: Document) -> Result<Option<Vec<TextEdit>>> {
    let source = &document.script.source;
    let whole = range(source, (0..source.text().len()).into());
    let edits =
        |text| (text != source.text()).then(|| TextEdit::new(whole, text)).into_iter().collect();
    Ok(document.formatted()?.ok().map(edits))
}

/// No token spans lines, and each has its place from the one before it.
pub fn tokens(mut document: Document) -> Result<SemanticTokens> {
    let source = &document.script.source;
    let (mut data, mut last) = (Vec::new(), position(source, 0));
    for Spanned { node, span: Span { mut start, end } } in document.highlights()? {
        let Some(colour) = COLOURS.iter().position(|(it, _)| *it == node) else { continue };
        for line in source.text()[start..end].split_inclusive(['\r', '\n']) {
            let length = line.trim_end().encode_utf16().count() as u32;
            if length > 0 {
                let here = position(source, start);
                data.push(SemanticToken {
                    delta_line: here.line - last.line,
                    delta_start: here.character
                        - if here.line == last.line { last.character } else { 0 },
                    length,
                    token_type: colour as u32,
                    token_modifiers_bitset: 0,
                });
                last = here;
            }
            start += line.len();
        }
    }
    Ok(SemanticTokens { result_id: None, data })
}
