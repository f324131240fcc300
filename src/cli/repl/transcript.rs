//! The entries that have succeeded, which `:save` writes as a script.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::bytecode::{Chunk, Op, Variable};
use crate::notation::Notation;
use crate::number::Context;
use crate::operator::plain_spelling;
use crate::value::Value;
use crate::vm::Vm;

enum Piece {
    Text(String),
    /// An import's path is relative to its file, so it is spelled when that file is known.
    Import(PathBuf),
}

#[derive(Default)]
pub(super) struct Transcript(Vec<Piece>);

impl Transcript {
    pub fn add_line(&mut self, line: String) {
        self.0.push(Piece::Text(line + "\n"));
    }

    pub fn add(&mut self, chunk: &Chunk, notation: Notation, vm: &Vm) {
        let text = chunk.source.text.trim_end();
        if notation != Notation::Infix {
            return self.add_effects(chunk, notation, vm);
        }
        // Right after another line, a leading sign would be refused as a false continuation.
        if text.trim_start().starts_with(|first| "+-".contains(plain_spelling(first))) {
            self.add_line(String::new());
        }
        let (folder, mut written) =
            (Path::new(&chunk.source.name).parent().unwrap_or(Path::new("")), 0);
        for import in &chunk.imports {
            let path = folder.join(&import.path);
            self.0.extend([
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
        let stored = chunk.code.iter().filter_map(|op| {
            if let Op::Store(Variable::Global(global)) = op {
                Some(vm.globals.name(*global))
            } else {
                None
            }
        });
        for name in stored.chain(["ans"]) {
            let context = vm.context.unlimited();
            let written =
                vm.global(name).and_then(Value::as_number).and_then(|number| {
                    match number.is_exact() {
                        true => number.to_exact_text(&context).ok(),
                        false => {
                            number.to_text(&context).ok().map(|digits| format!("float({digits})"))
                        }
                    }
                });
            self.0.extend(written.map(|value| Piece::Text(format!("{name} = {value}\n"))));
        }
    }

    /// Replaces the file whole or not at all, and returns what was written.
    pub fn save(&self, path: &Path) -> io::Result<String> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Import(file) => {
                Value::from(&*file.strip_prefix(&folder).unwrap_or(file).to_string_lossy())
                    .preview(usize::MAX / 4, &Context::default())
            }
        };
        let text: String = self.0.iter().map(spell).collect();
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
        file.persist(&path)?;
        Ok(text)
    }
}
