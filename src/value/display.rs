//! Values as text.

use std::fmt::Write;

use foldhash::HashSet;

use super::{Fault, Platform, Range, Result, Value, claim_text};
use crate::base::abbreviate;
use crate::number::{Context, Format, Number};
use crate::puzzles::queens;

struct Printer<'a> {
    out: &'a mut String,
    context: &'a Context,
    /// For a preview, the length in bytes at which to give up.
    enough: Option<usize>,
    is_cut: bool,
}

/// A container that is partly printed.
struct Open {
    container: Value,
    /// The container itself, or a list of its contents.
    items: Value,
    position: usize,
    /// In a map, the value whose key has just been printed.
    waiting: Option<Value>,
}

/// Writes values to the output, with a separator between them.
pub(crate) fn print(
    platform: &mut Platform,
    values: &[Value],
    [separator, end]: [&str; 2],
    context: &Context,
) -> Result<()> {
    if platform.gallery.is_some()
        && let Some(drawn) =
            values.iter().enumerate().find_map(|(index, it)| Some((index, it.drawing()?)))
    {
        return print_with_drawing(platform, values, drawn, [separator, end], context);
    }
    let color = platform.color;
    platform.write_with(|line| {
        for (index, value) in values.iter().enumerate() {
            line.push_str(if index == 0 { "" } else { separator });
            match value.as_object().and_then(|object| object.picture(color, context)) {
                Some(picture) => line.push_str(&picture?),
                None => value.write(line, context)?,
            }
        }
        line.push_str(end);
        Ok(())
    })
}

/// Sends the value at an index to the gallery, and prints those on each side of it.
#[cold]
fn print_with_drawing(
    platform: &mut Platform,
    values: &[Value],
    (index, svg): (usize, String),
    [separator, end]: [&str; 2],
    context: &Context,
) -> Result<()> {
    let (before, after) = (&values[..index], &values[index + 1..]);
    print(platform, before, [separator, if before.is_empty() { "" } else { separator }], context)?;
    let text = values[index].to_text(context)? + if after.is_empty() { end } else { separator };
    platform.gallery.as_mut().map_or(Ok(()), |show| show(&svg, &text)).map_err(Fault::Output)?;
    if after.is_empty() { Ok(()) } else { print(platform, after, [separator, end], context) }
}

impl Value {
    /// The SVG of a plot, a maze, or the string that `board` gives.
    pub fn drawing(&self) -> Option<String> {
        match self {
            Self::String(text) => queens::read_board(text).map(|it| queens::board_svg(&it)),
            _ => self.as_object()?.svg(),
        }
    }

    /// Appends the value as `print` shows it.
    #[inline]
    pub fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        match self {
            Self::String(text) => {
                claim_text(out.len() + text.len())?;
                out.push_str(text);
            }
            Self::Int(n) => {
                context.checks.count_output();
                out.push_str(itoa::Buffer::new().format(*n))
            }
            Self::Object(object) if let Some(picture) = object.picture(false, context) => {
                out.push_str(&picture?)
            }
            _ => Printer { out, context, enough: None, is_cut: false }.nested(self)?,
        }
        Ok(())
    }

    /// A string of what is written, which keeps no spare room if it is short.
    #[inline]
    pub fn written(write: impl FnOnce(&mut String) -> Result<()>) -> Result<Self> {
        let mut text = String::with_capacity(64);
        write(&mut text)?;
        Ok(if text.len() < 64 { text.as_str().into() } else { text.into() })
    }

    pub fn to_text(&self, context: &Context) -> Result<String> {
        let mut text = String::new();
        self.write(&mut text, context).map(|()| text)
    }

    /// The value as it would appear inside a list, cut to `characters`. It is quick for any size,
    /// and raises no note: it ends in `?` instead.
    pub fn preview(&self, characters: usize, context: &Context) -> String {
        self.try_whole(characters, context).unwrap_or_else(|part| part)
    }

    /// The preview, which is an `Err` if it leaves anything out.
    pub fn try_whole(
        &self,
        characters: usize,
        context: &Context,
    ) -> std::result::Result<String, String> {
        let (mut text, context) = (String::new(), &context.unlimited());
        let mut printer =
            Printer { out: &mut text, context, enough: Some(4 * characters), is_cut: false };
        let is_whole = printer.nested(self).is_ok()
            && !printer.is_cut
            && text.chars().nth(characters).is_none();
        let text =
            abbreviate(&text, characters) + if context.checks.notes.has_fresh() { "?" } else { "" };
        if is_whole { Ok(text) } else { Err(text) }
    }

    /// The text that `display` asks for; `None` for a value that its format does not suit.
    pub fn displayed(&self, format: &Format, context: &Context) -> Result<Option<String>> {
        let has_form = self.downcast::<super::Quantity>().map(|it| it.has_own_form());
        match has_form
            .map_or(self.is_numeric() && self.style().is_none(), |it| !it)
            .then(|| self.format(format, context))
        {
            Some(Err(error)) if error.is_catchable() => Ok(None),
            text => text.transpose(),
        }
    }

    pub fn format(&self, format: &Format, context: &Context) -> Result<String> {
        match self.as_number() {
            Some(_) if self.style().is_some() && !format.is_numeric() => {
                Ok(format.pad(&self.to_text(context)?, '>')?)
            }
            Some(number) => Ok(format.number(&number, context)?),
            None if let Some(text) = self.as_object().and_then(|it| it.format(format, context)) => {
                Ok(format.pad(&text?, '>')?)
            }
            None if format.is_numeric() => Err(self
                .is_not("a number")
                .hint("only `<`, `^`, `>` and a width apply to other values")),
            None => Ok(format.pad(&self.to_text(context)?, '<')?),
        }
    }
}

