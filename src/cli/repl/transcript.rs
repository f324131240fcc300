//! The entries that have succeeded, which `:save` writes as a script.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::bytecode::{Chunk, Op, Variable};
use crate::notation::Notation;
use crate::number::Context;
use crate::syntax::token::{Kind, lex};
use crate::value::Value;
use crate::vm::Vm;

enum Piece {
    Text(String),
    /// An import's path is relative to its file, so it is spelled when that file is known.
    Import(PathBuf),
}

#[derive(Default)]
pub(super) struct Transcript {
    pieces: Vec<Piece>,
    /// Whether an entry that is left out has changed a variable.
    pub has_gap: bool,
}

pub(super) struct Saved {
    pub text: String,
    /// Where the file's old contents went, if the new ones do not include them.
    pub backup: Option<PathBuf>,
}

/// The start and the length of every variable, which shows most changes at a bounded cost.
pub(super) fn glance(vm: &Vm) -> Vec<(String, Option<usize>)> {
    const CHARACTERS: u32 = 1_000;
    let context = vm.context.unlimited();
    context.chosen_precision.update(|digits| digits.map(|digits| digits.min(CHARACTERS)));
    vm.global_values()
        .map(|(_, value)| (value.preview(CHARACTERS as usize, &context), value.length()))
        .collect()
}

/// The globals that top-level code assigns.
fn stored<'a>(chunk: &'a Chunk, vm: &'a Vm) -> impl Iterator<Item = &'a str> {
    chunk.code.iter().filter_map(|op| match op {
        Op::Store(Variable::Global(global)) => Some(vm.globals.name(*global)),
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

    pub fn add(&mut self, chunk: &Chunk, notation: Notation, vm: &Vm) {
        let text = chunk.source.text.trim_end();
        if notation != Notation::Infix {
            return self.add_effects(chunk, notation, vm);
        }
        // Right after another line, a leading sign would be refused as a false continuation.
        let first = lex(text, 0).find(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
        if first.is_some_and(|token| matches!(token.kind, Kind::Plus | Kind::Minus)) {
            self.add_line(String::new());
        }
        let folder = Path::new(&chunk.source.name).parent().unwrap_or(Path::new(""));
        let mut written = 0;
        for import in &chunk.imports {
            let path = folder.join(&import.path);
            self.pieces.extend([
                Piece::Text(text[written..import.span.range().start].to_owned()),
                Piece::Import(path.canonicalize().unwrap_or(path)),
            ]);
            written = import.span.range().end;
        }
        self.add_line(text[written..].to_owned());
    }

    /// A script is infix, so an entry in another notation is kept as a comment, and as the values
    /// that it gave to variables.
    fn add_effects(&mut self, chunk: &Chunk, notation: Notation, vm: &Vm) {
        chunk
            .source
            .text
            .lines()
            .for_each(|line| self.add_line(format!("# {}: {line}", notation.name())));
        for name in stored(chunk, vm).chain(["ans"]) {
            let context = vm.context.unlimited();
            let written = vm.global(name).and_then(Value::as_number).and_then(|number| {
                context.chosen_precision.set(number.float_digits());
                match number.is_exact() {
                    true => number.to_exact_text(&context).ok(),
                    false => number.to_text(&context).ok().map(|digits| format!("float({digits})")),
                }
            });
            self.pieces.extend(written.map(|value| Piece::Text(format!("{name} = {value}\n"))));
        }
    }

    /// Replaces the file whole or not at all.
    pub fn save(&self, path: &Path) -> io::Result<Saved> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Import(file) => {
                Value::from(&*file.strip_prefix(&folder).unwrap_or(file).to_string_lossy())
                    .preview(usize::MAX / 4, &Context::default())
            }
        };
        let text: String = self.pieces.iter().map(spell).collect();
        let mut builder = tempfile::Builder::new();
        match path.metadata() {
            Ok(existing) if !existing.is_file() => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            Ok(existing) => _ = builder.permissions(existing.permissions()),
            #[cfg(unix)]
            Err(_) => _ = builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666)),
            #[cfg(not(unix))]
            Err(_) => {}
        }
        let mut file = builder.tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        let backup = back_up(&path, &text)?;
        file.persist(&path)?;
        Ok(Saved { text, backup })
    }
}

/// Copies a file to the first free name of `FILE.1.bak`, `FILE.2.bak` and so on, unless its
/// replacement says all that it does.
fn back_up(path: &Path, replacement: &str) -> io::Result<Option<PathBuf>> {
    let Ok(length) = path.metadata().map(|file| file.len()) else { return Ok(None) };
    let is_included = length <= replacement.len() as u64
        && std::fs::read_to_string(path).is_ok_and(|old| replacement.contains(old.trim_end()));
    let mut names = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let free = names.find(|name| name.symlink_metadata().is_err()).filter(|_| !is_included);
    free.map(|backup| std::fs::copy(path, &backup).map(|_| backup)).transpose()
}
