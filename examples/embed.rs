//! Prices an order with a formula that a user could have typed: `cargo run --example embed`.

use stackcalc::{Error, Interpreter, Value};

fn main() -> Result<(), Error> {
    let mut calc = Interpreter::new();
    calc.set_output(std::io::stdout());
    calc.set_max_steps(Some(100_000));
    calc.register("vat_rate", |args| match args {
        [country] if String::try_from(country)? == "DE" => "0.19".parse(),
        _ => Err(Error::new("there is no rate for that country")),
    });

    let formula = calc.compile("round(price * quantity * (1 + vat_rate('DE')), 2)")?;
    calc.set("price", "19.99".parse::<Value>()?);
    for quantity in [1, 10, 250] {
        calc.set("quantity", quantity);
        println!("{quantity:>3} cost {}", calc.run(&formula)?);
    }

    if let Err(error) = calc.eval("prise * 2") {
        print!("{}", error.render(false));
    }
    Ok(())
}
