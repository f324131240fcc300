//! The loop itself. The instruction pointer and the window of slots stay in local variables, and a
//! miss is a `break`.

use std::hint::cold_path;
use std::mem;
use std::rc::Rc;

use super::heap::{self, Window};
use super::numbers::{self, comparable, mixed};
use crate::error::Result;
use crate::limits;
use crate::number::DOUBLE_DIGITS;
use crate::optimizer::{Instruction as I, WINDOW};
use crate::value::Value::{self, Bool, Float, Int, List, Map, String as Text};
use crate::value::{Args, Body, Builtin, counted_loop};
use crate::vm::call::prologue;
use crate::vm::copying::{store, transfer};
use crate::vm::{Exit, Frame, Vm};

impl Vm {
    /// Runs until the current frame is a plain one, or is the one at `depth`.
    pub(in crate::vm) fn run_fast(&mut self, depth: usize) -> Result<()> {
        while self.frame.is_fast && self.callers.len() > depth {
            if self.run_until_miss()? {
                self.run_step()?;
            }
        }
        Ok(())
    }

    /// Says whether an instruction missed. If none did, a builtin's callback has returned.
    #[inline(never)]
    fn run_until_miss(&mut self) -> Result<bool> {
        let Self { frame, callers, stack, context, builtins, shadowed, loader, .. } = self;
        let (context, stack) = (&**context, &mut stack[..]);
        let stack_size = stack.len();
        'frames: loop {
            let function = &*frame.function;
            let Some(Some(code)) = function.fast.get() else {
                unreachable!("a fast frame has fast code")
            };
            let instructions = &code.instructions[..];
            let (below, above) = stack.split_at_mut(frame.base as usize - code.windowed.len());
            let window: &mut Window =
                above.first_chunk_mut().expect("a fast frame has a whole window");
            let mut ip = frame.ip as usize;

            macro_rules! slot {
                ($slot:expr) => {
                    window[usize::from($slot)]
                };
            }
            macro_rules! at {
                ($place:expr) => {
                    *heap::at(window, below, $place)
                };
            }
            macro_rules! or_miss {
                ($option:expr) => {
                    match $option {
                        Some(value) => value,
                        None => {
                            cold_path();
                            break;
                        }
                    }
                };
            }
            macro_rules! call_out {
                ($call:expr) => {{
                    cold_path();
                    or_miss!($call)
                }};
            }
            macro_rules! expect {
                ($pattern:pat = $value:expr) => {
                    let $pattern = $value else {
                        cold_path();
                        break;
                    };
                };
            }
            macro_rules! set {
                ($to:expr, $kind:ident($part:expr)) => {
                    store!(slot!($to), $kind($part))
                };
            }
            macro_rules! copy { ($to:expr, $($source:tt)+) => { transfer!(slot!($to), $($source)+) }; }
            macro_rules! arithmetic {
                ($to:expr, $a:expr, $b:expr, $on_ints:expr, $on_doubles:expr) => {
                    match ($a, $b) {
                        (&Int(a), &Int(b)) => set!($to, Int(or_miss!($on_ints(a, b)))),
                        (&Float(a), &Float(b)) => set!($to, Float(or_miss!($on_doubles(a, b)))),
                        (a, b) => {
                            cold_path();
                            let (a, b) = or_miss!(mixed(a, b));
                            set!($to, Float(or_miss!($on_doubles(a, b))))
                        }
                    }
                };
            }
            macro_rules! with_int {
                ($to:expr, $a:expr, $n:expr, $on_ints:expr, $on_doubles:expr) => {
                    if let Int(a) = slot!($a) {
                        set!($to, Int(or_miss!($on_ints(a, i64::from($n)))))
                    } else {
                        expect!(Float(a) = slot!($a));
                        set!($to, Float(or_miss!($on_doubles(a, f64::from($n)))))
                    }
                };
            }
            macro_rules! with_double {
                ($to:expr, $a:expr, $k:expr, $on_doubles:expr) => {{
                    expect!(Float(a) = slot!($a));
                    set!($to, Float(or_miss!($on_doubles(a, code.doubles[usize::from($k)]))))
                }};
            }
            macro_rules! on_ints {
                ($to:expr, $a:expr, $b:expr, $operation:expr) => {{
                    expect!((&Int(a), &Int(b)) = (&slot!($a), $b));
                    set!($to, Int(or_miss!($operation(a, b))))
                }};
            }
            // Without the hint, LLVM makes a conditional move, and every later fetch waits for it.
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {
                    if $condition {
                        cold_path();
                        ip = $target as usize
                    }
                };
            }
            macro_rules! compare { ($a:expr, $holds:tt, $b:expr, $target:expr) => {
                if let (Int(a), Int(b)) = (&slot!($a), &slot!($b)) {
                    jump_if!(a $holds b, $target)
                } else {
                    let (a, b) = or_miss!(comparable(&slot!($a), &slot!($b)));
                    jump_if!(a $holds b, $target)
                }
            }; }
            macro_rules! compare_int { ($a:expr, $holds:tt, $n:expr, $target:expr) => {
                if let Int(a) = slot!($a) {
                    jump_if!(a $holds i64::from($n), $target)
                } else {
                    expect!(Float(a) = slot!($a));
                    jump_if!(a $holds f64::from($n), $target)
                }
            }; }
            // Takes a loop's next item and does `$more`, or does `$done`, or for an unusual sequence `$unusual`.
            macro_rules! next {
                ($to:expr, $state:expr, $more:expr, $done:expr, $unusual:expr) => {
                    match (
                        &slot!($state),
                        &slot!($state.wrapping_add(1)),
                        &slot!($state.wrapping_add(2)),
                    ) {
                        (&Int(next), &Int(step), &Int(stop)) => {
                            if next == stop {
                                $done
                            } else {
                                mem::forget(mem::replace(
                                    &mut slot!($state),
                                    Int(next.wrapping_add(step)),
                                ));
                                set!($to, Int(next));
                                $more
                            }
                        }
                        (&Int(position), List(list), _) => {
                            let items = list.items.borrow();
                            if let Some(item) = items.get(position as usize) {
                                copy!($to, item, items);
                                mem::forget(mem::replace(&mut slot!($state), Int(position + 1)));
                                $more
                            } else {
                                $done
                            }
                        }
                        _ => $unusual,
                    }
                };
            }

