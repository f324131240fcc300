//! Which function runs each opcode, and each run of them.

use super::cursor::{Cursor, Outcome, retry, run_first};
use super::variables::{assigned, cell};
use super::{bounds, calls, jumps, lists, maps, numbers, runs, variables};
use crate::base::Binary;
use crate::bytecode::Op;
use crate::bytecode::slots::{Instruction, OPCODES, Opcode};
use crate::value::fast_code::{FastCode, Handler, Linked, Machine, Pause, Reason, Window};
use crate::value::{Point, Value};
use crate::vm::optimizer::Run;

/// Inlined into each handler, where the opcode is a constant, so that only its own arm is left.
#[inline(always)]
fn execute<const NUMBER: usize>(mut cursor: Cursor<'_, '_>) -> Outcome {
    if const { matches!(OPCODES[NUMBER], Opcode::Calculate(..)) } {
        return numbers::calculate::<NUMBER>(cursor);
    }
    let n = cursor.this.n;
    let result = match const { OPCODES[NUMBER] } {
        Opcode::Plain => return None,
        Opcode::Copy => cursor.a().share(),
        Opcode::Take => variables::take_a(&mut cursor),
        Opcode::LoadInt => Value::Int(n),
        Opcode::LoadBool => Value::bool(n != 0),
        Opcode::LoadConstant => cursor.machine.code.constants.get(n as usize)?.share(),
        Opcode::Load => assigned(cursor.place()?)?,
        Opcode::LoadShared => assigned(&*cell(&cursor)?.slot()?)?,
        Opcode::IndexInt => lists::from_either_end(cursor.place()?, n)?,
        Opcode::Peek => lists::last(cursor.place()?)?,
        Opcode::Get => maps::get(&cursor)?,
        Opcode::Negate => numbers::of_one(&cursor, i64::checked_neg, |x| -x)?,
        Opcode::Not if let Value::Bool(truth) = *cursor.a() => Value::bool(!truth.get()),
        Opcode::Not => return None,
        Opcode::Abs => numbers::of_one(&cursor, i64::checked_abs, f64::abs)?,
        Opcode::Sqrt => Value::float(numbers::plain_a(&cursor).filter(|&x| x >= 0.0)?.sqrt()),
        Opcode::Apply(function) => Value::float(function.of_double(numbers::plain_a(&cursor)?)?),
        Opcode::Float => numbers::to_float(&cursor)?,
        Opcode::Round(mode) => Value::Int(numbers::round(cursor.a(), mode)?),
        other => return steer(other, cursor),
    };
    cursor.put(result)
}

