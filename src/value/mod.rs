//! Run-time values, what the operators do to them, and the [`Host`] through which a builtin reaches
//! the VM. Start with [`Value`], then `operators`. `heap` owns the memory, and [`Object`] is how a
//! type is added.
//!
//! The types form a circle, since a value may be a list, a function or an object, and those hold values.
//!
//! # Invariants
//!
//! - No `RefCell` borrow is held across a call into the script.
//! - Printing, comparing, copying and freeing use no native stack for nesting.

mod builtin;
mod compare;
mod complex;
mod date;
mod deep_copy;
mod display;
mod error;
pub(crate) mod fast_code;
mod fingerprint;
mod function;
mod heap;
mod index;
mod infinity;
mod iterate;
mod key;
mod marked;
mod numeric;
mod object;
pub(crate) mod operators;
pub(crate) mod platform;
mod quantity;
mod range;
mod words;

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use builtin::{Alone, Args, Body, Builtin, Host, Plain, Refill};
pub(crate) use display::print;
pub(crate) use error::{Fault, Location, Result, RuntimeError, io_reason};
pub(crate) use function::{Native, Prototype};
pub(crate) use heap::{
    Closure, FinalCollection, Interner, List, Map, Memo, SharedCell, Text, claim_items, claim_text,
};
pub(crate) use iterate::{Items, Rows, counted_loop};
pub(crate) use key::Point;
pub(crate) use numeric::{ComplexForm, Numeric, Units};
pub(crate) use object::{Instance, Object};
pub use platform::Files;
pub(crate) use platform::Platform;
pub(crate) use quantity::{Measure, Quantity};
pub(crate) use range::Range;
pub(crate) use words::Truth;

use crate::number::{Big, Checked, Context, Number, NumberError};

