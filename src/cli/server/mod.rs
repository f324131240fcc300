//! `stackcalc lsp`: the language server. It joins an editor to `check`, `fmt`, the resolver and the
//! REPL's help, and never runs a script.

mod places;

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CompletionItem, DiagnosticSeverity, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentFormattingParams, Hover, HoverContents, LanguageString,
    Location, MarkedString, PublishDiagnosticsParams, TextDocumentPositionParams, TextEdit, Uri,
};
use serde_json::{Value as Json, from_value, json};

use super::files::Disk;
use super::signals::INTERRUPT;
use crate::base::{Diagnostic, Severity, Source, Span};
use crate::builtins;
use crate::learn::notation::Notation;
use crate::session::{Names, Session};
use crate::tools::repl::{Completion, complete};
use crate::tools::{formatter, navigation};
use crate::value::Files;

/// The open documents, by their URIs.
#[derive(Default)]
struct Server(HashMap<String, Arc<Source>>);

/// Serves until the editor leaves, and says whether it asked for a shutdown first.
pub(super) fn serve() -> io::Result<bool> {
    let (mut server, mut is_shut_down) = (Server::default(), false);
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    loop {
        let reply = match Message::read(&mut input) {
            Ok(None) => return Ok(is_shut_down),
            Ok(Some(Message::Notification(it))) if it.method == "exit" => return Ok(is_shut_down),
            Ok(Some(Message::Notification(it))) => server.notice(it),
            Ok(Some(Message::Request(it))) => {
                is_shut_down |= it.method == "shutdown";
                vec![server.respond(it).into()]
            }
            Ok(Some(Message::Response(_))) => continue,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let message = "a message that could not be read was left out";
                vec![
                    Notification::new(
                        "window/logMessage".into(),
                        json!({"type": 1, "message": message}),
                    )
                    .into(),
                ]
            }
            Err(error) => return Err(error),
        };
        reply.iter().try_for_each(|it: &Message| it.write(&mut output))?;
    }
}

/// An import of a pipe or a terminal would make the server wait.
struct OrdinaryFiles;

impl Files for OrdinaryFiles {
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        if path.metadata()?.is_file() {
            Disk.open(path)
        } else {
            Err(io::Error::other("it is no ordinary file"))
        }
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        Disk.identify(path)
    }
}

fn session() -> Session {
    let mut session = Session::default();
    session.platform().files = Some(Box::new(OrdinaryFiles));
    session.set_budget(&INTERRUPT, None);
    session
}

impl Server {
    fn notice(&mut self, Notification { method, params }: Notification) -> Vec<Message> {
        let (uri, text) = match method.strip_prefix("textDocument/") {
            Some("didOpen")
                if let Ok(it) = from_value::<DidOpenTextDocumentParams>(params.clone()) =>
            {
                (it.text_document.uri, Some(it.text_document.text))
            }
            Some("didChange")
                if let Ok(mut it) = from_value::<DidChangeTextDocumentParams>(params.clone())
                    && let Some(change) = it.content_changes.pop() =>
            {
                (it.text_document.uri, Some(change.text))
            }
            Some("didClose") if let Ok(it) = from_value::<DidCloseTextDocumentParams>(params) => {
                (it.text_document.uri, None)
            }
            // The file that was saved may be one that the others import.
            Some("didSave") => {
                return self
                    .0
                    .keys()
                    .filter_map(|uri| Some(self.publish(uri.parse().ok()?)))
                    .collect();
            }
            _ => return Vec::new(),
        };
        match text {
            Some(text) => {
                self.0.insert(uri.to_string(), Source::from_file(&places::path(&uri), text))
            }
            None => self.0.remove(uri.as_str()),
        };
        vec![self.publish(uri)]
    }

