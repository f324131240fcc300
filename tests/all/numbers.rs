//! Functions against mpmath, and primes against a sieve.

use num_rational::BigRational;
use num_traits::{Pow, Signed, Zero};

use crate::support::{output, report};

/// A decimal as an integer and a power of ten.
pub fn decimal(text: &str) -> (num_bigint::BigInt, i64) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, places)| places.len());
    (mantissa.replace('.', "").parse().unwrap(), exponent.parse::<i64>().unwrap() - places as i64)
}

/// Whether `shown` is within one unit in the last of `digits` significant digits of `truth`.
pub fn agrees(shown: &str, truth: &str, digits: usize) -> bool {
    let ((shown, shown_exponent), (truth, exponent)) = (decimal(shown), decimal(truth));
    let ten = |power: i64| BigRational::from_integer(10.into()).pow(power);
    if truth.is_zero() || (shown_exponent - exponent).abs() > 100_000 {
        return shown == truth && truth.is_zero();
    }
    let unit = ten(truth.abs().to_string().len() as i64 - digits as i64);
    (ten(shown_exponent - exponent) * shown - truth).abs() <= unit
}

#[test]
fn functions_agree_with_mpmath() {
    for row in include_str!("../mpmath.tsv").lines().filter(|row| !row.starts_with('#')) {
        let [digits, code, truth] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let shown = output(&format!("precision({digits}); {code}"));
        assert!(
            agrees(&shown, truth, digits.parse().unwrap()),
            "{code} is {truth}, but gave {shown}"
        );
    }
}

#[test]
fn the_prime_test_agrees_with_the_sieve_and_the_published_count() {
    assert_eq!(
        output("ps = filter(0..200_000, is_prime); len(ps); ps == primes(200_000)"),
        "17984\ntrue"
    );
}

#[test]
fn pseudoprimes_are_composite() {
    // Strong pseudoprimes to base 2, strong Lucas pseudoprimes, and the squares of the Wieferich primes.
    let composites = "[1373653, 25326001, 3215031751, 3825123056546413051, \
                      318665857834031151167461, 75077, 97439, 100127, 1093^2, 3511^2]";
    assert_eq!(output(&format!("filter({composites}, is_prime)")), "[]");
    assert_eq!(
        output("filter(2..130, p => is_prime(2^p - 1))"),
        "[2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127]"
    );
}

#[test]
fn factors_are_prime_and_multiply_back() {
    assert_eq!(
        output(
            "all(list(1..3000) + list(10^15..10^15 + 200), n => product(factor(n)) == n and \
             all(factor(n), is_prime))"
        ),
        "true"
    );
    assert_eq!(
        output("factor(2^67 - 1); factor((2^61 - 1)^2) == fill(2, 2^61 - 1)"),
        "[193707721, 761838257287]\ntrue"
    );
}

#[test]
fn product_trees_agree_with_plain_loops() {
    assert_eq!(
        output("f = 1; ok = true; for n in 1..400 { f *= n; ok = ok and f == n! }; ok"),
        "true"
    );
    assert_eq!(
        output(
            "all(0..500 by 7, k => choose(500, k) * k! * (500 - k)! == 500! and perm(500, k) == \
             500! / (500 - k)!)"
        ),
        "true"
    );
}

#[test]
fn long_integers_cancel() {
    // gcd(a^m - 1, a^n - 1) is a^gcd(m, n) - 1, and powers of different primes share nothing.
    let code = "a = 3^190_000; b = 5^125_000; c = 7^50_000
        gcd(a * c, b * c) == c; gcd(2^600_000 - 1, 2^400_000 - 1) == 2^200_000 - 1
        as_fraction((-6a) / (4a)); type(a / b); round(ln(a / b) / (190_000ln(3) - 125_000ln(5)), 9)";
    assert_eq!(output(code), "true\ntrue\n-3/2\nfloat\n1");
}

#[test]
fn a_float_too_large_to_fix_an_angle_is_refused() {
    assert!(report("sin(exp(float(100)))").contains("needs 44 digits of precision"));
    // From mpmath.
    assert!(output("precision(60); sin(exp(100))").starts_with("0.14219812365823"));
}

#[test]
fn a_long_integer_is_written_in_halves_with_every_zero() {
    let power = |base: u32, exponent: u32| num_bigint::BigUint::from(base).pow(exponent);
    for (code, value) in [
        ("3^50000", power(3, 50_000)),
        ("10^30000", power(10, 30_000)),
        ("10^30000 + 7", power(10, 30_000) + 7_u8),
        ("10^30000 - 1", power(10, 30_000) - 1_u8),
        ("2^65535", power(2, 65_535)),
    ] {
        assert!(output(code) == value.to_string(), "{code}");
    }
}
