//! Reading and writing `a[i]`, and slices.

use super::{Fault, Range, Result, RuntimeError, Value, claim_items, claim_text};
use crate::base::{Limit, did_you_mean, with_article};
use crate::bytecode::Negative;
use crate::number::{Context, Number};

impl Value {
    pub fn index(&self, index: &Self, context: &Context) -> Result<Self> {
        match (self, index) {
            (Self::Map(map), _) => map
                .borrow()
                .get(index, context)?
                .cloned()
                .ok_or_else(|| self.missing_key(index, context)),
            (Self::Object(object), _) if let Some(item) = object.index(index, context) => item,
            (Self::List(_) | Self::String(_) | Self::Range(_), Self::Range(range)) => {
                self.slice(range, [Negative::FromBack; 2], context)
            }
            (_, Self::String(field)) => {
                let error = RuntimeError::new(format!(
                    "{} has no field {}",
                    with_article(self.type_name()),
                    index.preview(40, context)
                ));
                let name = if matches!(&***field, "length" | "size") { "len" } else { field };
                let is_name = name.chars().all(|it| it.is_alphabetic() || it == '_');
                Err(error.help(
                    is_name.then(|| format!("to call a function, add brackets: `.{name}()`")),
                ))
            }
            (Self::Range(range), _) => {
                index.integer()?;
                let from_start = index.number().and_then(|index| {
                    Ok(if index.is_negative() && !range.is_endless() {
                        index.add(&range.length, context)?
                    } else {
                        index
                    })
                })?;
                if from_start.is_negative() || !range.reaches(&from_start) {
                    return Err(self.out_of_range(index, context));
                }
                Ok(range.item(&from_start, context)?.into())
            }
            (Self::List(_) | Self::String(_), _) => {
                self.item(self.position(index, 0, context)? as i128, context)
            }
            _ => Err(self.is_not("a list, string, range or map to index")),
        }
    }

    /// The item at a position that is in range.
    fn item(&self, position: i128, context: &Context) -> Result<Self> {
        let at = position as usize;
        Ok(match self {
            Self::String(text) => text.slice(at, at + 1).into(),
            Self::Range(range) => range.item(&Number::from(position), context)?.into(),
            _ => self.backing_list().and_then(|list| list.get(at)).into(),
        })
    }

    /// Resolves an index into a list or a string. `extra` allows so many places past the last item.
    pub fn position(&self, index: &Self, extra: usize, context: &Context) -> Result<usize> {
        self.resolve(index, extra, context).map(|position| position as usize)
    }

    /// An index counts from the back if it is negative. A range's may be more than a `usize` holds.
    fn resolve(&self, index: &Self, extra: usize, context: &Context) -> Result<i128> {
        let written = i128::from(index.integer()?);
        let length = self.sliceable_length()?;
        let position = if written < 0 { written + length } else { written };
        if (0..length + extra as i128).contains(&position) {
            Ok(position)
        } else {
            Err(self.out_of_range(index, context))
        }
    }

    /// Resolves an index for a container of another `kind`.
    pub fn position_in(
        kind: &'static str,
        length: usize,
        index: &Self,
        context: &Context,
    ) -> Result<usize> {
        let written = index.integer()?;
        let position = if written < 0 { written + length as i64 } else { written };
        usize::try_from(position).ok().filter(|&position| position < length).ok_or_else(|| {
            let (index, length) = (index.preview(40, context), length.to_string());
            Fault::OutOfRange { index, kind, length }.into()
        })
    }

    fn sliceable_length(&self) -> Result<i128> {
        match (self, self.length()) {
            (Self::Range(range), _) if let Number::Int(length) = range.length => Ok(length.into()),
            (Self::Range(_), _) => Err(Limit::Items.into()),
            (Self::List(_) | Self::String(_), Some(length)) => Ok(length as i128),
            _ => Err(self.is_not("a list, string or range")),
        }
    }

    #[cold]
    fn out_of_range(&self, index: &Self, context: &Context) -> RuntimeError {
        let length =
            if let Self::Range(range) = self { range.count() } else { Self::from(self.length()) };
        Fault::OutOfRange {
            index: index.preview(40, context),
            kind: self.type_name(),
            length: length.preview(40, context),
        }
        .into()
    }

    #[cold]
    pub fn missing_key(&self, key: &Self, context: &Context) -> RuntimeError {
        let suggestion = self.map().ok().zip(key.text().ok()).and_then(|(map, name)| {
            // A script may catch many of these, so the search stays short.
            let keys: Vec<_> = map.borrow().iter().take(32).map(|(key, _)| key).collect();
            did_you_mean(name, keys.iter().filter_map(|key| Some(&**key.text().ok()?)))
        });
        let help = suggestion.unwrap_or_else(|| {
            "test with `key in m`, or give a default with `get(m, key, default)`".to_owned()
        });
        RuntimeError::new(format!("missing key: the map has no key {}", key.preview(60, context)))
            .help(help)
    }

    /// `a[start..]`
    pub fn index_from(&self, start: &Self, negative: Negative, context: &Context) -> Result<Self> {
        if let Some(row) = self.as_object().filter(|it| it.is_row()) {
            return row.contents(context)?.index_from(start, negative, context);
        } else if negative == Negative::BeforeStart && start.integer()? < 0 {
            return Err(self.before_start(start, context));
        }
        let first = self.resolve(start, 1, context)?;
        self.gather(first, self.sliceable_length()? - first, 1, context)
    }

