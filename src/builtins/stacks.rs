//! Stacks, and the verbs that they share with lists.

use std::rc::Rc;

use crate::error::{Result, RuntimeError};
use crate::limits;
use crate::number::Context;
use crate::optimizer::Shortcut;
use crate::value::{Args, Builtin, Host, List, Object, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("stack(capacity?)", |args| {
        Ok(Stack::value(Vec::new(), args.get(0).map(Value::count).transpose()?))
    })
    .doc("A new, empty stack, which may have a capacity.")
    .example("stack(4)", "stack[]"),
    Builtin::plain("push(s, item)", push)
        .changes()
        .shortcut(Shortcut::Push)
        .doc("Puts an item on top of a stack, or at the end of a list.")
        .example("s = stack(); push(s, 7); s", "stack[7]"),
    Builtin::plain("pop(s)", |args| top(args, true))
        .changes()
        .shortcut(Shortcut::Pop)
        .doc("Takes the top item off a stack, or the last off a list, and returns it.")
        .example("pop([7, 8])", "8"),
    Builtin::plain("peek(s)", |args| top(args, false))
        .shortcut(Shortcut::Peek)
        .doc("The item that `pop` would take.")
        .example("peek([7, 8])", "8"),
    Builtin::plain("is_empty(s)", |args| {
        Ok(matches!(super::lists::len(args)?, Value::Int(0)).into())
    })
    .shortcut(Shortcut::IsEmpty)
    .doc("Whether there are no items.")
    .example("is_empty(stack())", "true"),
    Builtin::plain("is_full(s)", |args| {
        Ok(args[0].downcast::<Stack>().ok_or_else(|| args[0].is_not("a stack"))?.is_full().into())
    })
    .doc("Whether a stack has reached its capacity.")
    .example("is_full(stack(0))", "true"),
    Builtin::hosted("show(s)", show)
        .acts()
        .doc("Prints a stack, an item to a line, top first.")
        .example("s = stack(); push(s, 7); show(s)", "stack[0]=7"),
];

/// A list that opens only at one end.
struct Stack {
    /// A list, bottom first.
    items: Value,
    capacity: Option<usize>,
}

impl Stack {
    fn value(items: Vec<Value>, capacity: Option<usize>) -> Value {
        Value::object(Self { items: items.into(), capacity })
    }

    fn list(&self) -> &Rc<List> {
        self.items.pile().expect("it is a list")
    }

    fn is_full(&self) -> bool {
        self.capacity == Some(self.list().len())
    }
}

impl Object for Stack {
    fn type_name(&self) -> &'static str {
        "stack"
    }

    fn length(&self) -> Option<usize> {
        Some(self.list().len())
    }

    fn contents(&self, _: &Context) -> Result<Value> {
        Ok(self.items.clone())
    }

    fn sequence(&self, _: &Context) -> Result<Value> {
        Ok(self.list().items().iter().rev().cloned().collect())
    }

    fn index(&self, index: &Value, _: &Context) -> Option<Result<Value>> {
        let error = RuntimeError::new("expected something to index, found a stack")
            .hint("a stack shows only its top: use `peek`, or `list(s)` for all of it");
        index.text().is_err().then_some(Err(error))
    }

    fn push(&self, item: Value, _: &Context) -> Option<Result<()>> {
        if self.is_full() {
            let message = format!("the stack is full: its capacity is {}", self.list().len());
            return Some(Err(RuntimeError::new(message).hint("check `is_full` before pushing")));
        }
        Some(self.list().push(item))
    }

    fn pile(&self) -> Option<(&Rc<List>, usize)> {
        Some((self.list(), self.capacity.unwrap_or(usize::MAX).min(limits::ITEMS)))
    }

    fn shallow_copy(&self) -> Option<Value> {
        Some(Self::value(self.list().items().to_vec(), self.capacity))
    }

    fn children(&self) -> Vec<&Value> {
        vec![&self.items]
    }
}

const CONTAINER: &str = "a list or a stack";

fn push(args: Args<'_>) -> Result<Value> {
    let pushed = match &args[0] {
        Value::List(list) => Some(list.push(args[1].clone())),
        other => other.as_object().and_then(|it| it.push(args[1].clone(), args.context)),
    };
    pushed.unwrap_or_else(|| Err(args[0].is_not(CONTAINER))).map(|()| Value::Nil)
}

fn top(args: Args<'_>, removes: bool) -> Result<Value> {
    let item = match args[0].pile() {
        Some(list) if removes => list.pop(),
        Some(list) => list.items().last().cloned(),
        None => {
            let item = args[0].as_object().and_then(|it| it.top(removes, args.context));
            item.unwrap_or_else(|| Err(args[0].is_not(CONTAINER)))?
        }
    };
    item.ok_or_else(|| {
        RuntimeError::new(format!("the {} is empty", args[0].type_name()))
            .hint("check `is_empty` first")
    })
}

fn show(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let list =
        args[0].pile().ok_or_else(|| args[0].is_not("a stack").hint("`print` shows any value"))?;
    for (index, item) in list.items().iter().enumerate().rev() {
        args.context.budget.step()?;
        host.world().write(&format!("stack[{index}]={}\n", item.to_text(args.context)?))?;
    }
    Ok(Value::Nil)
}
