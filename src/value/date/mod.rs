//! Civil dates and times, which have no zone.

pub(crate) mod reading;

use std::cmp::Ordering;
use std::rc::Rc;

use jiff::civil::{self, DateTime, Time};
use jiff::{SignedDuration, Span};

use super::{Object, Quantity, Result, RuntimeError, Value};
use crate::base::Binary;
use crate::number::{Context, Number, Rounding};
use crate::units::{Role, Unit};

const NANOSECONDS_IN_A_DAY: i128 = 86_400_000_000_000;

pub(crate) struct Date {
    moment: DateTime,
    shows_time: bool,
}

impl Date {
    pub fn value(date: civil::Date, time: Option<Time>) -> Value {
        Value::object(Self {
            moment: date.to_datetime(time.unwrap_or_default()),
            shows_time: time.is_some(),
        })
    }

    fn since(&self, earlier: DateTime) -> i128 {
        self.moment.duration_since(earlier).as_nanos()
    }

    fn moved(&self, time: &Quantity, sign: i64, context: &Context) -> Result<Value> {
        if !time.is_time() {
            return Err(RuntimeError::new(format!("cannot add {} to a date", time.unit.kind()))
                .hint("give the number a unit of time, as in `+ 3 days`"));
        }
        let count = |unit| {
            let amount = time.converted(&Rc::new(Unit::of(&[(unit, 1)])), context)?.amount;
            Result::Ok(amount.number()?.multiply(&Number::Int(sign), context)?)
        };
        let moment = if time.unit.has(Role::Calendar) || time.mixes_calendar {
            let months = Some(count("month")?).filter(|it| it.is_integer() && !time.mixes_calendar).ok_or_else(|| {
                RuntimeError::new("months differ in length, so only a whole number of them can be added to a date")
                    .hint("add the months and then the days: `d + 1 month + 15 days`")
            })?;
            Span::new()
                .try_months(Value::from(months).integer()?)
                .and_then(|span| self.moment.checked_add(span))
        } else {
            let nanoseconds = count("ns")?.round(Rounding::Nearest, 0, context)?;
            let (seconds, rest) = nanoseconds.floor_divide(&Number::Int(1_000_000_000), context)?;
            let [seconds, rest] = [seconds, rest].map(|part| Value::from(part).integer());
            self.moment.checked_add(SignedDuration::new(seconds?, rest? as i32))
        };
        let moment = moment
            .ok()
            .filter(|it| it.year() > 0)
            .ok_or_else(|| RuntimeError::new("the date would be outside the years 1 to 9999"))?;
        Ok(Value::object(Self {
            moment,
            shows_time: self.shows_time || moment.time() != Time::midnight(),
        }))
    }

    fn days_after(&self, earlier: &Self, context: &Context) -> Result<Value> {
        let days = Number::from(self.since(earlier.moment))
            .divide(&NANOSECONDS_IN_A_DAY.into(), context)?;
        Quantity::attach(&days.into(), &Rc::new(Unit::of(&[("day", 1)])), context)
    }
}

impl Object for Date {
    fn type_name(&self) -> &'static str {
        "date"
    }

    fn write(&self, out: &mut String, _: &Context) -> Result<()> {
        out.push_str(&self.moment.date().to_string());
        if self.shows_time {
            let time = self.moment.time().to_string();
            out.extend([" ", time.strip_suffix(":00").unwrap_or(&time)]);
        }
        Ok(())
    }

    fn key(&self) -> Option<i128> {
        Some(self.since(DateTime::ZERO))
    }

    fn equals(&self, other: &Value, _: &Context) -> Option<Result<bool>> {
        Some(Ok(other.downcast::<Self>().is_some_and(|other| other.moment == self.moment)))
    }

    fn order(&self, other: &Value, _: &Context) -> Option<Result<Ordering>> {
        Some(Ok(self.moment.cmp(&other.downcast::<Self>()?.moment)))
    }

    fn index(&self, index: &Value, _: &Context) -> Option<Result<Value>> {
        let moment = self.moment;
        Some(Ok(Value::Int(match &**index.text().ok()? {
            "year" => moment.year().into(),
            "month" => moment.month().into(),
            "day" => moment.day().into(),
            "hour" => moment.hour().into(),
            "minute" => moment.minute().into(),
            "second" => moment.second().into(),
            "weekday" => return Some(Ok(format!("{:?}", moment.weekday()).into())),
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
            (Some(a), Binary::Subtract, Some(b)) => a.days_after(b, context),
            (Some(a), Binary::Subtract, None) => a.moved(&Quantity::of(b)?, -1, context),
            (Some(a), Binary::Add, None) => a.moved(&Quantity::of(b)?, 1, context),
            (None, Binary::Add, Some(b)) => b.moved(&Quantity::of(a)?, 1, context),
            _ => return None,
        })
    }
}