    fn publish(&self, uri: Uri) -> Message {
        let diagnostics = self.0.get(uri.as_str()).map_or(Vec::new(), |source| {
            let mut session = session();
            let errors =
                session.compile(source, Names::All, false).err().map(|it| it.diagnostics());
            errors
                .into_iter()
                .flatten()
                .chain(session.take_warnings())
                .map(|it| diagnostic(it, source))
                .collect()
        });
        let params = PublishDiagnosticsParams { uri, diagnostics, version: None };
        Notification::new("textDocument/publishDiagnostics".into(), params).into()
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        let at_place = |answer: fn(&Arc<Source>, u32) -> Json| {
            from_value(params.clone()).map(|it: TextDocumentPositionParams| {
                let source = self.0.get(it.text_document.uri.as_str());
                source.map_or(Json::Null, |source| {
                    answer(source, places::offset(source, it.position))
                })
            })
        };
        let result =
            match &*method {
                "initialize" => Ok(json!({
                    "capabilities": {
                        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                        "hoverProvider": true,
                        "completionProvider": {},
                        "definitionProvider": true,
                        "documentFormattingProvider": true,
                    },
                    "serverInfo": {"name": "stackcalc", "version": env!("CARGO_PKG_VERSION")},
                })),
                "shutdown" => Ok(Json::Null),
                "textDocument/hover" => at_place(hover),
                "textDocument/completion" => at_place(completion),
                "textDocument/definition" => at_place(definition),
                "textDocument/formatting" => {
                    from_value(params.clone()).map(|it: DocumentFormattingParams| {
                        json!(self.0.get(it.text_document.uri.as_str()).and_then(|source| {
                            let text = formatter::format(&mut session(), source).ok()?;
                            Some(Vec::from_iter((text != source.text).then(|| {
                                TextEdit::new(places::range(source, source.whole()), text)
                            })))
                        }))
                    })
                }
                _ => {
                    return Response::new_err(
                        id,
                        ErrorCode::MethodNotFound as i32,
                        format!("there is no method `{method}`"),
                    );
                }
            };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }
}

/// An error in an imported file is shown at the top of the document, with its own place.
fn diagnostic(found: Diagnostic, document: &Arc<Source>) -> lsp_types::Diagnostic {
    let mut message =
        found.message + &found.help.map(|help| format!("\n{help}")).unwrap_or_default();
    let span = match found.source {
        Some(source) if Arc::ptr_eq(&source, document) => found.span,
        Some(other) => {
            message.insert_str(
                0,
                &format!("{}:{}: ", other.name, other.line_number(found.span.start)),
            );
            Span::default()
        }
        None => Span::default(),
    };
    let severity = if found.severity == Severity::Error {
        DiagnosticSeverity::ERROR
    } else {
        DiagnosticSeverity::WARNING
    };
    let plain = lsp_types::Diagnostic::new_simple(places::range(document, span), message);
    lsp_types::Diagnostic { severity: Some(severity), source: Some("stackcalc".into()), ..plain }
}

fn hover(source: &Arc<Source>, offset: u32) -> Json {
    json!(navigation::describe(&mut session(), source, offset).map(|(span, value)| Hover {
        contents: HoverContents::Scalar(MarkedString::LanguageString(LanguageString {
            language: "text".into(),
            value
        })),
        range: Some(places::range(source, span)),
    }))
}

fn completion(source: &Arc<Source>, offset: u32) -> Json {
    let before = source.slice(Span { end: offset, ..source.line_span(source.line_number(offset)) });
    let Completion::Words(_, words) =
        complete(before, &session(), Notation::Infix, navigation::names(source, offset).collect())
    else {
        return Json::Null;
    };
    let item = |label: String| {
        let builtin = builtins::find(&label);
        let documentation = builtin.map(|it| lsp_types::Documentation::String(it.doc.into()));
        CompletionItem {
            label,
            detail: builtin.map(|it| it.signature.into()),
            documentation,
            ..Default::default()
        }
    };
    json!(Vec::from_iter(words.into_iter().map(item)))
}

fn definition(source: &Arc<Source>, offset: u32) -> Json {
    let found = navigation::definition(&mut session(), source, offset);
    json!(found.and_then(|(file, span)| Some(Location::new(
        places::uri(file.path())?,
        places::range(&file, span)
    ))))
}
