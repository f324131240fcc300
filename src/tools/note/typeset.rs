//! A formula as MathML or as TeX.

use super::{Format, Math};
use crate::base::escape_xml;
use crate::learn::render::latex;
use crate::syntax::literal::lowered;

const GREEK: &str = "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta κkappa λlambda μmu νnu ξxi πpi \
    ρrho σsigma τtau φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΣSigma ΦPhi ΨPsi ΩOmega";

/// Each sign as it is typed, as a character, and in TeX.
#[rustfmt::skip]
const SIGNS: &[[&str; 3]] = &[
    ["*", "·", "\\cdot "], ["-", "−", "-"], ["+", "+", "+"], ["<=", "≤", "\\leq "], [">=", "≥", "\\geq "],
    ["!=", "≠", "\\neq "], ["==", "=", "="], ["=", "=", "="], ["<", "<", "\\lt "], [">", ">", "\\gt "],
    ["=>", "↦", "\\mapsto "], ["≈", "≈", "\\approx "], [":", ":", ":\\quad "], [",", ",", ","], ["/", "/", "/"],
    ["[", "[", "\\lbrack "], ["]", "]", "\\rbrack "], ["", "\u{2062}", "\\,"], ["×", "×", "\\times "],
];

/// The characters that Markdown or TeX would obey, and TeX's commands for them.
#[rustfmt::skip]
const MARKUP: [(char, &str); 9] = [
    ('\\', "backslash"), ('<', "lt"), ('>', "gt"), ('`', "grave{}"), ('[', "lbrack"), (']', "rbrack"),
    ('*', "ast"), ('~', "sim"), ('^', "hat{}"),
];

/// The pieces from which a formula is built, in one of the two markups.
#[derive(Clone, Copy)]
pub(super) struct Setter(pub Format);

/// `10⁻³` as `10^-3`, which is then raised as any other power is.
fn with_carets(text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    let runs = characters.chunk_by(|&a, &b| lowered(a).is_some() == lowered(b).is_some());
    let spelled = |run: &[char]| match run.iter().map(|&it| lowered(it)).collect::<Option<String>>()
    {
        Some(power) => format!("^{power}"),
        None => run.iter().collect(),
    };
    runs.map(spelled).collect()
}

impl Setter {
    fn either(self, mathml: impl FnOnce() -> String, tex: impl FnOnce() -> String) -> String {
        if self.0 == Format::Html { mathml() } else { tex() }
    }

    /// Markdown's TeX is read by a browser, which has every character and few commands.
    fn escaped(self, text: &str) -> String {
        match self.0 {
            Format::Html => escape_xml(text).replace(' ', "\u{a0}"),
            Format::Latex => latex::escape(text),
            _ => text
                .chars()
                .map(|it| match it {
                    '_' | '%' | '$' | '&' | '#' | '{' | '}' => format!("}}\\{it}\\text{{"),
                    _ if let Some((_, command)) = MARKUP.iter().find(|sign| sign.0 == it) => {
                        format!("}}\\{command}\\text{{")
                    }
                    _ => it.to_string(),
                })
                .collect(),
        }
    }

    fn upright(self, text: &str) -> String {
        self.either(
            // Between two `mtext`s, a sign would get no space.
            || format!("<mi mathvariant=\"normal\">{}</mi>", self.escaped(text)),
            || format!("\\text{{{}}}", self.escaped(text)),
        )
    }

    fn row(self, inside: &str) -> String {
        self.either(|| format!("<mrow>{inside}</mrow>"), || format!("{{{inside}}}"))
    }

    fn script(self, [tag, sign]: [&str; 2], base: &str, script: &str) -> String {
        let [base, script] = [base, script].map(|it| self.row(it));
        self.either(|| format!("<{tag}>{base}{script}</{tag}>"), || format!("{base}{sign}{script}"))
    }

    fn fenced(self, [open, close]: [char; 2], inside: &str) -> String {
        self.either(
            || self.row(&format!("<mo>{open}</mo>{inside}<mo>{close}</mo>")),
            || format!("\\left{open}{inside}\\right{close}"),
        )
    }

    pub fn sign(self, text: &str) -> String {
        let Some([_, sign, tex]) = SIGNS.iter().find(|it| it[0] == text.trim()) else {
            return self.upright(text);
        };
        let form = match text {
            " :" => "rspace=\"1em\" ",
            _ if text.starts_with(' ') => "form=\"infix\" ",
            _ => "",
        };
        self.either(
            || format!("<mo {form}stretchy=\"false\">{}</mo>", escape_xml(sign)),
            || tex.to_string(),
        )
    }

