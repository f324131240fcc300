//! Stacks, queues, heaps and sets, and the verbs that they share with lists.

mod heap;
mod queue;
mod set;
mod stack;

use heap::Heap;
use queue::Queue;
pub(super) use set::Set;
use stack::Stack;

use crate::bytecode::Shortcut;
use crate::value::{Args, Builtin, Host, Result, RuntimeError, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("stack(capacity?)", |args| {
        Ok(Stack::value(Vec::new(), args.get(0).map(Value::count).transpose()?))
    })
    .doc("A new, empty stack, which may have a capacity.")
    .example("stack(4)", "stack[]"),
    Builtin::plain("queue(xs?)", |args| Ok(Queue::value(starting_items(args)?)))
        .doc("A new queue. `pop` gives its oldest item.")
        .example("q = queue([1, 2]); push(q, 3); pop(q); q", "1\nqueue[2, 3]"),
    Builtin::calling("heap(xs?, key:)", heap)
        .doc("A new heap. `pop` gives its least item, by `key` if given; among equals, the oldest.")
        .example("h = heap([3, 1, 2]); pop(h); h", "1\nheap[2, 3]"),
    Builtin::plain("set(xs?)", |args| {
        Set::value(starting_items(args)?.into_iter().map(Ok), args.context)
    })
    .doc("A new set, which holds each item once. Sets take `| & - xor <=`; `pop` gives the newest.")
    .example("set([3, 1, 3]) | set([2])", "set[3, 1, 2]"),
    Builtin::calling("push(s, item)", |host, args| push(&args[0], args[1].clone(), host, args))
        .changes()
        .shortcut(Shortcut::Push)
        .doc("Puts an item into a stack, queue, heap or set, or at the end of a list.")
        .example("s = stack(); push(s, 7); s", "stack[7]"),
    Builtin::plain("pop(s)", |args| top(args, true))
        .changes()
        .shortcut(Shortcut::Pop)
        .instead("`remove_at(xs, i)` takes out any item; a `queue` pops its oldest")
        .doc("Takes the next item out of a stack, queue, heap or set, or the last off a list.")
        .example("pop([7, 8])", "8"),
    Builtin::plain("peek(s)", |args| top(args, false))
        .shortcut(Shortcut::Peek)
        .doc("The item that `pop` would take.")
        .example("peek([7, 8])", "8"),
    Builtin::plain("push_front(q, item)", |args| {
        queue(args)?.push_front(args[1].clone()).map(|()| Value::Nil)
    })
    .changes()
    .doc("Puts an item at the front of a queue, so that it comes out next.")
    .example("q = queue([1]); push_front(q, 0); q", "queue[0, 1]"),
    Builtin::plain("pop_back(q)", |args| queue(args)?.pop_back().ok_or_else(|| empty(&args[0])))
        .changes()
        .doc("Takes the newest item out of a queue.")
        .example("pop_back(queue([1, 2]))", "2"),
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

const CONTAINER: &str = "a list or a stack, queue, heap or set";

fn starting_items(args: Args<'_>) -> Result<Vec<Value>> {
    args.get(0).map_or(Ok(Vec::new()), |items| items.to_vec(args.context))
}

fn heap(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let heap = Heap::value(match args.option("key") {
        Some(other) if !other.is_function() => return Err(other.is_not("a function")),
        key => key.cloned().into(),
    });
    for item in starting_items(args)? {
        args.context.budget.spend(0)?;
        push(&heap, item, host, args)?;
    }
    Ok(heap)
}

fn queue(args: Args<'_>) -> Result<&Queue> {
    args.values[0].downcast().ok_or_else(|| args[0].is_not("a queue"))
}

fn push(container: &Value, item: Value, host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let pushed = match container {
        Value::List(list) => Some(list.push(item)),
        other => other.as_object().and_then(|it| it.push(item, host, args.context)),
    };
    pushed.unwrap_or_else(|| Err(container.is_not(CONTAINER))).map(|()| Value::Nil)
}

fn empty(container: &Value) -> RuntimeError {
    RuntimeError::new(format!("the {} is empty", container.type_name()))
        .hint("check `is_empty` first")
}

fn top(args: Args<'_>, removes: bool) -> Result<Value> {
    let item = match args[0].backing_list() {
        Some(list) if removes => list.pop(),
        Some(list) => list.items().last().cloned(),
        None => {
            let item = args[0].as_object().and_then(|it| it.top(removes, args.context));
            item.unwrap_or_else(|| Err(args[0].is_not(CONTAINER)))?
        }
    };
    item.ok_or_else(|| empty(&args[0]))
}

fn show(host: &mut dyn Host, args: Args<'_>) -> Result<Value> {
    let list = args[0]
        .backing_list()
        .ok_or_else(|| args[0].is_not("a stack").hint("`print` shows any value"))?;
    for (index, item) in list.items().iter().enumerate().rev() {
        args.context.budget.step()?;
        host.platform().write(&format!("stack[{index}]={}\n", item.to_text(args.context)?))?;
    }
    Ok(Value::Nil)
}
