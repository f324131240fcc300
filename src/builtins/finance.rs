//! Loans and investments, with a spreadsheet's arguments and signs: what is paid out is negative.

use crate::base::Binary;
use crate::number::{Context, End, Formula, Number, Problem};
use crate::value::{Args, Builtin, Measure, Result, RuntimeError, Truth, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::plain("pmt(rate, periods, present, future?, at_start?)", |args| annuity(args, PAYMENT))
        .doc("The payment for each period. `at_start` is 1 or `true` if payments begin a period.")
        .example("round(pmt(5% / 12, 360, $250_000), 2)", "-$1342.05"),
    Builtin::plain("pv(rate, periods, payment, future?, at_start?)", |args| annuity(args, PRESENT))
        .doc("What equal payments are worth now.")
        .example("pv(10%, 2, -121)", "210"),
    Builtin::plain("fv(rate, periods, payment, present?, at_start?)", |args| annuity(args, FUTURE))
        .doc("What equal payments are worth at their end.")
        .example("fv(10%, 2, -100)", "210"),
    Builtin::plain("npv(rate, flows...)", npv)
        .doc("What cash flows are worth now. The first is one period away.")
        .example("npv(10%, [110, 121])", "200"),
    Builtin::plain("irr(flows, guess?)", irr)
        .doc("The rate at which cash flows are worth nothing. If several fit, `guess` picks the nearest.")
        .example("irr([-100, 110])", "0.1"),
];

/// The three amounts of an annuity, in the order in which the builtins take two of them.
const PAYMENT: usize = 0;
const PRESENT: usize = 1;
const FUTURE: usize = 2;

/// 1 plus a rate.
fn growth(args: Args<'_>) -> Result<Formula<'_>> {
    let growth = args.context.formula(args.number(0)?) + 1;
    if growth.sign()? > 0 {
        Ok(growth)
    } else {
        Err(RuntimeError::new("a rate must be above -100%"))
    }
}

/// Finds one amount from the other two. At the end of the last period, their values add up to zero.
fn annuity(args: Args<'_>, wanted: usize) -> Result<Value> {
    let (context, step, periods) =
        (args.context, growth(args)?, args.context.formula(args.number(1)?));
    let (whole, rate) = (step.with(&periods, Number::power), step.clone() - 1);
    let each = if rate.sign()? == 0 { periods } else { (whole.clone() - 1) / rate };
    let each = match args.get(4) {
        None | Some(Value::Int(0) | Value::Bool(Truth::False)) => each,
        Some(Value::Int(1) | Value::Bool(Truth::True)) => each * step,
        Some(other) => {
            return Err(other.is_not("0 for payments at a period's end, or 1 for its start"));
        }
    };
    let mut weights = vec![each, whole, context.int(1)];
    let (weight, mut money, mut total) =
        (weights.remove(wanted), Measure::default(), context.int(0));
    for (amount, weight) in args.values[2..].iter().zip(weights) {
        total = total + weight * context.formula(money.amount(amount, context)?.number()?);
    }
    Ok(money.value((-total / weight).value?))
}

fn amounts(
    flows: crate::value::Items<'_>,
    money: &mut Measure,
    context: &Context,
) -> Result<Vec<Number>> {
    flows.convert(|flow| money.amount(&flow, context)?.number())
}

/// The first number, plus the second times `x`, plus the third times `x` squared, and so on.
fn polynomial(
    terms: &[Number],
    x: &Number,
    context: &Context,
) -> std::result::Result<Number, crate::number::NumberError> {
    terms.iter().rev().try_fold(Number::Int(0), |sum, term| {
        sum.multiply(x, context)?.apply(Binary::Add, term, context)
    })
}

fn npv(args: Args<'_>) -> Result<Value> {
    let (context, mut money, mut flows) = (args.context, Measure::default(), vec![Number::Int(0)]);
    for index in 1..args.values.len() {
        flows.extend(amounts(
            args.with(&args.values[index..=index]).list_or_several()?,
            &mut money,
            context,
        )?);
    }
    let discount = (context.int(1) / growth(args)?).value?;
    Ok(money.value(polynomial(&flows, &discount, context)?))
}

fn irr(args: Args<'_>) -> Result<Value> {
    let context = args.context;
    let mut flows = amounts(args.items(0)?, &mut Measure::default(), context)?;
    if !flows.iter().any(Number::is_negative) || !flows.iter().any(|it| it.stored_sign() > 0) {
        return Err(RuntimeError::new(
            "a rate of return needs both a negative and a positive flow",
        ));
    }
    // The flows are a polynomial in 1 / (1 + rate), and backwards in 1 + rate. One of those is at most 1.
    let mut rates = Vec::new();
    for is_loss in [false, true] {
        let terms = &flows[flows.iter().take_while(|it| it.is_zero()).count()..];
        let worth = |x: Number| polynomial(terms, &x, context).map(Some);
        for root in
            Problem::new(&worth, context).all_roots([0, 1].map(|it| End::At(Number::Int(it))))?
        {
            let root = context.formula(root);
            let rate = if is_loss { root } else { context.int(1) / root } - 1;
            rates.extend((!is_loss || rate.sign()? < 0).then_some(rate.value?));
        }
        flows.reverse();
    }
    let rough = |rate: &Number| rate.stored_f64().unwrap_or(f64::MAX);
    if let Some(guess) = args.get(1).map(Value::number).transpose()? {
        let distance = |rate: &Number| (rough(rate) - rough(&guess)).abs();
        rates =
            Vec::from_iter(rates.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))));
    }
    match &rates[..] {
        [rate] => Ok(rate.clone().into()),
        [] => Err(RuntimeError::new("no rate makes these flows worth nothing")),
        several => {
            let shown: Vec<_> =
                several.iter().map(|it| format!("{:.4}%", 100.0 * rough(it))).collect();
            Err(RuntimeError::new(format!("several rates fit these flows: {}", shown.join(", ")))
                .hint("give a guess as the second argument"))
        }
    }
}
