//! Physical constants, from CODATA 2022.

use std::rc::Rc;

use crate::base::Binary;
use crate::number::{Constant, Context, Number};
use crate::units::Unit;
use crate::value::operators::binary;
use crate::value::{Body, Builtin, Quantity, Result, Value};

macro_rules! constants {
    ($($name:literal $(or $symbol:literal)? = $amount:literal $unit:tt $shown:literal $doc:literal;)+) => {
        &[$(Builtin::new($name, Body::Made(|context| quantity($amount, &$unit, context)))
            .doc($doc)
            .example($name, concat!($amount, " ", $shown)),
        $(Builtin::new($symbol, Body::Made(|context| quantity($amount, &$unit, context)))
            .doc(concat!("The same as `", $name, "`."))
            .example(concat!($symbol, " == ", $name), "true"),)?)+
        Builtin::new("hbar", Body::Made(hbar))
            .doc("The Planck constant over 2π.")
            .example("hbar", "1.05457181764616e-34 J*s"),
        Builtin::new("stefan_boltzmann", Body::Made(stefan_boltzmann))
            .doc("The σ of black-body radiation.")
            .example("stefan_boltzmann", "5.67037441918443e-8 W/(m^2*K^4)")]
    };
}

pub(super) const ALL: &[Builtin] = constants! {
    "speed_of_light" or "c_0" = "299792458" [("m", 1), ("s", -1)] "m/s" "The speed of light in a vacuum. It is exact.";
    "planck" = "6.62607015e-34" [("J", 1), ("s", 1)] "J*s" "The Planck constant. It is exact.";
    "boltzmann" or "k_B" = "1.380649e-23" [("J", 1), ("K", -1)] "J/K" "The Boltzmann constant. It is exact.";
    "avogadro" or "N_A" = "602214076000000000000000" [("mol", -1)] "mol^-1" "The Avogadro constant. It is exact.";
    "gas_constant" = "8.31446261815324" [("J", 1), ("mol", -1), ("K", -1)] "J/(mol*K)" "The molar gas constant. It is exact.";
    "elementary_charge" or "q_e" = "1.602176634e-19" [("C", 1)] "C" "The charge of a proton. It is exact.";
    "standard_gravity" or "g_0" = "9.80665" [("m", 1), ("s", -2)] "m/s^2" "The standard acceleration of free fall. It is exact.";
    "gravitational_constant" = "6.6743e-11" [("m", 3), ("kg", -1), ("s", -2)] "m^3/(kg*s^2)" "Newton's G, which is measured to about 5 digits.";
    "electron_mass" or "m_e" = "9.1093837139e-31" [("kg", 1)] "kg" "The mass of an electron, which is measured to about 10 digits.";
    "proton_mass" or "m_p" = "1.67262192595e-27" [("kg", 1)] "kg" "The mass of a proton, which is measured to about 10 digits.";
    "neutron_mass" or "m_n" = "1.67492750056e-27" [("kg", 1)] "kg" "The mass of a neutron, which is measured to about 10 digits.";
    "faraday_constant" = "96485.3321233100184" [("C", 1), ("mol", -1)] "C/mol" "The charge of a mole of protons. It is exact.";
    "bohr_radius" or "a_0" = "5.29177210544e-11" [("m", 1)] "m" "The Bohr radius, which is measured to about 10 digits.";
    "rydberg_constant" or "R_inf" = "10973731.568157" [("m", -1)] "m^-1" "The Rydberg constant, which is measured to about 12 digits.";
    "vacuum_permittivity" or "epsilon_0" = "8.8541878188e-12" [("F", 1), ("m", -1)] "F/m" "The electric constant, which is measured to about 10 digits.";
    "vacuum_permeability" or "mu_0" = "0.00000125663706127" [("N", 1), ("A", -2)] "N/A^2" "The magnetic constant, which is measured to about 10 digits.";
};

fn quantity(amount: &str, unit: &[(&str, i32)], context: &Context) -> Result<Value> {
    Quantity::attach(&Number::parse(amount, context)?.into(), &Rc::new(Unit::of(unit)), context)
}

fn hbar(context: &Context) -> Result<Value> {
    let planck = quantity("6.62607015e-34", &[("J", 1), ("s", 1)], context)?;
    binary(Binary::Divide, &planck, &Constant::Tau.value(context)?.into(), context)
}

/// 2π⁵k⁴ / 15h³c²
fn stefan_boltzmann(context: &Context) -> Result<Value> {
    let power = |text, n| {
        Result::Ok(context.formula(
            Value::from(Number::parse(text, context)?).number()?.power(&Number::Int(n), context)?,
        ))
    };
    let pi = context.formula(Constant::Pi.value(context)?.power(&Number::Int(5), context)?);
    let amount = pi * 2 * power("1.380649e-23", 4)?
        / (power("6.62607015e-34", 3)? * power("299792458", 2)? * 15);
    Quantity::attach(
        &amount.value?.into(),
        &Rc::new(Unit::of(&[("W", 1), ("m", -2), ("K", -4)])),
        context,
    )
}
