//! The editor's requests: colours, the stages with their places in the source, and a run.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::places::Places;
use super::platform::{self, Folder};
use super::request::Request;
use crate::base::{Limit, Source, TextReader, abbreviate, limits};
use crate::bytecode::{Chunk, Globals};
use crate::learn::Branch;
use crate::learn::debug::listing::{Namer, Row, heading, labels, with_functions};
use crate::learn::debug::stages;
use crate::session::{Failure, Names};
use crate::value::Fault;
use crate::value::platform::{ReaderInput, read_text};

/// A longer script is still checked, but its stages are not listed.
const MOST_TOKENS: usize = 3_000;

pub(super) fn source(request: &Request) -> Arc<Source> {
    Source::from_file(Path::new(request.text("name")), request.text("text").to_owned())
}

pub(super) fn shades(request: &Request) -> Json {
    let text = request.text("text");
    let places = Places::new(text);
    let bytes_before_cursor = request.text("before").len();
    let shades = crate::tools::repl::shades(text, bytes_before_cursor).into_iter();
    shades
        .map(|(span, shade)| json!([places.of(span), format!("{shade:?}").to_lowercase()]))
        .collect()
}

/// Reads a file's bytes as the command would.
pub(super) fn decode(request: &Request) -> Json {
    let bytes: Vec<_> = request.numbers("bytes").map(|byte| byte as u8).collect();
    match read_text(&bytes[..], limits::SCRIPT_BYTES, Limit::Script) {
        Ok(text) => json!({"text": text}),
        Err(error) => json!({"error": error.to_string()}),
    }
}

pub(super) fn stages(request: &Request) -> Json {
    let (source, mut session) = (source(request), platform::new_session(request.browser, 0));
    let places = Places::new(&source.text);
    platform::connect(&mut session, request, &Folder::of(request));
    let script = session.compile(&source, Names::All, false);
    let errors = script.as_ref().err().map(Failure::diagnostics).unwrap_or_default();
    errors.iter().chain(&session.take_warnings()).for_each(|it| session.platform().report(it));

    let token = |(kind, span)| json!({"kind": kind, "text": abbreviate(source.slice(span), 40), "span": places.of(span), "line": source.line_number(span.start)});
    let tokens: Vec<_> = stages::tokens(&source).take(MOST_TOKENS + 1).map(token).collect();
    if tokens.len() > MOST_TOKENS {
        return json!({"tooLong": true, "tokens": [], "tree": [], "functions": []});
    }
    let branch = |Branch { label, span, depth, .. }: &Branch| json!({"label": label, "depth": depth, "span": places.of(span.unwrap_or_default())});
    let tree: Vec<_> =
        stages::tree(&source).unwrap_or_default().branches.iter().map(branch).collect();
    let chunks = script.iter().flat_map(|script| with_functions(&script.prototype.chunk));
    let functions: Vec<_> =
        chunks.map(|chunk| function(chunk, session.globals(), &places)).collect();
    json!({"tooLong": false, "tokens": tokens, "tree": tree, "functions": functions})
}

pub(super) fn instruction(row: &Row) -> Json {
    let Row { offset, label, op, operand, depth, line, .. } = row;
    json!({"offset": offset, "label": label, "op": op, "operand": operand, "depth": depth, "line": line})
}

fn function(chunk: &Chunk, globals: &Globals, places: &Places<'_>) -> Json {
    let labels = labels(chunk);
    let namer = Namer::new(chunk, globals, &labels);
    let row = |row: &Row| {
        let mut fields = instruction(row);
        (fields["word"], fields["span"]) =
            (json!(namer.word(row)), json!(places.of(chunk.spans[row.offset])));
        fields
    };
    json!({"heading": heading(chunk), "rows": namer.rows().iter().map(row).collect::<Json>()})
}

pub(super) fn run(request: &Request) -> Json {
    let mut session = platform::new_session(request.browser, request.seed());
    platform::connect(&mut session, request, &Folder::of(request));
    let input = Cursor::new(request.text("input").to_owned());
    session.platform().input = Some(Box::new(ReaderInput(TextReader::new(input))));
    let script = session.compile(&source(request), Names::All, false);
    session.take_warnings().iter().for_each(|warning| session.platform().report(warning));
    let status = match script.and_then(|script| Ok(session.run(&script)?)) {
        Ok(_) => 0,
        Err(Failure::Run(error)) if let Fault::Exit(status) = *error.fault() => status,
        Err(failure) => {
            failure.diagnostics().iter().for_each(|error| session.platform().report(error));
            1
        }
    };
    json!({"status": status})
}