/// The instructions that do more than put a result in slot `to`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn steer(opcode: Opcode, mut cursor: Cursor<'_, '_>) -> Outcome {
    match opcode {
        Opcode::Statement => cursor.call_out(|cursor| {
            cursor.context().checks.renew();
            cursor.pause(Reason::Resume)
        }),
        Opcode::StoreGlobal => variables::store_global(cursor),
        Opcode::StoreShared => variables::store_shared(cursor),
        Opcode::Release if !cursor.row().iter().any(Value::owns_heap) => cursor.next(),
        Opcode::Release => cursor.call_out(|mut cursor| {
            cursor.row().iter_mut().for_each(Value::release);
            cursor.pause(Reason::Resume)
        }),
        Opcode::Swap => variables::swap(cursor),

        Opcode::DivideAndRound(form, mode) => numbers::divide_and_round(cursor, form, mode),
        Opcode::Min(has_third) => numbers::extreme(cursor, Binary::LessEqual, has_third),
        Opcode::Max(has_third) => numbers::extreme(cursor, Binary::GreaterEqual, has_third),

        Opcode::Jump => cursor.jump(),
        Opcode::Loop => jumps::repeat(cursor),
        Opcode::LoopUnless(operator, form) => jumps::repeat_unless(cursor, operator, form),
        Opcode::JumpIfHolds(operator, form) => {
            numbers::compare(cursor, operator, form, |cursor, holds| cursor.jump_if(holds))
        }
        Opcode::JumpIf(when) if let Value::Bool(truth) = *cursor.a() => {
            cursor.jump_if(truth.get() == when)
        }
        Opcode::JumpIfNil(when) => jumps::if_a(cursor, |a| matches!(a, Value::Nil) == when),
        Opcode::JumpIfGiven => jumps::if_a(cursor, |a| !matches!(a, Value::Unset)),
        Opcode::JumpIfText(when) => jumps::if_text(cursor, when),
        Opcode::JumpIfIn(when) => maps::jump_if_in(cursor, when),
        Opcode::StartCount(inclusive) => jumps::start_count(cursor, inclusive),
        Opcode::StartList => jumps::start_list(cursor),
        Opcode::StartRows => cursor.call_out(jumps::start_rows),
        Opcode::Next => jumps::next(cursor),
        Opcode::LoopNext(is_count) => jumps::repeat_with_next(cursor, is_count),

        Opcode::Index => lists::index(cursor),
        Opcode::IndexTwice => lists::index_twice(cursor),
        Opcode::SetIndex => lists::set_index(cursor),
        Opcode::List => cursor.call_out(lists::make),
        Opcode::Key
            if !cursor.row().iter().any(Value::owns_heap)
                && let Some(point) = Point::of(cursor.row()) =>
        {
            cursor.put(Value::Point(point))
        }
        Opcode::Key => cursor.call_out(lists::make),
        Opcode::Slice(inclusive) => cursor.call_out(move |cursor| lists::slice(cursor, inclusive)),
        Opcode::SliceFrom => cursor.call_out(lists::slice_from),
        Opcode::Unpack => lists::unpack(cursor),
        Opcode::Length => lists::measure(cursor, Value::Int),
        Opcode::IsEmpty => lists::measure(cursor, |length| Value::bool(length == 0)),
        Opcode::Push => lists::push(cursor),
        Opcode::Append if let Value::List(_) = cursor.place()? => lists::push(cursor),
        Opcode::Pop => lists::pop(cursor),
        Opcode::Field => maps::field(cursor),
        Opcode::SetField => maps::set_field(cursor),
        Opcode::Record => cursor.call_out(maps::record),
        Opcode::AddToEntry(form) => maps::add_to_entry(cursor, form),

        Opcode::Call => cursor.pause(Reason::Call),
        Opcode::CallOrRecurse => calls::recurse(cursor),
        Opcode::Inline => calls::enter_inlined(cursor),
        Opcode::CallBuiltin(uses_up) => {
            cursor.call_out(move |cursor| calls::builtin(cursor, uses_up))
        }
        Opcode::Closure => cursor.call_out(|cursor| {
            let closure =
                cursor.machine.closure.prototype.close_child(cursor.this.n as usize, cursor.stack);
            cursor.finish(Ok(closure))
        }),
        Opcode::Return => calls::give(variables::take_a(&mut cursor), cursor),
        _ => None,
    }
}

fn handler<const NUMBER: usize>(
    code: &[Linked],
    stack: &mut Window,
    machine: &mut Machine<'_>,
) -> Pause {
    run_first(code, stack, machine, execute::<NUMBER>, retry)
}

fn run_handler<const NUMBER: usize>(
    code: &[Linked],
    stack: &mut Window,
    machine: &mut Machine<'_>,
) -> Pause {
    run_first(code, stack, machine, runs::perform::<NUMBER>, one_by_one)
}

/// Runs just the first instruction of a run.
#[inline(never)]
fn one_by_one(code: &[Linked], stack: &mut Window, machine: &mut Machine<'_>) -> Pause {
    HANDLERS[usize::from(code[0].number)](code, stack, machine)
}

/// Spells out `[f::<0>, f::<1>, …]`, doubling the list for each bit.
macro_rules! numbered {
    ($f:ident [$($number:expr),+]) => { [$($f::<{ $number }>),+] };
    ($f:ident [$($number:expr),+] $bit:literal $($bits:literal)*) => {
        numbered!($f [$($number,)+ $($number + $bit),+] $($bits)*)
    };
}

static HANDLERS: [Handler; OPCODES.len()] = numbered!(handler [0, 1, 2] 3 6 12 24 48 96);
static RUN_HANDLERS: [Handler; 512] = numbered!(run_handler [0] 1 2 4 8 16 32 64 128 256);
const _: () = assert!(Run::COUNT <= RUN_HANDLERS.len());

/// Gives each instruction its function.
pub(in crate::vm) fn link(mut code: FastCode) -> FastCode {
    let loops = code.plans.iter().enumerate();
    let lengths = loops.filter_map(|(at, plan)| (at + 1).checked_sub(plan.target? as usize));
    let pause_mask = bounds::pause_mask(lengths.fold(1, usize::max));
    for plan in code.plans.iter().chain([&Default::default()]) {
        let number = plan.opcode.number().expect("every opcode is listed");
        let takes_step = matches!(plan.op, Some(Op::Loop(_))) || plan.callee.is_some();
        let other = if takes_step { pause_mask } else { plan.instruction.other };
        let handler =
            plan.run.map_or(HANDLERS[usize::from(number)], |run| RUN_HANDLERS[usize::from(run)]);
        let instruction = Instruction { number, other, ..plan.instruction.clone() };
        code.instructions.push(Linked { handler, instruction });
    }
    code
}
