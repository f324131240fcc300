//! Physical constants, from CODATA 2022.

use std::rc::Rc;

use crate::base::Binary;
use crate::number::{Constant, Context, Number};
use crate::units::Unit;
use crate::value::operators::binary;
use crate::value::{Body, Builtin, Quantity, Result, Value};

macro_rules! constants {
    ($($name:literal $amount:literal $unit:tt $shown:literal $doc:literal;)+) => {
        &[$(Builtin::new($name, Body::Made(|context| quantity($amount, &$unit, context)))
            .doc($doc)
            .example($name, concat!($amount, " ", $shown)),)+
        Builtin::new("hbar", Body::Made(hbar))
            .doc("The Planck constant over 2π.")
            .example("hbar", "1.05457181764616e-34 J*s")]
    };
}

pub(super) const ALL: &[Builtin] = constants! {
    "speed_of_light" "299792458" [("m", 1), ("s", -1)] "m/s" "The speed of light in a vacuum. It is exact.";
    "planck" "6.62607015e-34" [("J", 1), ("s", 1)] "J*s" "The Planck constant. It is exact.";
    "boltzmann" "1.380649e-23" [("J", 1), ("K", -1)] "J/K" "The Boltzmann constant. It is exact.";
    "avogadro" "602214076000000000000000" [("mol", -1)] "mol^-1" "The Avogadro constant. It is exact.";
    "gas_constant" "8.31446261815324" [("J", 1), ("mol", -1), ("K", -1)] "J/(mol*K)" "The molar gas constant. It is exact.";
    "elementary_charge" "1.602176634e-19" [("C", 1)] "C" "The charge of a proton. It is exact.";
    "standard_gravity" "9.80665" [("m", 1), ("s", -2)] "m/s^2" "The standard acceleration of free fall. It is exact.";
    "gravitational_constant" "6.6743e-11" [("m", 3), ("kg", -1), ("s", -2)] "m^3/(kg*s^2)" "Newton's G, which is measured to about 5 digits.";
    "electron_mass" "9.1093837139e-31" [("kg", 1)] "kg" "The mass of an electron, which is measured to about 10 digits.";
    "proton_mass" "1.67262192595e-27" [("kg", 1)] "kg" "The mass of a proton, which is measured to about 10 digits.";
    "vacuum_permittivity" "8.8541878188e-12" [("F", 1), ("m", -1)] "F/m" "The electric constant, which is measured to about 10 digits.";
    "vacuum_permeability" "0.00000125663706127" [("N", 1), ("A", -2)] "N/A^2" "The magnetic constant, which is measured to about 10 digits.";
};

fn quantity(amount: &str, unit: &[(&str, i32)], context: &Context) -> Result<Value> {
    Quantity::attach(&Number::parse(amount, context)?.into(), &Rc::new(Unit::of(unit)), context)
}

fn hbar(context: &Context) -> Result<Value> {
    let planck = quantity("6.62607015e-34", &[("J", 1), ("s", 1)], context)?;
    binary(Binary::Divide, &planck, &Constant::Tau.value(context)?.into(), context)
}
