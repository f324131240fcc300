//! The editor's requests: colours, the stages with their places in the source, and a run.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use super::places::{Places, refusal};
use super::platform::{self, Folder};
use super::protocol::{
    Decode, Instruction, Listed, Listing, Node, Outcome, Run, Script, Shades, Span, Stages, Status,
    Text, Token,
};
use crate::base::{Limit, Source, TextReader, abbreviate, limits};
use crate::bytecode::{Chunk, Globals};
use crate::learn::Branch;
use crate::learn::debug::listing::{Namer, Row, heading, labels, with_functions};
use crate::learn::debug::stages;
use crate::session::{Failure, Names, Session};
use crate::value::Fault;
use crate::value::platform::{ReaderInput, read_text};

/// A longer script is still checked, but its stages are not listed.
const MOST_TOKENS: usize = 3_000;

pub(super) fn shades(Shades { text, before }: Shades) -> Vec<(Span, String)> {
    let (places, shades) = (Places::new(&text), crate::tools::repl::shades(&text, before.len()));
    shades
        .into_iter()
        .map(|(span, shade)| (places.of(span), format!("{shade:?}").to_lowercase()))
        .collect()
}

/// Reads a file's bytes as the command would.
pub(super) fn decode(Decode { bytes }: Decode) -> Outcome<Text> {
    let text = read_text(&bytes[..], limits::SCRIPT_BYTES, Limit::Script);
    text.map_or_else(|error| refusal(error.to_string()), |text| Outcome::Done(Text { text }))
}

pub(super) fn open(Script { name, text, files }: Script, seed: u64) -> (Arc<Source>, Session) {
    let mut session = platform::new_session(seed);
    platform::connect(&mut session, &text, Folder::default().with(files));
    (Source::from_file(Path::new(&name), text), session)
}

pub(super) fn stages(script: Script) -> Stages {
    let (source, mut session) = open(script, 0);
    let places = Places::new(&source.text);
    let script = session.compile(&source, Names::All, false);
    let errors = script.as_ref().err().map(Failure::diagnostics).unwrap_or_default();
    errors.iter().chain(&session.take_warnings()).for_each(|it| session.platform().report(it));

    let token = |(kind, span)| {
        let (text, line) = (abbreviate(source.slice(span), 40), source.line_number(span.start));
        Token { kind, text, span: places.of(span), line }
    };
    let tokens: Vec<_> = stages::tokens(&source).take(MOST_TOKENS + 1).map(token).collect();
    if tokens.len() > MOST_TOKENS {
        return Stages { too_long: true, ..Stages::default() };
    }
    let node = |Branch { label, span, depth, .. }| Node {
        label,
        depth,
        span: places.of(span.unwrap_or_default()),
    };
    let ast = (!source.is_assembly()).then(|| session.parse(&source).ok()).flatten();
    let tree = ast.map(|ast| stages::tree(&ast)).unwrap_or_default();
    let tree = tree.branches.into_iter().map(node).collect();
    let chunks = script.iter().flat_map(|script| with_functions(&script.prototype.chunk));
    let functions = chunks.map(|chunk| listing(chunk, session.globals(), &places)).collect();
    Stages { too_long: false, tokens, tree, functions }
}

pub(super) fn instruction(Row { offset, label, op, operand, depth, line, .. }: Row) -> Instruction {
    Instruction { offset, label, op, operand, depth, line }
}

fn listing(chunk: &Chunk, globals: &Globals, places: &Places<'_>) -> Listing {
    let labels = labels(chunk);
    let namer = Namer::new(chunk, globals, &labels);
    let row = |row: Row| {
        let (word, span) = (namer.word(&row), places.of(chunk.spans[row.offset]));
        Listed { instruction: instruction(row), word, span }
    };
    Listing { heading: heading(chunk), rows: namer.rows().into_iter().map(row).collect() }
}

pub(super) fn run(Run { script, input, seed }: Run) -> Status {
    let (source, mut session) = open(script, seed);
    session.platform().input = Some(Box::new(ReaderInput(TextReader::new(Cursor::new(input)))));
    let script = session.compile(&source, Names::All, false);
    session.take_warnings().iter().for_each(|warning| session.platform().report(warning));
    let status = match script.and_then(|script| Ok(session.run(&script)?)) {
        Ok(_) => 0,
        Err(Failure::Run(error)) if let Fault::Exit(status) = *error.fault() => status,
        Err(failure) => {
            failure.diagnostics().iter().for_each(|error| session.platform().report(error));
            1
        }
    };
    Status { status }
}