            macro_rules! poll {
                () => {
                    or_miss!((!context.budget.needs_attention()).then_some(()))
                };
            }
            macro_rules! handle { ($name:ident { $($field:ident),+ } => $body:block) => {
                if let Some(&I::$name { $($field),+ }) = instructions.get(ip) { ip += 1; $body }
            }; }
            // The jump through the `match`'s table costs as much as most instructions. So after some,
            // `then!` tests for those that commonly come next, and runs them without that jump.
            macro_rules! then { ($($name:ident),+) => {{ $(run_if_next!($name);)+ }}; }
            macro_rules! again { ($($name:ident),+) => {{ ip -= 1; then!($($name),+) }}; }
            macro_rules! run_if_next {
                (Multiply) => { handle!(Multiply { to, a, b } => {
                    arithmetic!(to, &slot!(a), &slot!(b), i64::checked_mul, numbers::multiply)
                }) };
                (Subtract) => { handle!(Subtract { to, a, b } => {
                    arithmetic!(to, &slot!(a), &slot!(b), i64::checked_sub, numbers::subtract)
                }) };
                (Add) => { handle!(Add { to, a, b } => {
                    arithmetic!(to, &slot!(a), &slot!(b), i64::checked_add, numbers::add)
                }) };
                (AddInt) => { handle!(AddInt { to, a, n } => {
                    with_int!(to, a, n, i64::checked_add, numbers::add)
                }) };
                (Field) => { handle!(Field { to, name, place } => {
                    expect!(
                        (Map(map), Text(name)) =
                            (&at!(place), &function.constants[usize::from(name)])
                    );
                    let mut map = map.borrow_mut();
                    copy!(to, or_miss!(map.field(name)), map);
                }) };
                (SetField) => { handle!(SetField { a, name, place } => {
                    expect!(
                        (Map(map), Text(name)) =
                            (&at!(place), &function.constants[usize::from(name)])
                    );
                    let mut map = map.borrow_mut();
                    let field = or_miss!(map.field(name));
                    transfer!(*field, &slot!(a));
                }) };
                (SetIndex) => { handle!(SetIndex { a, index, place } => {
                    if let (List(list), &Int(index)) = (&at!(place), &slot!(index)) {
                        let mut items = list.items.borrow_mut();
                        let item = or_miss!(items.get_mut(index as usize));
                        transfer!(*item, &slot!(a));
                    } else {
                        call_out!(heap::set_entry(&at!(place), &slot!(index), &slot!(a)));
                    }
                }) };
                (JumpIf) => { handle!(JumpIf { a, when, target } => {
                    expect!(Bool(truth) = slot!(a));
                    jump_if!(truth == when, target);
                }) };
                (LoopNext) => { handle!(LoopNext { to, state, target } => {
                    poll!();
                    // The `Next` at the target deals with the end, and with unusual sequences.
                    next!(to, state, ip = target as usize + 1, { cold_path(); ip = target as usize }, ip = target as usize)
                }) };
                (Call) => { handle!(Call { to, first, count, place } => {
                    let in_cell;
                    let closure = match &at!(place) {
                        Value::Closure(closure) => closure,
                        Value::Cell(cell)
                            if let Value::Closure(closure) = &*cell.0.borrow() =>
                        {
                            cold_path();
                            in_cell = Rc::clone(closure);
                            &in_cell
                        }
                        _ => break,
                    };
                    expect!(Some(Some(callee)) = closure.function.fast.get());
                    let (base, result) =
                        (below.len() + usize::from(first), below.len() + usize::from(to));
                    let is_usual = callee.parameters == count
                        && closure.function.owner == loader.owner
                        && callee.assumes & *shadowed == 0
                        && base + WINDOW <= stack_size
                        && callers.len() < callers.capacity().min(limits::CALL_DEPTH);
                    or_miss!((is_usual && !context.budget.needs_attention()).then_some(()));
                    let function = Rc::clone(&closure.function);
                    if callee.needs_prologue {
                        cold_path();
                        let closure = Rc::clone(closure);
                        prologue(&function.chunk, &closure.cells, &mut stack[base..]);
                    }
                    // Frames are moved field by field, for the same reason as values.
                    let function = mem::replace(&mut frame.function, function);
                    let caller = Frame { function, ip: ip as u32, is_fast: true, ..*frame };
                    (frame.ip, frame.base, frame.result, frame.exit) =
                        (0, base as u32, result as u32, Exit::Direct);
                    // The test lets the compiler leave out the code that grows the list.
                    assert!(callers.len() < callers.capacity());
                    callers.push(caller);
                    continue 'frames;
                }) };
                (Return) => { handle!(Return { a } => {
                    or_miss!((frame.exit != Exit::Plain).then_some(()));
                    let result = &mut below.get_mut(frame.result as usize);
                    // The result's slot is the caller's, or is this frame's first.
                    let kept = match (result, slot!(a).owns_heap()) {
                        (Some(result), _) => {
                            transfer!(*result, &slot!(a));
                            0
                        }
                        (None, true) => {
                            window.swap(0, a.into());
                            1
                        }
                        (None, false) => {
                            copy!(0_u8, &slot!(a));
                            1
                        }
                    };
                    window[kept..code.frame_size].iter_mut().for_each(Value::release);
                    let caller = callers.pop().expect("a direct return has a caller");
                    (frame.ip, frame.base, frame.result) =
                        (caller.ip, caller.base, caller.result);
                    let exit = mem::replace(&mut frame.exit, caller.exit);
                    // The function is nearly always still held by its closure.
                    let finished = mem::replace(&mut frame.function, caller.function);
                    if Rc::strong_count(&finished) == 1 {
                        cold_path();
                    }
                    drop(finished);
                    if exit == Exit::ToBuiltin {
                        cold_path();
                        frame.is_fast = caller.is_fast;
                        return Ok(false);
                    }
                    continue 'frames;
                }) };
            }

