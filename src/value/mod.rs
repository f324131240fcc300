//! Run-time values, what the operators do to them, and the [`Host`] through which a builtin reaches
//! the VM. Start with [`Value`], then `operators`.
//!
//! # Invariants
//!
//! - No `RefCell` borrow is held across a call into the script.
//! - Printing, comparing, copying and freeing use no native stack for nesting.

mod builtin;
mod compare;
mod copy;
mod display;
mod function;
mod index;
mod iterate;
mod key;
mod list;
mod map;
mod maze;
pub(crate) mod operators;
mod range;
mod release;
mod table;
mod text;
mod world;

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use builtin::{Args, Body, Builtin, Host};
pub(crate) use function::{Closure, Function, Loader, Memo, Native, SharedCell, new_stamp};
pub(crate) use iterate::counted_loop;
pub(crate) use list::{List, Stack};
pub(crate) use map::Map;
pub(crate) use maze::MazeValue;
pub(crate) use range::Range;
pub(crate) use text::Text;
pub use world::Files;
pub(crate) use world::{Echo, Input, ReaderInput, Terminal, World, read_text};

use crate::error::{Fault, Result, RuntimeError};
use crate::number::{Big, Checked, Number, NumberError};

/// The variants that own no heap come first, so that one comparison tells them from the rest.
/// [`Number`]'s variants are repeated here for the same reason: one test finds an int.
#[derive(Clone, Default)]
#[repr(u8)]
pub(crate) enum Value {
    Int(i64),
    Float(f64),
    Bool(bool),
    Ratio(u32, i64),
    #[default]
    Nil,
    /// What a variable holds before it is assigned. A script never sees it.
    Unset,
    Builtin(&'static Builtin),

    Big(Rc<Big>),
    Checked(Rc<Checked>),
    String(Rc<Text>),
    List(Rc<List>),
    Map(Rc<RefCell<Map>>),
    Stack(Rc<Stack>),
    Range(Rc<Range>),
    Closure(Rc<Closure>),
    Memo(Rc<Memo>),
    Native(Rc<Native>),
    Maze(Rc<MazeValue>),
    /// What the slot of a captured variable holds. A script never sees it.
    Cell(Rc<SharedCell>),
}

const _: () = assert!(size_of::<Value>() == 16 && size_of::<Result<Value>>() == 16);

impl Value {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Int(_) | Self::Float(_) | Self::Ratio(..) | Self::Big(_) | Self::Checked(_) => {
                self.as_number().map_or("", |number| number.type_name())
            }
            Self::Bool(_) => "bool",
            Self::Nil | Self::Unset | Self::Cell(_) => "nil",
            Self::String(_) => "string",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Stack(_) => "stack",
            Self::Range(_) => "range",
            Self::Builtin(_) | Self::Closure(_) | Self::Memo(_) | Self::Native(_) => "function",
            Self::Maze(_) => "maze",
        }
    }

    #[inline(always)]
    pub fn owns_heap(&self) -> bool {
        !matches!(
            self,
            Self::Int(_)
                | Self::Float(_)
                | Self::Ratio(..)
                | Self::Bool(_)
                | Self::Nil
                | Self::Unset
                | Self::Builtin(_)
        )
    }

    #[inline(always)]
    pub fn is_common(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_) | Self::Bool(_))
    }

    /// Overwrites a value. A plain assignment would call the drop code even for an int.
    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        self.release();
        std::mem::forget(std::mem::replace(self, value));
    }

    /// Lets go of any heap that the value owns, which leaves `nil`.
    #[inline(always)]
    pub fn release(&mut self) {
        #[cold]
        #[inline(never)]
        fn release_heap(value: &mut Value) {
            *value = Value::Nil;
        }
        if self.owns_heap() {
            std::hint::cold_path();
            release_heap(self);
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Builtin(_) | Self::Closure(_) | Self::Memo(_) | Self::Native(_))
    }

    /// The address of a list, map or stack, which is its identity.
    pub fn address(&self) -> Option<*const ()> {
        match self {
            Self::List(list) => Some(Rc::as_ptr(list).cast()),
            Self::Map(map) => Some(Rc::as_ptr(map).cast()),
            Self::Stack(stack) => Some(Rc::as_ptr(stack).cast()),
            _ => None,
        }
    }

    #[cold]
    pub fn is_not(&self, expected: &'static str) -> RuntimeError {
        Fault::WrongType { expected, found: self.type_name() }.into()
    }

    #[inline]
    pub fn as_number(&self) -> Option<Number> {
        match *self {
            Self::Int(n) => Some(Number::Int(n)),
            Self::Float(x) => Some(Number::Float(x)),
            Self::Ratio(d, n) => Some(Number::Ratio(d, n)),
            Self::Big(ref big) => Some(Number::Big(Rc::clone(big))),
            Self::Checked(ref checked) => Some(Number::Checked(Rc::clone(checked))),
            _ => None,
        }
    }

    #[inline]
    pub fn number(&self) -> Result<Number> {
        self.as_number().ok_or_else(|| self.is_not("a number"))
    }

    /// An integer. One past 64 bits becomes the nearest that fits, which is past every limit too.
    #[inline]
    pub fn integer(&self) -> Result<i64> {
        match self.as_number() {
            Some(Number::Int(n)) => Ok(n),
            Some(big) if big.is_integer() => Ok(big.stored_sign() * i64::MAX),
            Some(other) => Err(NumberError::NotInteger { found: other.type_name() }.into()),
            None => Err(self.is_not("an integer")),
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
            Ok(*truth)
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

impl From<Number> for Value {
    #[inline]
    fn from(number: Number) -> Self {
        match number {
            Number::Int(n) => Self::Int(n),
            Number::Float(x) => Self::Float(x),
            Number::Ratio(d, n) => Self::Ratio(d, n),
            Number::Big(big) => Self::Big(big),
            Number::Checked(checked) => Self::Checked(checked),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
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
        Self::List(Rc::new(List::new(items)))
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
