//! Units that no table can size: currencies, and those that a `unit` statement makes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Term, Unit, spellings, table};
use crate::number::Number;

/// ISO 4217's currencies.
const CODES: &str = "AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN \
    BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL \
    GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW \
    KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN \
    NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE \
    SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST \
    XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";

/// Each sign, and the code that it stands for. `¥` has two, so it is a currency of its own.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("$", "USD"), ("€", "EUR"), ("£", "GBP"), ("₹", "INR"), ("₩", "KRW"), ("₽", "RUB"), ("₺", "TRY"),
    ("₪", "ILS"), ("₫", "VND"), ("฿", "THB"), ("₴", "UAH"), ("₦", "NGN"), ("₱", "PHP"), ("¥", ""),
];

#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("dollar", "$"), ("euro", "€"), ("yen", "JPY"), ("yuan", "CNY"), ("￥", "¥"), ("＄", "$"),
    ("usd", "USD"), ("eur", "EUR"), ("gbp", "GBP"),
];

pub(crate) fn is_currency_code(name: &str) -> bool {
    name.len() == 3 && name.bytes().all(|it| it.is_ascii_uppercase()) && CODES.contains(name)
}

#[derive(Debug)]
pub(crate) struct Own {
    pub name: Rc<str>,
    pub is_money: bool,
    pub size: RefCell<Size>,
}

#[derive(Clone, Debug)]
pub(crate) enum Size {
    /// Its statement has been compiled, and has not run.
    Awaited,
    /// It is a dimension of its own.
    Base,
    Of(Number, Unit),
}

impl Own {
    pub fn is_sign(&self) -> bool {
        SIGNS.iter().any(|sign| *sign.0 == *self.name)
    }
}

/// The units of one session. A currency is added when it is first named.
#[derive(Default)]
pub(crate) struct Vocabulary(RefCell<BTreeMap<Rc<str>, Rc<Own>>>);

impl Vocabulary {
    /// The terms that a name, or a phrase such as `fl_oz`, stands for. `divides` says that it follows a `/`.
    pub fn terms(&self, name: &str, divides: bool) -> Option<Vec<Term>> {
        let one = Term::named(name).or_else(|| self.own(name));
        one.map(|term| vec![term]).or_else(|| spellings::spelled(name, divides))
    }

    /// A currency, or a unit that has been declared. Either may be a plural.
    pub fn own(&self, name: &str) -> Option<Term> {
        let forms = [Some(name), name.strip_suffix('s'), name.strip_suffix("es")];
        let declared = forms.iter().find_map(|&it| self.0.borrow().get(it?).cloned());
        let word = WORDS.iter().find(|word| forms[..2].contains(&Some(word.0)));
        let own = declared.or_else(|| self.currency(word.map_or(name, |word| word.1)))?;
        Some(Term { prefix: None, definition: &table::OWN, own: Some(own), power: 1 })
    }

    fn currency(&self, name: &str) -> Option<Rc<Own>> {
        let size = match SIGNS.iter().find(|sign| sign.0 == name) {
            Some((_, "")) => Size::Base,
            Some((_, code)) => Size::Of(Number::Int(1), Unit(vec![self.own(code)?])),
            None => is_currency_code(name).then_some(Size::Base)?,
        };
        Some(self.add(name, true, size))
    }

    /// Makes a name known to the parser, unless it is already.
    pub fn declare(&self, name: &str) {
        if self.terms(name, false).is_none() {
            self.add(name, false, Size::Awaited);
        }
    }

    fn add(&self, name: &str, is_money: bool, size: Size) -> Rc<Own> {
        let new = || Rc::new(Own { name: name.into(), is_money, size: size.into() });
        Rc::clone(self.0.borrow_mut().entry(name.into()).or_insert_with(new))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.borrow().keys().map(|name| name.to_string()).collect()
    }
}
