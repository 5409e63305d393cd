//! `tura lsp`: the open scripts of an editor, and the messages about them.

mod answers;
mod places;

use std::collections::HashMap;
use std::fmt::Display;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{PublishDiagnosticsParams, TextDocumentPositionParams, Uri};
use serde::Serialize;
use serde_json::Value as Json;

use crate::error::{Error, ErrorKind, Result};
use crate::session::assist::Document;
use crate::session::{Script, Session};

struct Server<'s> {
    connection: Connection,
    session: &'s mut Session,
    /// By their URIs.
    scripts: HashMap<String, (Uri, Script)>,
}

pub fn serve(session: &mut Session) -> Result<()> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json(answers::capabilities())).map_err(broken)?;
    Server { connection, session, scripts: HashMap::new() }.run()?;
    threads.join().map_err(broken)
}

fn broken(cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot talk to the editor: {cause}"))
}

fn json(value: impl Serialize) -> Json {
    serde_json::to_value(value).expect("the protocol's types are JSON")
}

fn parameters<P: serde::de::DeserializeOwned>(given: Json) -> Result<P> {
    serde_json::from_value(given).map_err(Error::syntax)
}

impl Server<'_> {
    fn run(mut self) -> Result<()> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) => {
                    if self.connection.handle_shutdown(&request).map_err(broken)? {
                        break;
                    }
                    let response = self.respond(request);
                    self.send(response)?;
                }
                Message::Notification(notification) => {
                    // There is no answering one that is malformed.
                    if let Ok(Some(uri)) = self.hear(notification) {
                        self.publish(uri)?;
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn send(&self, message: impl Into<Message>) -> Result<()> {
        self.connection.sender.send(message.into()).map_err(broken)
    }

    /// Gives the script that it is about, if that has changed.
    fn hear(&mut self, Notification { method, params }: Notification) -> Result<Option<Uri>> {
        use notification::{
            DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
        };
        let (uri, text) = match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened =
                    parameters::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                (opened.uri, Some(opened.text))
            }
            DidChangeTextDocument::METHOD => {
                let mut change = parameters::<lsp_types::DidChangeTextDocumentParams>(params)?;
                let Some(whole) = change.content_changes.pop() else { return Ok(None) };
                (change.text_document.uri, Some(whole.text))
            }
            DidCloseTextDocument::METHOD => (
                parameters::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri,
                None,
            ),
            DidSaveTextDocument::METHOD => {
                // Any of them may run the one that was saved.
                let open: Vec<_> = self.scripts.values().map(|(uri, _)| uri.clone()).collect();
                return open.into_iter().try_for_each(|uri| self.publish(uri)).map(|()| None);
            }
            _ => return Ok(None),
        };
        let name = uri.as_str();
        match text.map(|text| Script::unsaved(name, &text, places::path_of(&uri).as_deref())) {
            Some(script) => self.scripts.insert(name.into(), (uri.clone(), script)),
            None => self.scripts.remove(name),
        };
        Ok(Some(uri))
    }

    fn publish(&mut self, uri: Uri) -> Result<()> {
        let diagnostics = self.document(&uri).map_or(Ok(Vec::new()), answers::diagnostics)?;
        let published = PublishDiagnosticsParams::new(uri, diagnostics, None);
        self.send(Notification::new(notification::PublishDiagnostics::METHOD.into(), published))
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = match method.as_str() {
            request::Completion::METHOD => self.at_cursor(params, answers::completions),
            request::HoverRequest::METHOD => self.at_cursor(params, answers::hover),
            request::GotoDefinition::METHOD => self.at_cursor(params, answers::definition),
            request::Formatting::METHOD => self.of_whole(params, answers::formatting),
            request::SemanticTokensFullRequest::METHOD => self.of_whole(params, answers::tokens),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("tura has no {method}"),
                );
            }
        };
        match answer {
            Ok(answer) => Response::new_ok(id, answer),
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()),
        }
    }

    fn at_cursor<A: Serialize>(
        &mut self,
        params: Json,
        answer: fn(Document, usize) -> Result<A>,
    ) -> Result<Json> {
        let TextDocumentPositionParams { text_document, position } = parameters(params)?;
        let document = self.document(&text_document.uri)?;
        let cursor = places::offset(&document.script.source, position);
        answer(document, cursor).map(json)
    }

    fn of_whole<A: Serialize>(
        &mut self,
        mut params: Json,
        answer: fn(Document) -> Result<A>,
    ) -> Result<Json> {
        let uri = parameters(
            params.pointer_mut("/textDocument/uri").map(Json::take).unwrap_or_default(),
        )?;
        answer(self.document(&uri)?).map(json)
    }

    fn document(&mut self, uri: &Uri) -> Result<Document<'_>> {
        let closed = || Error::value(format!("{} is not open", uri.as_str()));
        let (_, script) = self.scripts.get(uri.as_str()).ok_or_else(closed)?;
        Ok(Document { session: self.session, script })
    }
}
