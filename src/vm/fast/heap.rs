//! The instructions that must call out: to hash, to allocate or to free.
//!
//! Each is a function of its own, which the loop calls on a cold path. Otherwise the compiler would
//! keep the loop's own variables in memory, to save them across these calls. `None` is a miss.

use std::mem;
use std::rc::Rc;

use crate::optimizer::{Instruction as I, Place, WINDOW};
use crate::value::{List, Value};
use crate::vm::copying::{store, transfer};

pub(super) type Window = [Value; WINDOW];

#[inline(always)]
pub(super) fn at<'a>(window: &'a Window, below: &'a [Value], place: Place) -> &'a Value {
    window.get(place as usize).unwrap_or_else(|| &below[place as usize - WINDOW])
}

/// Reads from a map, by an int or a string, or from a string.
#[inline(never)]
pub(super) fn index(
    window: &mut Window,
    below: &[Value],
    to: u8,
    place: Place,
    key: u8,
    default: Option<u8>,
) -> Option<()> {
    let to = usize::from(to);
    match (at(window, below, place), &window[usize::from(key)]) {
        (Value::Map(map), key @ (Value::Int(_) | Value::String(_))) => {
            let mut map = map.borrow_mut();
            let found = map.simple_entry(key).map(|value| &*value);
            transfer!(window[to], found.or_else(|| Some(&window[usize::from(default?)]))?, map);
        }
        (Value::String(text), &Value::Int(index))
            if default.is_none() && (index as u64) < text.characters() as u64 =>
        {
            let character = text.character(index as usize);
            store!(window[to], String(character));
        }
        _ => return None,
    }
    Some(())
}

/// Replaces the value of an int or a string that a map has as a key.
#[inline(never)]
pub(super) fn set_entry(container: &Value, key: &Value, value: &Value) -> Option<()> {
    let Value::Map(map) = container else { return None };
    let mut map = map.borrow_mut();
    let entry = map.simple_entry(key)?;
    transfer!(*entry, value);
    Some(())
}

#[inline(never)]
pub(super) fn contains(container: &Value, item: &Value) -> Option<bool> {
    match (container, item) {
        (Value::Map(map), Value::Int(_) | Value::String(_)) => {
            Some(map.borrow_mut().simple_entry(item).is_some())
        }
        (Value::String(text), Value::String(part)) => Some(text.contains(&***part)),
        _ => None,
    }
}

#[inline(never)]
pub(super) fn equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::String(a), Value::String(b)) => Some(a.is_equal(b)),
        (Value::Bool(a), Value::Bool(b)) => Some(a == b),
        _ => super::numbers::comparable(a, b).map(|(a, b)| a == b),
    }
}

#[inline(never)]
pub(super) fn run(instruction: &I, window: &mut Window, below: &[Value]) -> Option<()> {
    match *instruction {
        I::Take { to, a } => {
            let value = mem::take(&mut window[usize::from(a)]);
            window[usize::from(to)].set(value);
        }
        I::List { to, first, count } => {
            let mut items = Vec::with_capacity(count.into());
            items.extend(window[usize::from(first)..][..count.into()].iter_mut().map(mem::take));
            store!(window[usize::from(to)], List(Rc::new(List::new(items))));
        }
        I::Unpack { first, a, count } => {
            let Value::List(list) = &window[usize::from(a)] else { return None };
            let list = Rc::clone(list);
            let items =
                Some(list.items.borrow()).filter(|items| items.len() == usize::from(count))?;
            for (slot, item) in window[usize::from(first)..].iter_mut().zip(items.iter()) {
                transfer!(*slot, item);
            }
        }
        I::Pop { to, place } => {
            let mut items = at(window, below, place).list_or_stack()?.items.borrow_mut();
            if let &Value::Int(n) = items.last()? {
                mem::forget(items.pop());
                drop(items);
                store!(window[usize::from(to)], Int(n));
            } else {
                let item = items.pop()?;
                drop(items);
                window[usize::from(to)].set(item);
            }
        }
        _ => return None,
    }
    Some(())
}
