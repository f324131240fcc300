//! The record that declares a builtin, and what its body is given.

use std::rc::Rc;

use super::iterate::Items;
use super::{ComplexForm, Fault, Numeric, Platform, Result, RuntimeError, Units, Value};
use crate::base::did_you_mean;
use crate::bytecode::Shortcut;
use crate::number::{Constant, Context, Number};

/// What the VM does for a builtin.
pub(crate) trait Host {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value>;
    fn platform(&mut self) -> &mut Platform;

    /// A call that fails before it would do anything but calculate.
    fn call_purely(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        self.call(function, arguments)
    }

    /// Calls a function with so many arguments over and over, for as long as `refill` says.
    fn call_repeatedly(
        &mut self,
        function: &Value,
        count: usize,
        refill: Refill<'_>,
    ) -> Result<()> {
        let mut arguments = vec![Value::Nil; count];
        while refill(&mut arguments)? {
            arguments[0] = self.call(function, &arguments)?;
        }
        Ok(())
    }
}

/// Sets the arguments of the next call, or says that there is none. It finds the result of the last
/// call in the place of the first argument.
pub(crate) type Refill<'a> = &'a mut dyn FnMut(&mut [Value]) -> Result<bool>;

pub(crate) type Plain = fn(Args<'_>) -> Result<Value>;

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Constant(Constant),
    /// A constant that is no plain number.
    Made(fn(&Context) -> Result<Value>),
    /// The list of command-line arguments.
    Arguments,
    /// Needs only its arguments, so it can read them where they lie on the VM's stack.
    Plain(Plain),
    Hosted(fn(&mut dyn Host, Args<'_>) -> Result<Value>),
}

/// The host of a call that is known to need none.
#[derive(Default)]
pub(crate) struct Alone(Option<Box<Platform>>);

impl Host for Alone {
    fn call(&mut self, function: &Value, _: &[Value]) -> Result<Value> {
        Err(Fault::NotCallable { found: function.type_name() }.into())
    }

    fn platform(&mut self) -> &mut Platform {
        self.0.get_or_insert_default()
    }
}

/// The argument check, help, completion and the reference page all read this record.
pub(crate) struct Builtin {
    /// Such as `sort(xs, key:)`. `x?` may be left out, `xs...` is any number, and `name:` is an option.
    pub signature: &'static str,
    pub name: &'static str,
    pub least: usize,
    pub most: usize,
    pub body: Body,
    /// For a builtin of numbers, what else it takes.
    pub numeric: Option<Numeric>,
    /// Whether calling it and ignoring the result is a mistake.
    pub only_returns: bool,
    /// Whether it changes a value or a setting that outlasts the call.
    pub changes: bool,
    /// Whether it deals with anything but its arguments: files, the screen, the clock or chance.
    pub reaches_out: bool,
    /// The fast loop's own instruction for the commonest call. One that has this calls the script only
    /// through an option, or an object that [has a callback](super::Object::has_callback).
    pub shortcut: Option<Shortcut>,
    /// If its result is a list of rows, how a loop gets them.
    pub rows: Option<fn(Args<'_>) -> Result<super::Rows>>,
    /// How many operands it takes in a textbook's expression; 0 if it is not known there.
    pub textbook_operands: usize,
    /// What someone who calls it wrongly probably wants.
    pub instead: &'static str,
    pub doc: &'static str,
    /// Code, and what it prints.
    pub example: (&'static str, &'static str),
}

impl Builtin {
    pub const fn new(signature: &'static str, body: Body) -> Self {
        let (bytes, mut index) = (signature.as_bytes(), 0);
        let mut name_length = bytes.len();
        let mut least = 0;
        let mut most = 0_usize;
        while index < bytes.len() {
            match (bytes[index], bytes[index.saturating_sub(1)]) {
                (b'(', _) => name_length = index,
                (b',' | b')', b'(' | b':') => {}
                (b',' | b')', b'.') => most = usize::MAX,
                (b',' | b')', b'?') => most += 1,
                (b',' | b')', _) => (least, most) = (least + 1, most + 1),
                _ => {}
            }
            index += 1;
        }
        Self {
            signature,
            name: signature.split_at(name_length).0,
            least,
            most,
            body,
            numeric: None,
            only_returns: true,
            changes: false,
            reaches_out: matches!(body, Body::Hosted(_)),
            shortcut: None,
            rows: None,
            textbook_operands: 0,
            instead: "",
            doc: "",
            example: ("", ""),
        }
    }

    pub const fn constant(name: &'static str, constant: Constant) -> Self {
        Self::new(name, Body::Constant(constant))
    }

    pub const fn plain(signature: &'static str, body: Plain) -> Self {
        Self::new(signature, Body::Plain(body))
    }

    /// One whose arguments are numbers. Until it says otherwise, they must be real, finite and plain.
    pub const fn numeric(signature: &'static str, body: Plain) -> Self {
        let (units, complex) = (Units::Refused, ComplexForm::Real);
        let numeric = Some(Numeric { takes_lists: false, units, complex, infinite: None });
        Self { numeric, ..Self::plain(signature, body) }
    }

    const fn rules(&mut self) -> &mut Numeric {
        self.numeric.as_mut().expect("only a numeric builtin has these rules")
    }

    pub const fn or_lists(mut self) -> Self {
        self.rules().takes_lists = true;
        self
    }

    pub const fn units(mut self, rule: Units) -> Self {
        self.rules().units = rule;
        self
    }

    pub const fn complex(mut self, form: ComplexForm) -> Self {
        self.rules().complex = form;
        self
    }

    pub const fn infinite(mut self, form: Plain) -> Self {
        self.rules().infinite = Some(form);
        self
    }

    pub const fn hosted(
        signature: &'static str,
        body: fn(&mut dyn Host, Args<'_>) -> Result<Value>,
    ) -> Self {
        Self::new(signature, Body::Hosted(body))
    }

    /// One that needs the VM only to call the functions that it is given.
    pub const fn calling(
        signature: &'static str,
        body: fn(&mut dyn Host, Args<'_>) -> Result<Value>,
    ) -> Self {
        Self { reaches_out: false, ..Self::hosted(signature, body) }
    }

    /// Marks a builtin that prints or calls something.
    pub const fn acts(self) -> Self {
        Self { only_returns: false, ..self }
    }

    pub const fn changes(self) -> Self {
        Self { changes: true, ..self.acts() }
    }

    pub const fn shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    pub const fn rows(self, rows: fn(Args<'_>) -> Result<super::Rows>) -> Self {
        Self { rows: Some(rows), ..self }
    }

    pub const fn in_textbooks(self, operands: usize) -> Self {
        Self { textbook_operands: operands, ..self }
    }

    /// Calls a builtin that, with these arguments, needs no VM.
    #[inline]
    pub fn run(&self, args: Args<'_>) -> Result<Value> {
        match (self.body, &self.numeric) {
            (_, Some(rules)) if let Some(result) = rules.dispatch(self, args) => result,
            (Body::Plain(body), _) => body(args),
            (Body::Hosted(body), _) => body(&mut Alone::default(), args),
            _ => unreachable!("the others are read, and never called"),
        }
    }

    /// What reading its name gives; `None` for `args`, which the VM holds.
    pub fn value(&'static self, context: &Context) -> Option<Result<Value>> {
        Some(match self.body {
            Body::Constant(constant) => {
                constant.value(context).map(Value::from).map_err(Into::into)
            }
            Body::Made(make) => make(context),
            Body::Arguments => return None,
            _ => Ok(Value::Builtin(self)),
        })
    }

    /// The same call, with another first argument.
    pub(super) fn run_on(&self, first: Value, args: Args<'_>) -> Result<Value> {
        self.run(args.with(&[&[first], &args.values[1..]].concat()))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.body, Body::Plain(_) | Body::Hosted(_))
    }

    pub const fn instead(self, instead: &'static str) -> Self {
        Self { instead, ..self }
    }

    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub const fn example(self, code: &'static str, output: &'static str) -> Self {
        Self { example: (code, output), ..self }
    }

    fn options(&self) -> impl Iterator<Item = &'static str> {
        // Each call that has an option comes here, so this goes by bytes.
        let signature = self.signature;
        let colons =
            (self.name.len()..signature.len()).filter(move |&at| signature.as_bytes()[at] == b':');
        colons.map(move |end| {
            let gap =
                signature.as_bytes()[..end].iter().rposition(|byte| matches!(byte, b' ' | b'('));
            &signature[gap.map_or(0, |it| it + 1)..end]
        })
    }

    /// Checks a call. `count` leaves out the options.
    #[inline]
    pub fn check(&self, count: usize, options: &[Rc<str>]) -> Result<()> {
        if options.is_empty() && (self.least..=self.most).contains(&count) {
            Ok(())
        } else {
            self.check_closely(count, options)
        }
    }

    fn check_closely(&self, given: usize, options: &[Rc<str>]) -> Result<()> {
        if let Some(unknown) =
            options.iter().find(|name| self.options().all(|known| known != &***name))
        {
            let help = did_you_mean(unknown, self.options()).unwrap_or_else(|| self.usage());
            return Err(
                RuntimeError::new(format!("`{}` has no option `{unknown}`", self.name)).help(help)
            );
        }
        if (self.least..=self.most).contains(&given) {
            return Ok(());
        }
        Err(RuntimeError::from(Fault::ArgumentCount {
            function: self.name.to_owned(),
            least: self.least,
            most: self.most,
            given,
        })
        .help(self.usage()))
    }

    fn usage(&self) -> String {
        let but = if self.instead.is_empty() { "" } else { "; " };
        format!("it is called as `{}`{but}{}", self.signature, self.instead)
    }
}

/// A call's arguments, whose count has been checked against the signature.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub values: &'a [Value],
    option_names: &'a [Rc<str>],
    option_values: &'a [Value],
    pub context: &'a Context,
}

impl<'a> Args<'a> {
    /// The last of `all` are the values of the options.
    #[inline]
    pub fn new(all: &'a [Value], option_names: &'a [Rc<str>], context: &'a Context) -> Self {
        let (values, option_values) = all.split_at(all.len() - option_names.len());
        Self { values, option_names, option_values, context }
    }

    /// The same options, with other values.
    pub fn with(self, values: &'a [Value]) -> Self {
        Self { values, ..self }
    }

    pub fn get(self, index: usize) -> Option<&'a Value> {
        self.values.get(index)
    }

    pub fn option(self, name: &str) -> Option<&'a Value> {
        self.option_names
            .iter()
            .position(|given| **given == *name)
            .map(|index| &self.option_values[index])
    }

    #[inline]
    pub fn number(self, index: usize) -> Result<Number> {
        self.values[index].number()
    }

    #[inline]
    pub fn text(self, index: usize) -> Result<&'a str> {
        Ok(self.values[index].text()?)
    }

    pub fn function(self, index: usize) -> Result<&'a Value> {
        let value = &self.values[index];
        if value.is_function() { Ok(value) } else { Err(value.is_not("a function")) }
    }

    /// The items of an argument, read one at a time.
    pub fn items(self, index: usize) -> Result<Items<'a>> {
        self.values[index].items(self.context)
    }

    /// The items of an argument, as a new list.
    pub fn to_vec(self, index: usize) -> Result<Vec<Value>> {
        self.values[index].to_vec(self.context)
    }

    /// For the builtins that take one list or several values.
    pub fn list_or_several(self) -> Result<Items<'a>> {
        match self.values {
            [one]
                if one.as_number().is_none()
                    && one.as_object().is_none_or(|it| it.length().is_some()) =>
            {
                one.items(self.context)
            }
            several => Ok(Items::of_arguments(several, self.context)),
        }
    }
}

impl std::ops::Index<usize> for Args<'_> {
    type Output = Value;

    #[inline]
    fn index(&self, index: usize) -> &Value {
        &self.values[index]
    }
}
