//! Divisibility, counting and primes.

use crate::number::{Number, primes_up_to};
use crate::value::{Args, Builtin, List, Result, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::numeric("gcd(xs, more...)", gcd)
        .or_lists()
        .doc("The greatest common divisor of a list, or of several ints.")
        .example("gcd(12, 18, 27)", "3"),
    Builtin::numeric("lcm(xs, more...)", lcm)
        .or_lists()
        .doc("The least common multiple of a list, or of several ints.")
        .example("lcm(1..10)", "2520"),
    Builtin::numeric("factorial(n)", |args| Ok(args.number(0)?.factorial(args.context)?.into()))
        .doc("The same as `n!`.")
        .example("factorial(5)", "120"),
    Builtin::numeric("choose(n, k)", |args| {
        Ok(args.number(0)?.combinations(&args.number(1)?, args.context)?.into())
    })
    .doc("The ways to pick k things from n, in no order.")
    .example("choose(52, 5)", "2598960"),
    Builtin::numeric("perm(n, k)", |args| {
        Ok(args.number(0)?.permutations(&args.number(1)?, args.context)?.into())
    })
    .doc("The ways to pick k things from n, in order.")
    .example("perm(10, 3)", "720"),
    Builtin::numeric("isqrt(n)", |args| Ok(args.number(0)?.isqrt(args.context)?.into()))
        .doc("The square root, rounded down.")
        .example("isqrt(99)", "9"),
    Builtin::numeric("powmod(base, exponent, modulus)", |args| {
        Ok(args.number(0)?.powmod(&args.number(1)?, &args.number(2)?, args.context)?.into())
    })
    .doc("A power's remainder, without the power. A negative exponent takes the inverse.")
    .example("powmod(3, -1, 7)", "5"),
    Builtin::numeric("is_prime(n)", |args| Ok(args.number(0)?.is_prime(args.context)?.into()))
        .doc("Whether an int is prime.")
        .example("is_prime(2^61 - 1)", "true"),
    Builtin::numeric("next_prime(n)", |args| Ok(args.number(0)?.next_prime(args.context)?.into()))
        .doc("The first prime above n.")
        .example("next_prime(100)", "101"),
    Builtin::numeric("primes(limit)", primes)
        .doc("The primes up to and including a limit.")
        .example("primes(13)", "[2, 3, 5, 7, 11, 13]"),
    Builtin::numeric("factor(n)", |args| {
        Ok(Value::from_iter(args.number(0)?.factors(args.context)?))
    })
    .doc("The prime factors, in order.")
    .example("factor(12)", "[2, 2, 3]"),
    Builtin::numeric("divisors(n)", |args| {
        Ok(Value::from_iter(args.number(0)?.divisors(args.context)?))
    })
    .doc("The positive divisors, in order.")
    .example("divisors(28)", "[1, 2, 4, 7, 14, 28]"),
    Builtin::numeric("digits(n)", digits)
        .doc("The decimal digits of an int, without its sign.")
        .example("digits(153)", "[1, 5, 3]"),
    Builtin::numeric("bit_count(n)", |args| Ok(args.number(0)?.bit_count()?.into()))
        .doc("How many bits are 1, ignoring the sign.")
        .example("bit_count(0b1011)", "3"),
    Builtin::numeric("bit_length(n)", |args| Ok(args.number(0)?.bit_length()?.into()))
        .doc("How many bits it takes to write, ignoring the sign.")
        .example("bit_length(256)", "9"),
];

fn gcd(args: Args<'_>) -> Result<Value> {
    args.list_or_several()?
        .try_fold(Number::Int(0), |common, item| Ok(common.gcd(&item?.number()?, args.context)?))
        .map(Value::from)
}

fn lcm(args: Args<'_>) -> Result<Value> {
    args.list_or_several()?
        .kept()?
        .try_fold(Number::Int(1), |common, item| Ok(common.lcm(&item?.number()?, args.context)?))
        .map(Value::from)
}

fn primes(args: Args<'_>) -> Result<Value> {
    let budget = &args.context.budget;
    primes_up_to(args[0].integer()?.max(0) as u64, budget)?
        .map(|prime| Ok(budget.step().map(|()| Value::Int(prime as i64))?))
        .collect()
}

fn digits(args: Args<'_>) -> Result<Value> {
    let list = |text: &str| List::of(text.bytes().map(|digit| Value::Int((digit - b'0').into())));
    if let Value::Int(n) = args[0] {
        return Ok(Value::List(list(itoa::Buffer::new().format(n.unsigned_abs()))));
    }
    args[0].integer()?;
    crate::value::claim_items(args.number(0)?.size_in_digits())?;
    Ok(Value::List(list(&args.number(0)?.abs_stored().to_text(args.context)?)))
}