impl Printer<'_> {
    fn nested(&mut self, value: &Value) -> Result<()> {
        if value.address().is_none() {
            return self.simple(value);
        }
        let mut path = Vec::<Open>::new();
        let mut addresses = HashSet::default();
        let mut next = Some(value.clone());
        while self.enough.is_none_or(|enough| self.out.len() <= enough) {
            self.context.budget.step()?;
            claim_text(self.out.len())?;
            if let Some(value) = next.take() {
                match value.address() {
                    None => self.simple(&value)?,
                    Some(address) => {
                        let (opener, closer) = brackets(&value);
                        self.out.extend(value.as_object().map(|object| object.type_name()));
                        self.out.push_str(opener);
                        if addresses.insert(address) {
                            let items = value.contents(self.context)?;
                            path.push(Open { container: value, items, position: 0, waiting: None });
                        } else {
                            self.out.extend(["...", closer]);
                        }
                    }
                }
            }
            let Some(open) = path.last_mut() else { break };
            match open.next() {
                Some((separator, item)) => {
                    self.out.push_str(separator);
                    next = Some(item);
                }
                None => {
                    self.out.push_str(brackets(&open.container).1);
                    open.container.address().map(|address| addresses.remove(&address));
                    path.pop();
                }
            }
        }
        Ok(())
    }

    fn simple(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::String(text) => {
                claim_text(self.enough.unwrap_or(self.out.len() + text.len()).min(text.len()))?;
                self.quoted(text)
            }
            Value::Bool(truth) => self.out.push_str(if truth.get() { "true" } else { "false" }),
            Value::Range(range) => self.range(range)?,
            Value::Builtin(builtin) => self.out.extend(["<function ", builtin.name, ">"]),
            Value::Closure(closure) => {
                self.out.extend(["<function ", &closure.prototype.chunk.name, ">"])
            }
            Value::Native(native) => self.out.extend(["<function ", &native.name, ">"]),
            Value::Memo(memo) => self.simple(&memo.function)?,
            Value::Object(object) => object.write(self.out, self.context)?,
            Value::Marked(marked)
                if let Some(style) = value.style()
                    && self.enough.is_none_or(|it| marked.number.size_in_digits() <= it) =>
            {
                self.out.push_str(&style.show(&marked.number, self.context)?)
            }
            _ if let Some(number) = value.as_number() => self.number(&number)?,
            _ => self.out.push_str("nil"),
        }
        Ok(())
    }

    fn number(&mut self, number: &Number) -> Result<()> {
        match self.enough {
            Some(enough) if number.is_integer() && number.size_in_digits() > enough / 4 => {
                let context = Context::default();
                self.out.push('≈');
                self.is_cut = true;
                Ok(number.to_float(&context)?.write(self.out, &context)?)
            }
            _ => Ok(number.write(self.out, self.context)?),
        }
    }

    fn range(&mut self, range: &Range) -> Result<()> {
        self.number(&range.start)?;
        self.out.push_str(if range.inclusive { ".." } else { "..<" });
        self.simple(&range.written_end())?;
        if range.has_written_step {
            self.out.push_str(" by ");
            self.number(&range.step)?;
        }
        Ok(())
    }

    /// Writes a string as a literal that reads back the same.
    fn quoted(&mut self, text: &str) {
        self.out.push('"');
        for character in text.chars().take(self.enough.unwrap_or(usize::MAX)) {
            match character {
                '"' | '\\' => self.out.extend(['\\', character]),
                '\n' => self.out.push_str("\\n"),
                '\t' => self.out.push_str("\\t"),
                '\r' => self.out.push_str("\\r"),
                '\u{c}' => self.out.push_str("\\f"),
                _ if character.is_control() => {
                    _ = write!(self.out, "{}", character.escape_unicode())
                }
                _ => self.out.push(character),
            }
        }
        self.out.push('"');
    }
}

fn brackets(container: &Value) -> (&'static str, &'static str) {
    match container {
        Value::Map(_) => ("{", "}"),
        _ => ("[", "]"),
    }
}

impl Open {
    /// The next item, and what goes before it.
    fn next(&mut self) -> Option<(&'static str, Value)> {
        if let Some(value) = self.waiting.take() {
            return Some((": ", value));
        }
        let separator = if self.position == 0 { "" } else { ", " };
        if let Value::Map(map) = &self.items {
            let map = map.borrow();
            let (key, value, next) = map.entry_from(self.position)?;
            (self.position, self.waiting) = (next, Some(value.clone()));
            return Some((separator, key));
        }
        self.position += 1;
        Some((separator, self.items.backing_list()?.get(self.position - 1)?))
    }
}