    /// `sigma_max` is σ with a subscript.
    fn name(self, name: &str) -> String {
        let greek = |word: &str| {
            GREEK.split(' ').find(|it| it.get(2..) == Some(word) || it.get(..2) == Some(word))
        };
        let letters = |word: &str| match (greek(word), self.0) {
            (Some(letter), Format::Html) => format!("<mi>{}</mi>", &letter[..2]),
            (Some(letter), _) => {
                format!("\\{} ", letter[2..].replace("eps", "vareps").replace("phi", "varphi"))
            }
            (None, Format::Html) if word.chars().count() == 1 => {
                format!("<mi>{}</mi>", self.escaped(word))
            }
            (None, Format::Html) => format!("<mi class=\"word\">{}</mi>", self.escaped(word)),
            (None, _) if word.bytes().all(|it| it.is_ascii_alphanumeric()) => {
                format!("\\mathit{{{word}}}")
            }
            (None, _) => self.upright(word),
        };
        let digits = name.trim_end_matches(|it: char| it.is_ascii_digit()).len();
        match name.split_once('_').unwrap_or(name.split_at(digits)) {
            (base, index)
                if !index.is_empty()
                    && (greek(base).is_some() || (1..=2).contains(&base.chars().count())) =>
            {
                self.script(
                    ["msub", "_"],
                    &letters(base),
                    &if greek(index).is_some() {
                        letters(index)
                    } else {
                        self.upright(&index.replace('_', ","))
                    },
                )
            }
            _ => letters(name),
        }
    }

    /// A value is upright, with its powers raised: `1.2e6 mm^4`.
    fn value(self, mut text: &str) -> String {
        let mut out = String::new();
        let is_digit = |it: char| it.is_ascii_digit();
        let starts_power = |text: &str, (at, sign): &(usize, char)| {
            let is_exponent =
                *sign == 'e' && text[..*at].ends_with(is_digit) && !text.contains("0x");
            (*sign == '^' || is_exponent)
                && text[at + 1..].trim_start_matches('-').starts_with(is_digit)
        };
        let plain = |text: &str| {
            let minus = if self.0 == Format::Latex { "-" } else { "−" };
            let (sign, rest) =
                text.strip_prefix('-').map_or((String::new(), text), |rest| (self.sign("-"), rest));
            sign + &self.upright(&rest.replace('*', "·").replace(" -", &format!(" {minus}")))
        };
        while let Some((at, sign)) = text.char_indices().find(|it| starts_power(text, it)) {
            let rest = text[at + 1..].trim_start_matches('-').trim_start_matches(is_digit);
            let (before, power) =
                (plain(&text[..at]), plain(&text[at + 1..text.len() - rest.len()]));
            out += &match sign {
                '^' => self.script(["msup", "^"], &before, &power),
                _ => {
                    before
                        + &self.sign("×")
                        + &self.script(["msup", "^"], &self.upright("10"), &power)
                }
            };
            text = rest;
        }
        self.row(&(out + &if text.is_empty() { String::new() } else { plain(text) }))
    }

    /// A fraction's bar and a raised exponent need no brackets.
    fn bare(self, math: &Math) -> String {
        self.math(if let Math::Bracket(inner) = math { inner } else { math })
    }

    pub fn math(self, math: &Math) -> String {
        match math {
            Math::Value(text) => self.value(&with_carets(text)),
            Math::Name(name) => self.name(name),
            Math::Code(code) => self.either(
                || format!("<mtext class=\"code\">{}</mtext>", self.escaped(code)),
                || format!("\\text{{{}}}", latex::code(code)),
            ),
            Math::Sign(sign) => self.sign(sign),
            Math::Row(all) if all.len() == 2 => {
                self.row(&String::from_iter(all.iter().map(|it| self.math(it))))
            }
            Math::Row(all) => all.iter().map(|it| self.math(it)).collect(),
            Math::Bracket(inner) => self.fenced(['(', ')'], &self.math(inner)),
            Math::Fraction(parts) => {
                let [above, below] = [0, 1].map(|it| self.row(&self.bare(&parts[it])));
                self.either(
                    || format!("<mfrac>{above}{below}</mfrac>"),
                    || format!("\\frac{above}{below}"),
                )
            }
            Math::Power(parts) => {
                self.script(["msup", "^"], &self.math(&parts[0]), &self.bare(&parts[1]))
            }
            Math::Call(name, arguments) => {
                let inside =
                    Vec::from_iter(arguments.iter().map(|it| self.math(it))).join(&self.sign(","));
                match (&**name, arguments.len()) {
                    ("sqrt", 1) => self.either(
                        || format!("<msqrt>{inside}</msqrt>"),
                        || format!("\\sqrt{{{inside}}}"),
                    ),
                    ("abs", 1) => self.fenced(['|', '|'], &inside),
                    _ if crate::builtins::find(name).is_some() => {
                        self.upright(name) + &self.fenced(['(', ')'], &inside)
                    }
                    _ => self.name(name) + &self.fenced(['(', ')'], &inside),
                }
            }
        }
    }
}

impl Math {
    pub(super) fn has_code(&self) -> bool {
        match self {
            Self::Code(_) => true,
            Self::Value(_) | Self::Name(_) => false,
            Self::Sign(sign) => {
                sign.contains(['<', '>', '~']) && SIGNS.iter().all(|it| it[0] != sign.trim())
            }
            Self::Row(all) | Self::Call(_, all) => all.iter().any(Self::has_code),
            Self::Bracket(inner) => inner.has_code(),
            Self::Fraction(parts) | Self::Power(parts) => parts.iter().any(Self::has_code),
        }
    }
}
