//! The one way to add a type: implement [`Object`], and make values of it with [`Value::object`].

use std::any::Any;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use super::{Host, List, Result, Value};
use crate::base::{Binary, Charge, Unary, memory};
use crate::number::{Context, Format};

/// A type that the core knows nothing more about. `None` means that it cannot do what is asked, and
/// the core then words the error.
///
/// An object keeps any value that can change in a list or a map among its [`children`]. So the heap
/// counts its bytes, and frees its cycles.
///
/// [`children`]: Object::children
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub(crate) trait Object: Any {
    /// What `type` gives.
    fn type_name(&self) -> &'static str;

    /// How it prints inside a list. A collection needs none: it prints as `name[items]`.
    fn write(&self, out: &mut String, context: &Context) -> Result<()> {
        Ok(())
    }

    /// How it prints by itself, if that is different.
    fn picture(&self, color: bool, context: &Context) -> Option<Result<String>> {
        None
    }

    /// What the REPL shows in place of a picture that is too large: a line, and its size in words.
    fn summary(&self) -> Option<(String, String)> {
        None
    }

    /// What `save_picture` writes.
    fn svg(&self) -> Option<String> {
        None
    }

    /// How many items a collection has.
    fn length(&self) -> Option<usize> {
        None
    }

    /// A list of a collection's items, in the order in which they print and compare.
    fn contents(&self, context: &Context) -> Result<Value> {
        Ok(Value::Nil)
    }

    /// Whether its items have places, so that it unpacks and flattens as a list does.
    fn is_row(&self) -> bool {
        false
    }

    /// The list that `for` goes through, which later changes must leave as it is.
    fn sequence(&self, context: &Context) -> Result<Value> {
        self.contents(context)
    }

    /// The map whose keys are its items, if there is one. A loop need not copy those.
    fn as_keys(&self) -> Option<&Value> {
        None
    }

    /// A number that is the same in all equal values, by which `unique` finds them.
    fn landmark(&self, context: &Context) -> Option<Value> {
        None
    }

    /// Equality with any other value, unless it goes by `contents` or by identity.
    fn equals(&self, other: &Value, context: &Context) -> Option<Result<bool>> {
        None
    }

    fn order(&self, other: &Value, context: &Context) -> Option<Result<Ordering>> {
        None
    }

    /// `object[index]`, and so `object.field`.
    fn index(&self, index: &Value, context: &Context) -> Option<Result<Value>> {
        None
    }

    /// `a operator b`, where this object is one of the two.
    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        None
    }

    fn operate_alone(&self, operator: Unary, context: &Context) -> Option<Result<Value>> {
        None
    }

    /// Its text in a format for numbers, before any padding.
    fn format(&self, format: &Format, context: &Context) -> Option<Result<String>> {
        None
    }

    /// If it never changes and can be a map's key: what tells it from others of its type.
    fn key(&self) -> Option<i128> {
        None
    }

    fn push(&self, item: Value, host: &mut dyn Host, context: &Context) -> Option<Result<()>> {
        None
    }

    /// Whether a push calls a function of the script's.
    fn has_callback(&self) -> bool {
        false
    }

    /// The item that comes out next, which is also taken out if `removes`. `Ok(None)` if it is empty.
    fn top(&self, removes: bool, context: &Context) -> Option<Result<Option<Value>>> {
        None
    }

    /// The list, if any, on whose end `push`, `pop` and `peek` work, and the most that it may hold.
    /// The fast loop then goes straight to it.
    fn backing_list(&self) -> Option<(&Rc<List>, usize)> {
        None
    }

    /// For `copy`: a like object whose children are new lists and maps with the same items.
    fn shallow_copy(&self) -> Option<Value> {
        None
    }

    /// Every value that it holds.
    fn children(&self) -> Vec<&Value> {
        Vec::new()
    }

    /// The memory that it owns apart from its children.
    fn extra_bytes(&self) -> usize {
        0
    }
}

/// An object in a value. The box keeps the value's pointer one word wide.
pub(crate) struct Instance {
    body: Box<dyn Object>,
    /// The object's backing list or its keys, where reading them takes no call; otherwise `nil`.
    pub backing: Value,
    room: usize,
    _charge: Charge,
}

impl Instance {
    #[inline(always)]
    pub fn backing_list(&self) -> Option<(&Rc<List>, usize)> {
        if let Value::List(list) = &self.backing { Some((list, self.room)) } else { None }
    }

    pub(super) fn children(&self) -> impl Iterator<Item = &Value> {
        self.body.children().into_iter().chain([&self.backing])
    }
}

impl Deref for Instance {
    type Target = dyn Object;

    fn deref(&self) -> &dyn Object {
        &*self.body
    }
}

impl Value {
    pub fn object(body: impl Object) -> Self {
        let (backing, room) = match body.backing_list() {
            Some((list, room)) => (Self::List(Rc::clone(list)), room),
            None => (body.as_keys().cloned().into(), 0),
        };
        let bytes = memory::boxed::<Instance>() + size_of_val(&body) + body.extra_bytes();
        let instance =
            Instance { body: Box::new(body), backing, room, _charge: Charge::new(bytes) };
        Self::Object(Rc::new(instance))
    }

    #[inline]
    pub fn as_object(&self) -> Option<&dyn Object> {
        if let Self::Object(object) = self { Some(&***object) } else { None }
    }

    /// Whether it is a list, or can stand for one.
    pub fn is_row(&self) -> bool {
        matches!(self, Self::List(_) | Self::Range(_))
            || self.as_object().is_some_and(Object::is_row)
    }

    /// The object, if it is a `T`.
    pub fn downcast<T: Object>(&self) -> Option<&T> {
        (self.as_object()? as &dyn Any).downcast_ref()
    }
}
