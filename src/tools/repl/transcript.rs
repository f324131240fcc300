//! The entries that have succeeded, which `:save` writes as a script.

use std::path::{Path, PathBuf};

use crate::bytecode::{Chunk, Op, Variable};
use crate::learn::notation::Notation;
use crate::number::Context;
use crate::session::Session;
use crate::syntax::token::{Kind, lex};
use crate::value::Value;

enum Piece {
    Text(String),
    /// An import's path is relative to its file, so it is spelled when that file is known.
    Import(PathBuf),
}

#[derive(Default)]
pub(super) struct Transcript {
    pieces: Vec<Piece>,
    /// Whether an entry that is left out may have changed a variable.
    pub has_gap: bool,
}

/// The globals that top-level code assigns.
fn stored<'a>(chunk: &'a Chunk, session: &'a Session) -> impl Iterator<Item = &'a str> {
    chunk.code.iter().filter_map(|op| match op {
        Op::Store(Variable::Global(global)) => Some(session.globals().name(*global)),
        _ => None,
    })
}

impl Transcript {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn add_failure(&mut self, text: &str) {
        self.has_gap = true;
        text.lines().for_each(|line| self.add_line(format!("# failed part-way: {line}")));
    }

    pub fn add_line(&mut self, line: String) {
        self.pieces.push(Piece::Text(line + "\n"));
    }

    pub fn add(&mut self, chunk: &Chunk, notation: Notation, session: &mut Session) {
        let text = chunk.source.text.trim_end();
        if notation != Notation::Infix || chunk.source.is_assembly() {
            return self.add_effects(chunk, notation, session);
        }
        // Right after another line, a leading sign would be refused as a false continuation.
        let first = lex(text, 0).find(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
        if first.is_some_and(|token| matches!(token.kind, Kind::Plus | Kind::Minus)) {
            self.add_line(String::new());
        }
        let folder = chunk.source.folder();
        let mut written = 0;
        for import in &chunk.imports {
            let path = folder.join(&import.path);
            self.pieces.extend([
                Piece::Text(text[written..import.span.range().start].to_owned()),
                Piece::Import(identity(session, &path)),
            ]);
            written = import.span.range().end;
        }
        self.add_line(text[written..].to_owned());
    }

    /// A script is infix, so an entry in another notation is kept as a comment, and as the values
    /// that it gave to variables.
    fn add_effects(&mut self, chunk: &Chunk, notation: Notation, session: &Session) {
        chunk
            .source
            .text
            .lines()
            .for_each(|line| self.add_line(format!("# {}: {line}", notation.name())));
        self.add_values(stored(chunk, session).chain(["ans"]), session);
    }

    pub fn add_values<'a>(&mut self, names: impl IntoIterator<Item = &'a str>, session: &Session) {
        for name in names {
            let context = session.context().unlimited();
            let quantity = session.global(name).and_then(Value::downcast::<crate::value::Quantity>);
            let amount = quantity.map(|it| &it.amount).or(session.global(name));
            let written = amount.and_then(Value::as_number).and_then(|number| {
                context.chosen_precision.set(number.float_digits());
                match number.is_exact() {
                    true => number.to_exact_text(&context).ok(),
                    false => number.to_text(&context).ok().map(|digits| format!("float({digits})")),
                }
            });
            let written = written.map(|it| {
                quantity.map_or(it.clone(), |quantity| format!("({it}) {}", quantity.unit))
            });
            self.pieces.extend(written.map(|value| Piece::Text(format!("{name} = {value}\n"))));
        }
    }

    /// The script, as it is spelled in a file at this path.
    pub fn text(&self, path: &Path, session: &mut Session) -> String {
        let file = identity(session, path);
        let folder = identity(session, &Path::new(".").join(file).with_file_name(""));
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Import(file) => {
                Value::from(&*file.strip_prefix(&folder).unwrap_or(file).to_string_lossy())
                    .preview(usize::MAX / 4, &Context::default())
            }
        };
        self.pieces.iter().map(spell).collect()
    }
}

fn identity(session: &mut Session, path: &Path) -> PathBuf {
    session.platform().files().map_or_else(|_| path.to_owned(), |files| files.identify(path))
}
