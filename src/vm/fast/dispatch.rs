//! Which function runs each opcode, and each run of them.

use super::cursor::{Cursor, Outcome, retry, run_first};
use super::{bounds, calls, jumps, lists, maps, numbers, runs, variables};
use crate::base::Binary;
use crate::bytecode::slots::{CallKind, FastCode, Instruction, OPCODES, Opcode};
use crate::value::Value;
use crate::value::fast_code::{Handler, Linked, Machine, Pause, Reason};
use crate::vm::optimizer::Run;

/// Inlined into each handler, where the opcode is a constant, so that only its own arm is left.
#[cfg_attr(not(debug_assertions), inline(always))]
fn execute(opcode: Opcode, cursor: Cursor<'_, '_>) -> Outcome {
    let n = cursor.this.n;
    match opcode {
        Opcode::Plain => None,
        Opcode::Statement => cursor.call_out(|cursor| {
            cursor.context().checks.renew();
            cursor.pause(Reason::Resume)
        }),

        Opcode::Copy => variables::copy(cursor),
        Opcode::Take => variables::take(cursor),
        Opcode::LoadInt => cursor.put(Value::Int, n),
        Opcode::LoadBool => cursor.put(Value::Bool, n != 0),
        Opcode::LoadNil => cursor.put(|()| Value::Nil, ()),
        Opcode::LoadConstant => variables::load_constant(cursor),
        Opcode::Load => variables::load(cursor),
        Opcode::StoreGlobal => variables::store_global(cursor),
        Opcode::LoadShared => variables::load_shared(cursor),
        Opcode::StoreShared => variables::store_shared(cursor),

        Opcode::Calculate(operator, form) => numbers::calculate(cursor, operator, form),
        Opcode::DivideAndRound(form) => numbers::divide_and_round(cursor, form),
        Opcode::Swap => variables::swap(cursor),
        Opcode::Negate => numbers::of_one(cursor, i64::checked_neg, |x| -x),

        Opcode::Jump => cursor.jump(),
        Opcode::Loop => jumps::repeat(cursor),
        Opcode::LoopUnless(operator, form) => jumps::repeat_unless(cursor, operator, form),
        Opcode::JumpIfHolds(operator, form) => jumps::if_holds(cursor, operator, form),
        Opcode::JumpIf(when) => jumps::if_truth(cursor, when),
        Opcode::JumpIfNil(when) => jumps::if_nil(cursor, when),
        Opcode::JumpIfText(when) => jumps::if_text(cursor, when),
        Opcode::JumpIfIn(when) => maps::jump_if_in(cursor, when),
        Opcode::JumpIfGiven => jumps::if_given(cursor),
        Opcode::StartCount(inclusive) => jumps::start_count(cursor, inclusive),
        Opcode::StartList => jumps::start_list(cursor),
        Opcode::StartRows => cursor.call_out(jumps::start_rows),
        Opcode::Next => jumps::next(cursor),
        Opcode::LoopNext => jumps::repeat_with_next(cursor),

        Opcode::Index => lists::index(cursor),
        Opcode::IndexInt => lists::index_by_constant(cursor),
        Opcode::IndexTwice => lists::index_twice(cursor),
        Opcode::IndexShared => lists::index_shared(cursor),
        Opcode::SetIndex => lists::set_index(cursor),
        Opcode::SetIndexTwice => lists::set_index_twice(cursor),
        Opcode::Field => maps::field(cursor),
        Opcode::SetField => maps::set_field(cursor),
        Opcode::List => cursor.call_out(lists::make),
        Opcode::Unpack => cursor.call_out(lists::unpack),

        Opcode::Call(CallKind::FromTopLevel) | Opcode::CallNamed(CallKind::FromTopLevel) => {
            cursor.resume_for(Reason::Call)
        }
        Opcode::Call(kind) => calls::call(cursor, kind, false),
        Opcode::CallNamed(kind) => calls::call(cursor, kind, true),
        Opcode::Recurse(kind) => calls::recurse(cursor, kind),
        Opcode::CallBuiltin => cursor.call_out(calls::builtin),
        Opcode::Return => calls::give_result(cursor),
        Opcode::Closure => cursor.call_out(calls::make_closure),

        Opcode::Length => lists::measure(cursor, Value::Int),
        Opcode::LengthShared => lists::measure_shared(cursor),
        Opcode::IsEmpty => lists::measure(cursor, |length| Value::Bool(length == 0)),
        Opcode::Push => lists::push(cursor),
        Opcode::Append => lists::append(cursor),
        Opcode::Pop => lists::pop(cursor),
        Opcode::Peek => lists::peek(cursor),
        Opcode::Get => maps::get(cursor),
        Opcode::AddToEntry(form) => maps::add_to_entry(cursor, form),
        Opcode::Abs => numbers::of_one(cursor, i64::checked_abs, f64::abs),
        Opcode::Sqrt => numbers::square_root(cursor),
        Opcode::Apply(function) => numbers::apply(cursor, function),
        Opcode::Float => numbers::to_float(cursor),
        Opcode::Round(mode) => numbers::round(cursor, mode),
        Opcode::Min(has_third) => numbers::extreme(cursor, Binary::LessEqual, has_third),
        Opcode::Max(has_third) => numbers::extreme(cursor, Binary::GreaterEqual, has_third),
    }
}

fn handler<const NUMBER: usize>(
    code: &[Linked],
    stack: &mut [Value],
    machine: &mut Machine<'_>,
) -> Pause {
    run_first(code, stack, machine, |cursor| execute(const { OPCODES[NUMBER] }, cursor), retry)
}

fn run_handler<const NUMBER: usize>(
    code: &[Linked],
    stack: &mut [Value],
    machine: &mut Machine<'_>,
) -> Pause {
    run_first(code, stack, machine, runs::perform::<NUMBER>, one_by_one)
}

/// Runs just the first instruction of a run.
#[inline(never)]
fn one_by_one(code: &[Linked], stack: &mut [Value], machine: &mut Machine<'_>) -> Pause {
    HANDLERS[usize::from(code[0].number)](code, stack, machine)
}

/// Spells out `[f::<0>, f::<1>, …]`, doubling the list for each bit.
macro_rules! numbered {
    ($f:ident [$($number:expr),+]) => { [$($f::<{ $number }>),+] };
    ($f:ident [$($number:expr),+] $bit:literal $($bits:literal)*) => {
        numbered!($f [$($number,)+ $($number + $bit),+] $($bits)*)
    };
}

static HANDLERS: [Handler; 256] = numbered!(handler [0] 1 2 4 8 16 32 64 128);
static RUN_HANDLERS: [Handler; 640] = numbered!(run_handler [0, 1, 2, 3, 4] 5 10 20 40 80 160 320);
const _: () = assert!(Run::COUNT <= RUN_HANDLERS.len());

/// Gives each instruction its function.
pub(in crate::vm) fn link(code: FastCode) -> FastCode<Linked> {
    let loops = code.plans.iter().enumerate();
    let lengths = loops.filter_map(|(at, plan)| (at + 1).checked_sub(plan.target? as usize));
    let pause_mask = bounds::pause_mask(lengths.fold(1, usize::max));
    code.link(|instruction, run| {
        let number = OPCODES.iter().position(|&listed| listed == instruction.opcode);
        let number = number.expect("every opcode is listed");
        Linked {
            handler: run.map_or(HANDLERS[number], |run| RUN_HANDLERS[usize::from(run)]),
            instruction: Instruction { number: number as u8, pause_mask, ..instruction },
        }
    })
}