            loop {
                let instruction = &instructions[ip];
                ip += 1;
                match *instruction {
                    I::Plain => break,
                    I::Copy { to, a } => copy!(to, &slot!(a)),
                    I::Take { to, a } if !slot!(a).owns_heap() => copy!(to, &slot!(a)),
                    I::Take { .. } | I::List { .. } | I::Unpack { .. } | I::Pop { .. } => {
                        call_out!(heap::run(instruction, window, below))
                    }
                    I::LoadInt { to, n } => set!(to, Int(n.into())),
                    I::LoadBool { to, truth } => {
                        set!(to, Bool(truth));
                        then!(SetIndex, LoopNext);
                    }
                    I::LoadNil { to } => slot!(to).set(Value::Nil),
                    I::LoadConstant { to, index } => copy!(to, &function.constants[index as usize]),
                    I::Load { to, place } => match &at!(place) {
                        Value::Unset => break,
                        value => copy!(to, value),
                    },
                    I::StoreGlobal { a, global } => {
                        transfer!(below[global as usize], &slot!(a))
                    }
                    I::LoadShared { to, cell } => {
                        expect!(Value::Cell(cell) = &slot!(cell));
                        let value = cell.0.borrow();
                        if let Value::Unset = *value {
                            break;
                        }
                        copy!(to, &*value, value);
                    }
                    I::StoreShared { a, cell } => {
                        expect!(Value::Cell(cell) = &slot!(cell));
                        let mut contents = cell.0.borrow_mut();
                        transfer!(*contents, &slot!(a));
                    }

                    I::Add { .. } => {
                        again!(Add, SetField, LoopNext, Return);
                    }
                    I::AddInt { .. } => {
                        again!(AddInt, Call, LoopNext);
                    }
                    I::AddDouble { to, a, k } => with_double!(to, a, k, numbers::add),
                    I::Subtract { .. } => {
                        again!(Subtract, SetField, Add);
                    }
                    I::SubtractFromInt { to, a, n } => {
                        with_int!(to, a, n, |a, n: i64| n.checked_sub(a), |a, n| numbers::subtract(
                            n, a
                        ))
                    }
                    I::SubtractFromDouble { to, a, k } => {
                        with_double!(to, a, k, |a, k| numbers::subtract(k, a))
                    }
                    I::Multiply { .. } => {
                        again!(Multiply, Multiply, Subtract, Add);
                    }
                    I::MultiplyInt { to, a, n } => {
                        with_int!(to, a, n, i64::checked_mul, numbers::multiply);
                        then!(Multiply, AddInt);
                    }
                    I::MultiplyDouble { to, a, k } => {
                        with_double!(to, a, k, numbers::multiply);
                        then!(Add);
                    }
                    I::Divide { to, a, b } => arithmetic!(
                        to,
                        &slot!(a),
                        &slot!(b),
                        numbers::divide_evenly,
                        numbers::divide
                    ),
                    I::DivideByInt { to, a, n } => {
                        with_int!(to, a, n, numbers::divide_evenly, numbers::divide)
                    }
                    I::DivideByDouble { to, a, k } => with_double!(to, a, k, numbers::divide),
                    I::FloorDivide { to, a, b } => {
                        on_ints!(to, a, &slot!(b), numbers::floor_divide)
                    }
                    I::FloorDivideInt { to, a, n } => {
                        on_ints!(to, a, &Int(n.into()), numbers::floor_divide)
                    }
                    I::Modulo { to, a, b } => on_ints!(to, a, &slot!(b), numbers::modulo),
                    I::ModuloInt { to, a, n } => {
                        on_ints!(to, a, &Int(n.into()), numbers::modulo);
                        then!(Add);
                    }
                    I::ShiftRight { to, a, bits } => {
                        on_ints!(to, a, &Int(bits.into()), |a: i64, bits| Some(a >> bits))
                    }
                    I::Mask { to, a, n } => {
                        on_ints!(to, a, &Int(n.into()), |a: i64, n| Some(a & n))
                    }
                    I::Bitwise { to, a, b, operator } => {
                        on_ints!(to, a, &slot!(b), |a, b| numbers::bitwise(operator, a, b))
                    }
                    I::Negate { to, a } => {
                        with_int!(to, a, -1, i64::checked_mul, numbers::multiply)
                    }
                    I::Compare { to, a, b, operator } => set!(
                        to,
                        Bool(operator.accepts(or_miss!(numbers::order(&slot!(a), &slot!(b)))))
                    ),

                    I::Jump { target } => ip = target as usize,
                    I::Loop { target } => {
                        poll!();
                        ip = target as usize;
                    }
                    I::JumpIf { .. } => {
                        again!(JumpIf, LoopNext);
                    }
                    I::JumpIfNil { a, when, target } => {
                        jump_if!(matches!(slot!(a), Value::Nil) == when, target)
                    }
                    I::JumpIfEqual { a, b, when, target } => {
                        if let (Int(a), Int(b)) = (&slot!(a), &slot!(b)) {
                            jump_if!((a == b) == when, target);
                        } else {
                            jump_if!(call_out!(heap::equal(&slot!(a), &slot!(b))) == when, target);
                        }
                    }
                    I::JumpIfIn { a, b, when, target } => {
                        jump_if!(call_out!(heap::contains(&slot!(b), &slot!(a))) == when, target)
                    }
                    I::JumpIfMaskIsZero { a, when, n } => {
                        expect!(
                            (
                                &Int(a),
                                &I::JumpIfEqualInt { target, .. }
                                    | &I::JumpIfNotEqualInt { target, .. }
                            ) = (&slot!(a), &instructions[ip])
                        );
                        ip += 1;
                        jump_if!((a & i64::from(n) == 0) == when, target);
                    }
                    I::JumpIfLess { a, b, target } => compare!(a, <, b, target),
                    I::JumpIfLessEqual { a, b, target } => compare!(a, <=, b, target),
                    I::JumpIfEqualInt { a, n, target } => compare_int!(a, ==, n, target),
                    I::JumpIfNotEqualInt { a, n, target } => compare_int!(a, !=, n, target),
                    I::JumpIfLessInt { a, n, target } => compare_int!(a, <, n, target),
                    I::JumpIfLessEqualInt { a, n, target } => {
                        compare_int!(a, <=, n, target);
                        then!(LoopNext);
                    }
                    I::JumpIfGreaterInt { a, n, target } => compare_int!(a, >, n, target),
                    I::JumpIfGreaterEqualInt { a, n, target } => {
                        compare_int!(a, >=, n, target);
                        then!(Return);
                    }
                    I::StartCount { state, has_step, inclusive } => {
                        expect!(
                            (&Int(start), &Int(end), &Int(step)) = (
                                &slot!(state),
                                &slot!(state + 1),
                                if has_step { &slot!(state + 2) } else { &Int(1) }
                            )
                        );
                        let [_, step, stop] = or_miss!(counted_loop(start, end, step, inclusive));
                        set!(state + 1, Int(step));
                        set!(state + 2, Int(stop));
                        ip += 1;
                    }
                    I::StartList { state, a } => {
                        expect!(List(list) = &slot!(a));
                        set!(state + 1, List(Rc::clone(list)));
                        set!(state, Int(0));
                        slot!(state + 2).set(Value::Nil);
                    }
                    I::Next { to, state, target } => {
                        next!(to, state, (), ip = target as usize, break)
                    }
                    I::LoopNext { .. } => {
                        again!(LoopNext);
                    }
                    I::Index { to, index, place } => {
                        if let (List(list), &Int(index)) = (&at!(place), &slot!(index)) {
                            let items = list.items.borrow();
                            copy!(to, or_miss!(items.get(index as usize)), items);
                        } else {
                            call_out!(heap::index(window, below, to, place, index, None));
                        }
                        then!(JumpIf);
                    }
                    I::Get { to, key, default, place } => {
                        call_out!(heap::index(window, below, to, place, key, Some(default)))
                    }
                    I::IndexInt { to, n, place } => {
                        expect!(List(list) = &at!(place));
                        let items = list.items.borrow();
                        let index = if n < 0 {
                            items.len().wrapping_add_signed(n.into())
                        } else {
                            n as usize
                        };
                        copy!(to, or_miss!(items.get(index)), items);
                    }
                    I::IndexTwice { to, row, column, place } => {
                        expect!(
                            (List(grid), &Int(row), &Int(column)) =
                                (&at!(place), &slot!(row), &slot!(column))
                        );
                        let rows = grid.items.borrow();
                        expect!(Some(List(row)) = rows.get(row as usize));
                        let items = row.items.borrow();
                        copy!(to, or_miss!(items.get(column as usize)), items, rows);
                        ip += 1;
                        then!(Multiply, Add);
                    }
                    I::SetIndex { .. } => {
                        again!(SetIndex, LoopNext);
                    }
                    I::Field { .. } => {
                        again!(Field, Field, Multiply);
                    }
                    I::SetField { .. } => {
                        again!(SetField, LoopNext, Field);
                    }
                    I::Call { .. } => {
                        again!(Call);
                    }
                    I::Return { .. } => {
                        again!(Return);
                    }
                    I::CallBuiltin { to, first, count, global } => {
                        cold_path();
                        expect!(
                            Some(&Builtin { body: Body::Plain(body), .. }) =
                                builtins[global as usize]
                        );
                        let arguments = &mut window[usize::from(first)..][..count.into()];
                        let result = body(Args::new(arguments, &[], context))
                            .inspect_err(|_| frame.ip = ip as u32)?;
                        arguments.iter_mut().for_each(Value::release);
                        slot!(to).set(result);
                    }

                    I::Length { to, place } => set!(
                        to,
                        Int(or_miss!(
                            at!(place).length().and_then(|length| length.try_into().ok())
                        ))
                    ),
                    I::Push { to, a, place } => {
                        let (list, room) = match &at!(place) {
                            List(list) => (&**list, limits::ITEMS),
                            Value::Stack(stack) => (
                                &stack.list,
                                stack.capacity.unwrap_or(usize::MAX).min(limits::ITEMS),
                            ),
                            _ => break,
                        };
                        or_miss!((list.len() < room).then_some(()));
                        let mut items = list.items.borrow_mut();
                        if items.len() == items.capacity() {
                            cold_path();
                            items.reserve(1);
                        }
                        assert!(items.len() < items.capacity());
                        let item = items.push_mut(Value::Nil);
                        transfer!(*item, &slot!(a));
                        drop(items);
                        slot!(to).set(Value::Nil);
                        then!(LoopNext);
                    }
                    I::Abs { to, a } => {
                        with_int!(to, a, 0, |a: i64, _| a.checked_abs(), |a: f64, _| Some(a.abs()))
                    }
                    I::Sqrt { to, a } => {
                        expect!(Float(x @ 0.0..) = slot!(a));
                        set!(to, Float(x.sqrt()));
                    }
                    I::Float { to, a } => set!(
                        to,
                        Float(or_miss!(
                            numbers::as_double(&slot!(a))
                                .filter(|_| context.precision() <= DOUBLE_DIGITS)
                        ))
                    ),
                    I::Round { to, a, mode } => match slot!(a) {
                        Int(n) => set!(to, Int(n)),
                        Float(x) => set!(to, Int(or_miss!(mode.of_double(x)))),
                        _ => break,
                    },
                    I::Extreme { to, a, b, is_max } => {
                        let order = or_miss!(numbers::order(&slot!(b), &slot!(a)));
                        copy!(
                            to,
                            &slot!(if (is_max && order.is_gt()) || (!is_max && order.is_lt()) {
                                b
                            } else {
                                a
                            })
                        );
                    }
                }
            }
            frame.ip = ip as u32;
            return Ok(true);
        }
    }
}