    #[cold]
    fn before_start(&self, index: &Self, context: &Context) -> RuntimeError {
        self.out_of_range(index, context).hint(
            "an end such as `k - 1` does not count from the back; `max(k - 1, 0)` stops at the start",
        )
    }

    /// `SLICE`
    pub fn slice_between(
        &self,
        index: &Self,
        ends: [Negative; 2],
        context: &Context,
    ) -> Result<Self> {
        match (self, index) {
            (Self::List(_) | Self::String(_) | Self::Range(_), Self::Range(range)) => {
                self.slice(range, ends, context)
            }
            (Self::Object(row), _) if row.is_row() => {
                row.contents(context)?.slice_between(index, ends, context)
            }
            _ => self.index(index, context),
        }
    }

    /// The slice of a list or a string from `start` up to `stop`, if it is short and in range.
    #[inline(always)]
    pub fn short_part(&self, start: i64, stop: i64, context: &Context) -> Option<Self> {
        let (start, stop) = (usize::try_from(start).ok()?, usize::try_from(stop).ok()?);
        let count = stop.checked_sub(start).filter(|&count| count < 1024)?;
        let is_paid = || context.budget.try_spend(count as u64);
        match self {
            Self::String(text) if stop <= text.characters() && is_paid() => {
                Some(text.part(start, stop))
            }
            Self::List(list) if stop <= list.len() && is_paid() => {
                Some(list.items()[start..stop].into())
            }
            _ => None,
        }
    }

    fn slice(&self, range: &Range, ends: [Negative; 2], context: &Context) -> Result<Self> {
        let start = Self::from(range.start.clone());
        let end = range.written_end();
        let step = i128::from(Self::from(range.step.clone()).integer()?);
        let length = self.sliceable_length()?;
        let resolve = |index: &Self, negative| match (i128::from(index.integer()?), negative) {
            (from_back @ ..0, Negative::FromBack) => Ok(from_back + length),
            (..-1, _) => Err(self.before_start(index, context)),
            (position, _) => Ok(position),
        };
        let first = resolve(&start, ends[0])?;
        let last = resolve(&end, ends[1])? - if range.inclusive { 0 } else { step.signum() };
        let count = if (last - first) * step.signum() < 0 { 0 } else { (last - first) / step + 1 };
        // An empty slice may start or stop one place outside.
        let slack = i128::from(count == 0);
        for (written, resolved, negative) in [(&start, first, ends[0]), (&end, last, ends[1])] {
            if negative == Negative::BeforeStart && resolved < 0 {
                (count == 0).then_some(()).ok_or_else(|| self.before_start(written, context))?;
            } else if !(-slack..length + slack).contains(&resolved) {
                return Err(self.out_of_range(written, context));
            }
        }
        self.gather(first.max(0), count, step, context)
    }

    fn gather(&self, first: i128, count: i128, step: i128, context: &Context) -> Result<Self> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        context.budget.spend(count)?;
        if let Self::String(_) = self {
            claim_text(count)?
        } else {
            claim_items(count)?
        }
        let positions = (0..count).map(|index| first + index as i128 * step);
        let start = first as usize;
        Ok(match self {
            Self::String(text) if step == 1 => text.part(start, start + count),
            Self::String(text) => positions
                .map(|position| text.slice(position as usize, position as usize + 1))
                .collect::<String>()
                .into(),
            Self::List(list) if step == 1 => list.items()[start..start + count].into(),
            _ => positions.map(|position| self.item(position, context)).collect::<Result<_>>()?,
        })
    }

    pub fn set_index(&self, index: &Self, value: Self, context: &Context) -> Result<()> {
        let help = match self {
            Self::Map(map) => {
                self.will_hold(&value);
                return map.borrow_mut().insert(index, value, context);
            }
            Self::List(list) => {
                let position = self.position(index, 0, context).map_err(|error| {
                    error.hint("an index is an int from 0 to `len(xs) - 1`; `push` adds an item")
                })?;
                list.set(position, value);
                return Ok(());
            }
            Self::String(_) => {
                "a string never changes: build a new one, or work on `list(text)` and `join` it"
            }
            Self::Range(_) => "make a list of it first: `list(1..5)`",
            _ => "only the items of a list or a map can be assigned",
        };
        Err(RuntimeError::new(format!(
            "cannot assign to a part of {}",
            with_article(self.type_name())
        ))
        .hint(help))
    }

    /// The items of a list that must have `count` of them.
    pub fn unpack(&self, count: usize, context: &Context) -> Result<Vec<Self>> {
        match (self, self.length()) {
            (Self::List(list), Some(length)) if length == count => Ok(list.items().to_vec()),
            (_, Some(length)) if self.is_row() && length == count => self.to_vec(context),
            (_, Some(length)) if self.is_row() => Err(RuntimeError::new(format!(
                "cannot unpack {} of length {length} into {count} names",
                with_article(self.type_name())
            ))),
            _ => Err(self.is_not("a list to unpack").hint(
                "to loop over a map's keys and values, write `for k, v in items(m)`; `list(text)` \
                 gives a string's characters",
            )),
        }
    }
}
