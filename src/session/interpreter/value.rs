//! Values as the embedder sees them.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use super::Error;
use crate::number::{Checks, Context, Format, Notes, Number};
use crate::session::Failure;
use crate::value as inner;
use crate::value::RuntimeError;

/// Any value of the language. It displays as `print` would show it, and `{:.2}` rounds a number that
/// holds so many places.
///
/// Make one with `From`, or parse an exact number from text; read one with `TryFrom`.
///
/// ```
/// use stackcalc::{Interpreter, Value};
///
/// let mut calc = Interpreter::new();
/// calc.set("prices", vec!["19.99".parse::<Value>()?, "0.01".parse()?]);
/// assert_eq!(i64::try_from(calc.eval("sum(prices)")?)?, 20);
/// # Ok::<(), stackcalc::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Value {
    pub(super) inner: inner::Value,
    /// The precision that was set when the interpreter handed it over.
    precision: Option<u32>,
    /// Reading a checked float can raise a note, which goes to the interpreter that made it.
    notes: Option<Rc<Notes>>,
}

fn public(error: RuntimeError) -> Error {
    Error::from_failure(Failure::Run(error))
}

impl Value {
    /// `nil`, which is also the default.
    pub fn nil() -> Self {
        Self::default()
    }

    /// What `type` gives in a script, such as `"int"` or `"list"`.
    pub fn type_name(&self) -> &'static str {
        self.inner.type_name()
    }

    fn new(inner: impl Into<inner::Value>) -> Self {
        Self { inner: inner.into(), precision: None, notes: None }
    }

    pub(super) fn within(inner: inner::Value, context: &Context) -> Self {
        let notes = Some(Rc::clone(&context.checks.notes));
        Self { inner, precision: context.chosen_precision.get(), notes }
    }

    fn context(&self) -> Context {
        let checks = Checks::new(self.notes.clone().unwrap_or_default());
        Context { chosen_precision: self.precision.into(), checks, ..Context::default() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let context = self.context();
        let places = f.precision().and_then(|places| Format::parse(&format!(".{places}")));
        let rounded = places.and_then(|format| self.inner.format(&format, &context).ok());
        let text = rounded.or_else(|| self.inner.to_text(&context).ok());
        let text = text.unwrap_or_else(|| self.inner.preview(1000, &context));
        // `pad` would also take the precision as a length to cut the text to.
        let width = f.width().unwrap_or(0);
        match f.align() {
            Some(fmt::Alignment::Right) => write!(f, "{text:>width$}"),
            Some(fmt::Alignment::Center) => write!(f, "{text:^width$}"),
            _ => write!(f, "{text:<width$}"),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.inner.preview(1000, &self.context()))
    }
}

/// Reads an exact number, as `number` does in a script.
impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number =
            Number::parse(text, &Context::default()).map_err(|error| public(error.into()))?;
        number.map(Self::new).ok_or_else(|| Error::new(format!("{text:?} is not a number")))
    }
}

/// Makes a plain float, which is not checked. The language has no infinity or NaN, so those become `nil`.
impl From<f64> for Value {
    fn from(x: f64) -> Self {
        Self::new(x.is_finite().then_some(inner::Value::float(x)))
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::new(items.into_iter().map(|item| item.into().inner).collect::<inner::Value>())
    }
}

macro_rules! from {
    ($($type:ty => $convert:expr;)+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::new($convert(value))
            }
        }
    )+};
}

from! {
    i32 => |n: i32| Number::Int(n.into());
    u32 => |n: u32| Number::Int(n.into());
    i64 => Number::Int;
    u64 => |n| Number::from(i128::from(n));
    usize => |n| Number::from(n as i128);
    bool => inner::Value::from;
    &str => inner::Value::from;
    String => inner::Value::from;
}

macro_rules! try_from {
    ($($(#[$doc:meta])* $type:ty => $convert:expr;)+) => {$(
        $(#[$doc])*
        impl TryFrom<&Value> for $type {
            type Error = Error;

            fn try_from(value: &Value) -> Result<Self, Error> {
                let convert: fn(&Value) -> Result<Self, RuntimeError> = $convert;
                convert(value).map_err(public)
            }
        }

        $(#[$doc])*
        impl TryFrom<Value> for $type {
            type Error = Error;

            fn try_from(value: Value) -> Result<Self, Error> {
                Self::try_from(&value)
            }
        }
    )+};
}

try_from! {
    /// Takes an int that fits. Nothing is rounded.
    i64 => |value| match value.inner.unmarked() {
        inner::Value::Int(n) => Ok(n),
        _ => Err(value.inner.is_not("an int that fits in 64 bits")),
    };
    /// Takes any number within a double's range, and rounds it to the nearest.
    f64 => |value| {
        let double = value.inner.number()?.to_f64(&value.context())?;
        double.ok_or_else(|| RuntimeError::new("the number is outside the range of an f64"))
    };
    /// Takes `true` or `false`.
    bool => |value| value.inner.truth();
    /// Takes a string. For the text of any value, use `to_string`.
    String => |value| Ok(value.inner.text()?.to_string());
    /// Takes the items that `for` would give.
    Vec<Value> => |value| {
        let wrap = |inner| Ok(Value { inner, precision: value.precision, notes: value.notes.clone() });
        value.inner.items(&value.context())?.convert(wrap)
    };
}
