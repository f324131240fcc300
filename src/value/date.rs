//! What dates and times of day do. `calendar` reads and writes them.

use std::cmp::Ordering;
use std::rc::Rc;

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

use super::{Object, Quantity, Result, RuntimeError, Value};
use crate::base::Binary;
use crate::calendar::{Moment, Refusal, Shown};
use crate::number::{Context, Number, Rounding, Style};
use crate::units::{Role, Target, Unit};

const SECOND: i128 = 1_000_000_000;
const HOUR: i128 = 3600 * SECOND;
const DAY: i128 = 24 * HOUR;

impl From<Refusal> for RuntimeError {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.message).help(refusal.help)
    }
}

fn out_of_range<Cause>(_: Cause) -> RuntimeError {
    RuntimeError::new("the date would be outside the years 1 to 9999")
}

fn unit(name: &str) -> Rc<Unit> {
    Rc::new(Unit::of(&[(name, 1)]))
}

fn duration(nanoseconds: &Number, context: &Context) -> Result<SignedDuration> {
    let whole = nanoseconds.round(Rounding::Nearest, 0, context)?;
    let (seconds, rest) = whole.floor_divide(&SECOND.into(), context)?;
    let seconds = SignedDuration::from_secs(Value::from(seconds).integer()?);
    Ok(seconds.saturating_add(SignedDuration::from_nanos(Value::from(rest).integer()?)))
}

/// `1700000000 unix`
pub(super) fn from_unix(seconds: &Value, context: &Context) -> Result<Value> {
    let since = duration(&seconds.number()?.multiply(&SECOND.into(), context)?, context)?;
    let instant = Timestamp::from_duration(since).map_err(out_of_range);
    let moment = instant.and_then(|it| Moment::at(it, TimeZone::UTC).in_range());
    moment.map_err(|error| error.quoting("for milliseconds, write `(‹operand› / 1000) unix`"))
}

impl Moment {
    fn in_range(self) -> Result<Value> {
        if self.civil.year() > 0 { Ok(Value::object(self)) } else { Err(out_of_range(())) }
    }

    /// Nanoseconds from a start that it shares with all that it can be compared with.
    fn position(&self) -> i128 {
        match (&self.zone, self.instant) {
            (Some(_), Some(instant)) => instant.as_nanosecond(),
            _ => self.civil.duration_since(DateTime::ZERO).as_nanos(),
        }
    }

    fn since(&self, other: &Self) -> Result<i128> {
        if (self.shown == Shown::Time) != (other.shown == Shown::Time) {
            return Err(RuntimeError::new(
                "a time of day has no date, so it is neither before one nor after",
            ));
        } else if let Some(bare) = [self, other].iter().find(|it| it.zone.is_none())
            && self.zone.is_some() != other.zone.is_some()
        {
            return Err(RuntimeError::new(
                "one of these dates has a time zone, and the other has none",
            )
            .help(format!("give it one, as in {bare} UTC; the present is `(now() to UTC)`")));
        }
        Ok(self.position() - other.position())
    }

    /// `to Asia/Tokyo` or `to unix`
    pub(super) fn convert(&self, target: &Target, context: &Context) -> Result<Value> {
        let instant = self.instant.ok_or_else(|| {
            let day = if self.shown == Shown::Time { "2026-01-31 " } else { "" };
            RuntimeError::new(format!("{self} has no time zone, so it could be many instants"))
                .help(format!("name its zone, as in `{day}{self} UTC to {target}`"))
        })?;
        match target {
            Target::Zone(zone) => Self::at(instant, zone.clone()).in_range(),
            _ => Ok(Number::from(instant.as_nanosecond()).divide(&SECOND.into(), context)?.into()),
        }
    }

