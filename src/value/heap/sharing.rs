//! Taking and giving up a reference to a value, as nearly every instruction does.
//!
//! `clone` and `drop` jump through a table to code for each variant. These test the count of references
//! first, and then the compiler sees that one piece of code serves them all.

use std::mem;
use std::rc::Rc;

use super::{List, Map, Text};
use crate::value::Value;

/// Evaluates `$shared` with the `Rc` of a value that has one, and its variant; otherwise `$plain`.
macro_rules! with_reference {
    ($value:expr, $variant:ident($rc:ident) => $shared:expr, $other:pat => $plain:expr) => {
        with_reference!($value, $variant($rc) => $shared, $other => $plain; WideRatio Big Checked
            Marked String Range Native List Map Closure Memo Object Cell)
    };
    ($value:expr, $variant:ident($rc:ident) => $shared:expr, $other:pat => $plain:expr; $($name:ident)+) => {
        match $value {
            $(Value::$name($rc) => {
                let $variant = Value::$name;
                $shared
            })+
            $other => $plain,
        }
    };
}

impl Value {
    #[inline(always)]
    pub fn owns_heap(&self) -> bool {
        use Value::*;
        !matches!(
            self,
            Int(_) | Float(_) | Bool(_) | Ratio(_) | Nil | Unset | Point(_) | Builtin(_)
        )
    }

    /// How many places hold it; 0 if it owns no heap.
    #[inline(always)]
    pub fn holders(&self) -> usize {
        with_reference!(self, _variant(rc) => Rc::strong_count(rc), _ => 0)
    }

    /// The same as `clone`.
    #[inline(always)]
    pub fn share(&self) -> Self {
        // Tests one after another are quicker than the jump that one `match` would become.
        if let Self::Int(n) = *self {
            return Self::Int(n);
        }
        // No count is ever so high, but the compiler must see that it cannot overflow.
        if self.owns_heap() && self.holders() != usize::MAX {
            return with_reference!(self, variant(rc) => variant(Rc::clone(rc)), _ => Self::Nil);
        }
        match *self {
            Self::Float(x) => Self::Float(x),
            Self::Bool(truth) => Self::Bool(truth),
            Self::Ratio(ratio) => Self::Ratio(ratio),
            Self::Point(point) => Self::Point(point),
            Self::Builtin(builtin) => Self::Builtin(builtin),
            Self::Unset => Self::Unset,
            _ => Self::Nil,
        }
    }

    /// The same as `drop`.
    #[inline(always)]
    pub fn discard(self) {
        #[inline(always)]
        fn let_go<T>(rc: Rc<T>) {
            if Rc::strong_count(&rc) > 1 { drop(rc) } else { mem::forget(rc) }
        }
        if !self.owns_heap() {
            mem::forget(self)
        } else if self.is_discarded_quickly() {
            with_reference!(self, _variant(rc) => let_go(rc), plain => mem::forget(plain))
        } else {
            self.free()
        }
    }

    /// Whether discarding it only lowers a count.
    #[inline(always)]
    pub fn is_discarded_quickly(&self) -> bool {
        !matches!(self, Self::Cell(_)) && self.holders() > 1
    }

    #[inline(never)]
    fn free(self) {
        #[inline(never)]
        fn free_other(value: Value) {
            if let Value::Cell(cell) = &value {
                cell.prepare_to_drop();
            }
        }
        match self {
            Self::List(list) => List::recycle(list),
            Self::Map(map) => Map::recycle(map),
            Self::String(text) => Text::recycle(text),
            other => free_other(other),
        }
    }

    /// The same as assigning.
    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        mem::replace(self, value).discard();
    }

    /// Lets go of any heap that the value owns, which leaves `nil`.
    #[inline(always)]
    pub fn release(&mut self) {
        if self.owns_heap() {
            mem::take(self).discard();
        }
    }
}
