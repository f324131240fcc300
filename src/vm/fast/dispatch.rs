//! Which function runs each opcode, and each run of them.

use super::turn::{Outcome, Turn, retry, take_turn};
use super::{bounds, calls, jumps, lists, maps, numbers, runs, variables};
use crate::operator::Binary;
use crate::optimizer::{CallKind, FastCode, Instruction, OPCODES, Opcode, Run};
use crate::value::Value;
use crate::value::machine::{Handler, Linked, Machine, Pause, Reason};

/// Inlined into each handler, where the opcode is a constant, so that only its own arm is left.
#[cfg_attr(not(debug_assertions), inline(always))]
fn execute(opcode: Opcode, turn: Turn<'_, '_>) -> Outcome {
    let n = turn.this.n;
    match opcode {
        Opcode::Plain => None,
        Opcode::Statement => turn.call_out(|turn| {
            turn.context().checks.renew();
            turn.pause(Reason::Resume)
        }),

        Opcode::Copy => variables::copy(turn),
        Opcode::Take => variables::take(turn),
        Opcode::LoadInt => turn.put(Value::Int, n),
        Opcode::LoadBool => turn.put(Value::Bool, n != 0),
        Opcode::LoadNil => turn.put(|()| Value::Nil, ()),
        Opcode::LoadConstant => variables::load_constant(turn),
        Opcode::Load => variables::load(turn),
        Opcode::StoreGlobal => variables::store_global(turn),
        Opcode::LoadShared => variables::load_shared(turn),
        Opcode::StoreShared => variables::store_shared(turn),

        Opcode::Calculate(operator, form) => numbers::calculate(turn, operator, form),
        Opcode::Negate => numbers::of_one(turn, i64::checked_neg, |x| -x),

        Opcode::Jump => turn.jump(),
        Opcode::Loop => jumps::repeat(turn),
        Opcode::LoopUnless(operator, form) => jumps::repeat_unless(turn, operator, form),
        Opcode::JumpIfHolds(operator, form) => jumps::if_holds(turn, operator, form),
        Opcode::JumpIf(when) => jumps::if_truth(turn, when),
        Opcode::JumpIfNil(when) => jumps::if_nil(turn, when),
        Opcode::JumpIfText(when) => jumps::if_text(turn, when),
        Opcode::JumpIfIn(when) => maps::jump_if_in(turn, when),
        Opcode::StartCount(inclusive) => jumps::start_count(turn, inclusive),
        Opcode::StartList => jumps::start_list(turn),
        Opcode::Next => jumps::next(turn),
        Opcode::LoopNext => jumps::repeat_with_next(turn),

        Opcode::Index => lists::index(turn),
        Opcode::IndexInt => lists::index_by_constant(turn),
        Opcode::IndexTwice => lists::index_twice(turn),
        Opcode::IndexShared => lists::index_shared(turn),
        Opcode::SetIndex => lists::set_index(turn),
        Opcode::SetIndexTwice => lists::set_index_twice(turn),
        Opcode::Field => maps::field(turn),
        Opcode::SetField => maps::set_field(turn),
        Opcode::List => turn.call_out(lists::make),
        Opcode::Unpack => turn.call_out(lists::unpack),

        Opcode::Call(CallKind::FromTopLevel) => turn.resume_for(Reason::Call),
        Opcode::Call(kind) => calls::call(turn, kind),
        Opcode::Recurse(kind) => calls::recurse(turn, kind),
        Opcode::CallBuiltin => turn.call_out(calls::builtin),
        Opcode::Return => calls::give_result(turn),
        Opcode::Closure => turn.call_out(calls::make_closure),

        Opcode::Length => lists::measure(turn, Value::Int),
        Opcode::LengthShared => lists::measure_shared(turn),
        Opcode::IsEmpty => lists::measure(turn, |length| Value::Bool(length == 0)),
        Opcode::Push => lists::push(turn),
        Opcode::Pop => lists::pop(turn),
        Opcode::Peek => lists::peek(turn),
        Opcode::Get => maps::get(turn),
        Opcode::AddToEntry(form) => maps::add_to_entry(turn, form),
        Opcode::Abs => numbers::of_one(turn, i64::checked_abs, f64::abs),
        Opcode::Sqrt => numbers::square_root(turn),
        Opcode::Apply(function) => numbers::apply(turn, function),
        Opcode::Float => numbers::to_float(turn),
        Opcode::Round(mode) => numbers::round(turn, mode),
        Opcode::Min => numbers::extreme(turn, Binary::LessEqual),
        Opcode::Max => numbers::extreme(turn, Binary::GreaterEqual),
    }
}

fn handler<const NUMBER: usize>(
    code: &[Linked],
    stack: &mut [Value],
    machine: &mut Machine<'_>,
) -> Pause {
    take_turn(code, stack, machine, |turn| execute(const { OPCODES[NUMBER] }, turn), retry)
}

fn run_handler<const NUMBER: usize>(
    code: &[Linked],
    stack: &mut [Value],
    machine: &mut Machine<'_>,
) -> Pause {
    take_turn(code, stack, machine, runs::perform::<NUMBER>, one_by_one)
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