    /// Months and days follow the calendar, and what is shorter follows the clock.
    fn moved(&self, time: &Quantity, sign: i64, context: &Context) -> Result<Value> {
        if !time.is_time() {
            return Err(RuntimeError::new(format!(
                "cannot add {} to a {}",
                time.unit.kind(),
                self.type_name()
            ))
            .hint("give the number a unit of time, as in `+ 3 days`"));
        }
        let count = |name| {
            let amount = time.converted(&unit(name), context)?.amount;
            Result::Ok(amount.number()?.multiply(&Number::Int(sign), context)?)
        };
        let (span, rest) = if time.unit.has(Role::Calendar) || time.mixes_calendar {
            let months = Some(count("month")?).filter(|it| it.is_integer() && !time.mixes_calendar);
            let months = months.ok_or_else(|| {
                let message = "months differ in length, so only a whole number of them can be added to a date";
                RuntimeError::new(message).hint("add the months and then the days: `d + 1 month + 15 days`")
            })?;
            (Span::new().try_months(Value::from(months).integer()?), SignedDuration::ZERO)
        } else {
            let all = duration(&count("ns")?, context)?;
            let days = if time.unit.has(Role::Word) { all.as_hours() / 24 } else { 0 };
            (Span::new().try_days(days), all - SignedDuration::from_hours(24 * days))
        };
        if self.shown == Shown::Time {
            return Ok(Value::object(Self::time_of_day(self.civil.time().wrapping_add(rest))));
        }
        let civil = span.and_then(|it| self.civil.checked_add(it)).map_err(out_of_range)?;
        let Some(zone) = self.zone.clone() else {
            let civil = civil.checked_add(rest).map_err(out_of_range)?;
            let shows_time = self.shown == Shown::DateAndTime || civil.time() != Time::midnight();
            return Self::new(civil.date(), shows_time.then_some(civil.time())).in_range();
        };
        let day = Self { civil, ..self.clone() };
        let day = if civil == self.civil { day } else { day.placed(zone.clone(), None)? };
        let instant = day.instant.and_then(|it| it.checked_add(rest).ok());
        Self::at(instant.ok_or_else(|| out_of_range(()))?, zone).in_range()
    }

    /// Where clocks change, a day is not always 24 hours, so that difference is in hours.
    fn minus(&self, earlier: &Self, context: &Context) -> Result<Value> {
        let in_hours = self.zone.is_some() || self.shown == Shown::Time;
        let (length, name) = if in_hours { (HOUR, "h") } else { (DAY, "day") };
        let amount = Number::from(self.since(earlier)?).divide(&length.into(), context)?;
        let (end, start) = (self.civil, earlier.civil);
        if let (false, &Number::Int(days)) = (in_hours, &amount)
            && (end.month(), end.day()) == (start.month(), start.day())
        {
            let mut time = Quantity::new(amount.into(), unit(name));
            time.anniversary = Some((days as i32, end.year() - start.year()));
            return Ok(time.value());
        }
        let style = if self.shown == Shown::Time { Style::Clock(1) } else { Style::Decimal };
        Quantity::attach(&Value::styled(amount, style), &unit(name), context)
    }
}

impl Object for Moment {
    fn type_name(&self) -> &'static str {
        if self.shown == Shown::Time { "time" } else { "date" }
    }

    fn write(&self, out: &mut String, _: &Context) -> Result<()> {
        out.push_str(&self.to_string());
        Ok(())
    }

    fn key(&self) -> Option<i128> {
        Some(2 * self.position() + i128::from(self.zone.is_some()))
    }

    fn equals(&self, other: &Value, _: &Context) -> Option<Result<bool>> {
        let other = other.downcast::<Self>().filter(|it| it.type_name() == self.type_name());
        Some(other.map_or(Ok(false), |other| Ok(self.since(other)? == 0)))
    }

    fn order(&self, other: &Value, _: &Context) -> Option<Result<Ordering>> {
        Some(self.since(other.downcast()?).map(|gap| gap.cmp(&0)))
    }

    fn index(&self, index: &Value, _: &Context) -> Option<Result<Value>> {
        let civil = self.civil;
        Some(Ok(Value::Int(match &**index.text().ok()? {
            "hour" => civil.hour().into(),
            "minute" => civil.minute().into(),
            "second" => civil.second().into(),
            _ if self.shown == Shown::Time => return None,
            "year" => civil.year().into(),
            "month" => civil.month().into(),
            "day" => civil.day().into(),
            "weekday" => return Some(Ok(format!("{:?}", civil.weekday()).into())),
            _ => return None,
        })))
    }

    fn operate(
        &self,
        operator: Binary,
        a: &Value,
        b: &Value,
        context: &Context,
    ) -> Option<Result<Value>> {
        Some(match (a.downcast::<Self>(), operator, b.downcast::<Self>()) {
            (Some(a), Binary::Subtract, Some(b)) => a.minus(b, context),
            (Some(a), Binary::Subtract, None) => a.moved(&Quantity::of(b)?, -1, context),
            (Some(a), Binary::Add, None) => a.moved(&Quantity::of(b)?, 1, context),
            (None, Binary::Add, Some(b)) => b.moved(&Quantity::of(a)?, 1, context),
            (Some(a), Binary::Add, Some(b)) if (a.shown, b.shown) == (Shown::Date, Shown::Time) => {
                Self::new(a.civil.date(), Some(b.civil.time())).in_range()
            }
            _ => return None,
        })
    }
}
