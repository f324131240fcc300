//! Proves that a checked float is exactly some rational number, which no ball can show.
//!
//! There are two ways. A `form` is a little algebra: `sin(π/6)` is 1/2. A `separation` says how near an
//! algebraic number can come to a rational one without being it, so a narrow enough ball settles it.

use super::ball::{Ball, Size};
use super::form::Form;
use super::separation::Separation;
use super::{Checked, Operation};
use crate::number::{Context, Number, Result};

/// What is known of a recipe for certain. It is worked out only when balls leave a question open.
pub(super) struct Facts {
    form: Option<Form>,
    separation: Option<Separation>,
}

impl Checked {
    /// Records that the value is this exact number.
    pub(super) fn settle(&self, exact: Number) {
        self.estimate.set(Ball::of(&exact, 128).estimate());
        let _ = self.exact.set(exact);
    }

    /// Works out the facts of this recipe and those under it, as far as the budget goes.
    pub(super) fn gather_facts(&self, context: &Context) -> Result<()> {
        let is_done = |it: &Self| it.exact.get().is_some() || it.facts.get().is_some();
        for checked in self.unfinished(is_done) {
            let operation = checked.recipe.operation;
            let [a, b] = &checked.recipe.operands;
            let forms = [form_of(a), form_of(b)];
            let is_sum = matches!(operation, Operation::Add | Operation::Subtract);
            let length: usize = forms.iter().map(Form::bits).sum();
            let work = if is_sum { 1_000 } else { 3_000 } + 4 * length as u64;
            if work > context.checks.work_left() / 2 || !context.checks.spend(work) {
                break;
            }
            context.budget.spend(0)?;
            let form = Form::of_result(&checked.recipe, &forms[0], &forms[1]);
            if let Some(rational) = form.as_ref().and_then(Form::rational) {
                checked.settle(rational.into());
                continue;
            }
            let separations = [separation_of(a), separation_of(b)];
            let separation = Separation::of_result(&checked.recipe, separations, &forms[0]);
            let _ = checked.facts.set(Box::new(Facts { form, separation }));
        }
        Ok(())
    }

    /// How far the value is from an exact number at least, unless it equals it.
    pub(super) fn least_distance_from(&self, exact: &Number) -> Option<Size> {
        self.facts.get()?.separation.as_ref()?.sum(&separation_of(exact)?)?.gap()
    }
}

impl Number {
    /// Such as `2√2` or `π/6`, if a checked float is proved to have a short form.
    pub fn exact_form(&self, context: &Context) -> Result<Option<String>> {
        let Self::Checked(checked) = self else { return Ok(None) };
        if checked.size.get() <= 200 {
            checked.gather_facts(context)?;
        }
        Ok(form_of(self).text())
    }
}

fn form_of(number: &Number) -> Form {
    match number.proved() {
        Number::Checked(checked) => {
            let known = checked.facts.get().and_then(|facts| facts.form.clone());
            known.unwrap_or_else(|| Form::opaque(checked))
        }
        exact => exact.exact_fraction().into_owned().into(),
    }
}

fn separation_of(number: &Number) -> Option<Separation> {
    match number.proved() {
        Number::Checked(checked) => checked.facts.get()?.separation.clone(),
        exact => Some(Separation::of_fraction(&exact.exact_fraction())),
    }
}