/// The variants that own no heap come first, and those that may hold other values last, so that one
/// comparison tells each group from the rest.
/// [`Number`]'s variants are repeated here for the same reason: one test finds an int.
/// Each holds one word, for the reason that `words` gives.
#[derive(Clone, Default)]
#[repr(u32)]
pub(crate) enum Value {
    Int(i64),
    Float(words::Double),
    Bool(Truth),
    Ratio(words::SmallRatio),
    #[default]
    Nil,
    /// What a variable holds before it is assigned. A script never sees it.
    Unset,
    /// How a map keeps a key such as `[x, y]`. A script never sees it.
    Point(Point),
    Builtin(&'static Builtin),

    WideRatio(Rc<words::WideRatio>),
    Big(Rc<Big>),
    Checked(Rc<Checked>),
    Marked(Rc<marked::Marked>),
    String(Rc<Text>),
    Range(Rc<Range>),
    Native(Rc<Native>),

    List(Rc<List>),
    Map(Rc<RefCell<Map>>),
    Closure(Rc<Closure>),
    Memo(Rc<Memo>),
    Object(Rc<Instance>),
    /// What the slot of a captured variable holds. A script never sees it.
    Cell(Rc<SharedCell>),
}

const _: () = assert!(size_of::<Value>() == 16 && size_of::<Result<Value>>() == 16);

impl Value {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Int(_)
            | Self::Float(_)
            | Self::Ratio(_)
            | Self::WideRatio(_)
            | Self::Big(_)
            | Self::Checked(_)
            | Self::Marked(_) => self.as_number().map_or("", |number| number.type_name()),
            Self::Bool(_) => "bool",
            Self::Nil | Self::Unset | Self::Cell(_) => "nil",
            Self::String(_) => "string",
            Self::List(_) | Self::Point(_) => "list",
            Self::Map(_) => "map",
            Self::Range(_) => "range",
            Self::Builtin(_) | Self::Closure(_) | Self::Memo(_) | Self::Native(_) => "function",
            Self::Object(object) => object.type_name(),
        }
    }

    /// Whether it could be part of a cycle.
    #[inline(always)]
    pub fn may_hold_others(&self) -> bool {
        use Value::*;
        matches!(self, List(_) | Map(_) | Closure(_) | Memo(_) | Object(_) | Cell(_))
    }

    /// Whether it is a number of any kind, and so can have a unit.
    pub fn is_numeric(&self) -> bool {
        self.as_number().is_some() || self.downcast::<complex::Complex>().is_some()
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Builtin(_) | Self::Closure(_) | Self::Memo(_) | Self::Native(_))
    }

    /// The address of a list, map or other collection, which is its identity.
    pub fn address(&self) -> Option<*const ()> {
        match self {
            Self::List(list) => Some(Rc::as_ptr(list).cast()),
            Self::Map(map) => Some(Rc::as_ptr(map).cast()),
            Self::Object(object) => object.length().map(|_| Rc::as_ptr(object).cast()),
            _ => None,
        }
    }

    /// Whether it is a list, map or other object that nothing else holds.
    pub fn is_unshared(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_) | Self::Object(_)) && self.holders() == 1
    }

    /// Whether two strings or lists are one and the same.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::String(a), Self::String(b)) => Rc::ptr_eq(a, b),
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The list on whose end `push`, `pop` and `peek` work.
    #[inline(always)]
    pub fn backing_list(&self) -> Option<&Rc<List>> {
        match self {
            Self::List(list) => Some(list),
            Self::Object(object) => Some(object.backing_list()?.0),
            _ => None,
        }
    }

    /// A list of an object's items; any other value itself.
    pub fn contents(&self, context: &Context) -> Result<Self> {
        self.as_object().map_or_else(|| Ok(self.clone()), |object| object.contents(context))
    }

    #[cold]
    pub fn is_not(&self, expected: &'static str) -> RuntimeError {
        Fault::WrongType { expected, found: self.type_name() }.into()
    }

    #[cold]
    fn unusual_number(&self) -> Result<Number> {
        let error = self.is_not("a number");
        match self {
            Self::String(_) => Err(error.hint("`number(text)` reads a number from text")),
            _ if let Some(quantity) = self.downcast::<Quantity>() => Err(quantity.advise(error)),
            _ => self.plainly_real().ok_or(error)?.number(),
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<Number> {
        match *self {
            Self::Int(n) => Some(Number::Int(n)),
            Self::Float(x) => Some(Number::Float(x.get())),
            Self::Ratio(it) => Some(Number::Ratio(it.denominator(), it.numerator())),
            Self::WideRatio(ref it) => Some(Number::Ratio(it.denominator, it.numerator)),
            Self::Big(ref big) => Some(Number::Big(Rc::clone(big))),
            Self::Checked(ref checked) => Some(Number::Checked(Rc::clone(checked))),
            Self::Marked(ref marked) => Some(marked.number.clone()),
            _ => None,
        }
    }

    #[inline]
    pub fn number(&self) -> Result<Number> {
        self.as_number().map_or_else(|| self.unusual_number(), Ok)
    }

    /// An integer. One past 64 bits becomes the nearest that fits, which is past every limit too.
    #[inline]
    pub fn integer(&self) -> Result<i64> {
        match self.as_number() {
            Some(Number::Int(n)) => Ok(n),
            Some(big) if big.is_integer() => Ok(big.stored_sign() * i64::MAX),
            Some(other) => Err(NumberError::NotInteger { found: other.type_name() }.into()),
            None if let Some(it) = self.downcast::<Quantity>() => {
                Err(it.advise(self.is_not("an integer")))
            }
            None => self.plainly_real().ok_or_else(|| self.is_not("an integer"))?.integer(),
        }
    }

    /// An integer that counts something.
    pub fn count(&self) -> Result<usize> {
        let count = u64::try_from(self.integer()?)
            .map_err(|_| RuntimeError::new("a count cannot be negative"))?;
        Ok(usize::try_from(count).unwrap_or(usize::MAX))
    }

    #[inline]
    pub fn truth(&self) -> Result<bool> {
        if let Self::Bool(truth) = self {
            Ok(truth.get())
        } else {
            Err(Fault::NotACondition { found: self.type_name() }.into())
        }
    }

    #[inline]
    pub fn text(&self) -> Result<&Text> {
        if let Self::String(text) = self { Ok(text) } else { Err(self.is_not("a string")) }
    }

    pub fn map(&self) -> Result<&RefCell<Map>> {
        if let Self::Map(map) = self { Ok(map) } else { Err(self.is_not("a map")) }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::bool(truth)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<Vec<Value>> for Value {
    #[inline]
    fn from(items: Vec<Self>) -> Self {
        Self::List(List::new(items))
    }
}

impl From<&[Value]> for Value {
    #[inline]
    fn from(items: &[Self]) -> Self {
        Self::List(List::of(items.iter().map(Self::share)))
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Rc::new(RefCell::new(map)))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<_>>().into()
    }
}
