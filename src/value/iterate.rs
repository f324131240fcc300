//! Going through the items of a list, range, string, map or stack.

use super::heap::KeyLoop;
use super::{List, Result, RuntimeError, Value, claim_items};
use crate::base::{Limit, limits};
use crate::number::{Context, Number};

/// A loop over no more keys than this copies them.
const FEW_KEYS: usize = 64;

/// The state of a `for` loop over ints: the next one, the step, and the one that ends the loop.
#[inline]
pub(crate) fn counted_loop(start: i64, end: i64, step: i64, inclusive: bool) -> Option<[i64; 3]> {
    let last = if inclusive { end } else { end.checked_sub(step.signum())? };
    let distance = last.checked_sub(start)?;
    let length = match step {
        0 => return None,
        1 => distance.max(-1).checked_add(1)?,
        _ if distance != 0 && (distance < 0) != (step < 0) => 0,
        _ => distance.checked_div(step)?.checked_add(1)?,
    };
    Some([start, step, start.checked_add(length.checked_mul(step)?)?])
}

/// The pairs that `zip` and its like make, laid end to end. A loop that unpacks them needs no list for each.
pub(crate) struct Rows {
    cells: Vec<Value>,
    width: usize,
}

impl Rows {
    pub fn new(count: usize, width: usize) -> Result<Self> {
        claim_items(count)?;
        crate::base::memory::claim(count.saturating_mul(width * size_of::<Value>()))?;
        Ok(Self { cells: Vec::with_capacity(count * width), width })
    }

    #[inline]
    pub fn push(&mut self, cell: Value) {
        self.cells.push(cell);
    }

    /// Adds the next of some items, which must have one.
    #[inline(always)]
    pub fn push_next(&mut self, items: &mut Items<'_>) -> Result<()> {
        match items.next_quickly() {
            Some(item) => self.cells.push(item),
            None => self.cells.push(items.next_of_any_kind().transpose()?.into()),
        }
        Ok(())
    }

    pub fn into_lists(mut self, context: &Context) -> Result<Value> {
        let row = |cells: &mut [Value]| {
            context.budget.spend(0)?;
            Ok(Value::List(List::of(cells.iter_mut().map(std::mem::take))))
        };
        self.cells.chunks_mut(self.width).map(row).collect()
    }

    /// The three values of a loop over them.
    pub fn into_loop(self) -> [Value; 3] {
        [Value::Int(0), self.cells.into(), self.width.into()]
    }
}

impl Value {
    /// What is looped over: the value itself, or a list of a map's keys or an object's items.
    fn sequence(&self, context: &Context) -> Result<Self> {
        let length = match (self, self.length()) {
            (Self::List(_) | Self::Range(_) | Self::String(_), _) => return Ok(self.clone()),
            (_, Some(length)) => length,
            (_, None) => return Err(self.is_not("a list, range, string, map or stack")),
        };
        context.budget.spend(length)?;
        claim_items(length)?;
        match self.as_object() {
            Some(object) => object.sequence(context),
            None => Ok(self.map()?.borrow().iter().map(|(key, _)| key).collect()),
        }
    }

    /// The three values that `ITERATE` pushes.
    pub fn start_loop(&self, context: &Context) -> Result<[Self; 3]> {
        if let Self::Range(range) = self
            && let (&Number::Int(start), &Number::Int(step), &Number::Int(length)) =
                (&range.start, &range.step, &range.length)
            && let Some(stop) =
                length.checked_mul(step).and_then(|distance| start.checked_add(distance))
        {
            return Ok([start, step, stop].map(Self::Int));
        }
        if let Self::Map(map) = self.as_object().and_then(|it| it.as_keys()).unwrap_or(self)
            && map.borrow().len() > FEW_KEYS
        {
            let (start, keys) = map.borrow().start_loop()?;
            return Ok([start.into(), Self::object(keys), Self::Nil]);
        }
        Ok([Self::Int(0), self.sequence(context)?, Self::Nil])
    }

    /// Advances the three values of a loop.
    #[inline]
    pub fn next_in_loop(state: &mut [Self], context: &Context) -> Result<Option<Self>> {
        match state {
            [Self::Int(next), Self::Int(step), Self::Int(stop)] => {
                Ok((next != stop).then(|| Self::Int(std::mem::replace(next, *next + *step))))
            }
            [Self::Int(position), Self::List(cells), Self::Int(width)] => {
                let row = *position as usize..(*position + *width) as usize;
                *position += *width;
                Ok(cells.items().get(row).map(Self::from))
            }
            [Self::Int(position), sequence, _] => sequence.advance(position, context),
            _ => unreachable!("`ITERATE` made this state"),
        }
    }

    /// The item of a sequence at a position, which in a string is a byte. Moves the position on.
    #[inline]
    fn advance(&self, position: &mut i64, context: &Context) -> Result<Option<Self>> {
        let index = *position as usize;
        let (item, width) = match self {
            Self::List(list) => (list.get(index), 1),
            Self::String(text) if text.is_all_ascii() => {
                (text.character(index).map(Self::String), 1)
            }
            Self::String(text) => text[index..]
                .chars()
                .next()
                .map_or((None, 0), |character| (Some(character.into()), character.len_utf8())),
            Self::Range(range) if range.reaches(&Number::Int(*position)) => {
                (Some(range.item(&Number::Int(*position), context)?.into()), 1)
            }
            _ => {
                let next = self.downcast::<KeyLoop>().and_then(|keys| keys.next(index));
                next.map_or((None, 0), |(key, gap)| (Some(key), gap))
            }
        };
        *position += width as i64;
        Ok(item)
    }

    /// The items in the order that `for` gives them. Each costs a step of the budget.
    pub fn items<'a>(&self, context: &'a Context) -> Result<Items<'a>> {
        match self {
            Self::Range(range) if range.is_endless() => {
                Err(RuntimeError::new("the range has no end, so neither would this"))
            }
            Self::Range(range) if range.is_longer_than(limits::WALKED_ITEMS) => {
                Err(Limit::WalkedItems.into())
            }
            _ => self.first_items(context),
        }
    }

    /// The items, for a search that may stop before their end.
    pub fn first_items<'a>(&self, context: &'a Context) -> Result<Items<'a>> {
        Ok(Items {
            state: self.start_loop(context)?,
            length: self.length().unwrap_or(0),
            arguments: None,
            context,
        })
    }

    pub fn to_vec(&self, context: &Context) -> Result<Vec<Self>> {
        if let Self::List(list) = self {
            context.budget.spend(list.len())?;
            claim_items(list.len())?;
            return Ok(list.items().iter().map(Self::share).collect());
        }
        self.items(context)?.into_vec()
    }

    /// How many items or characters there are, or the most that a `usize` holds.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List(list) => Some(list.len()),
            Self::String(text) => Some(text.characters()),
            Self::Object(object) => object.length(),
            Self::Map(map) => Some(map.borrow().len()),
            Self::Range(range) => Some(range.len()),
            _ => None,
        }
    }
}

pub(crate) struct Items<'a> {
    state: [Value; 3],
    /// How many there were at the start.
    pub length: usize,
    arguments: Option<std::slice::Iter<'a, Value>>,
    context: &'a Context,
}

impl<'a> Items<'a> {
    /// Arguments are as many as the source spells out, so they cost no steps.
    pub(super) fn of_arguments(arguments: &'a [Value], context: &'a Context) -> Self {
        Self {
            state: Default::default(),
            length: arguments.len(),
            arguments: Some(arguments.iter()),
            context,
        }
    }

    /// A list of what `convert` makes of each item. Too many are refused before the work starts.
    pub fn convert<T>(self, mut convert: impl FnMut(Value) -> Result<T>) -> Result<Vec<T>> {
        claim_items(self.length)?;
        let mut all = Vec::with_capacity(self.length);
        // The list may grow meanwhile, if `convert` calls the script.
        for item in self.take(all.capacity()) {
            all.push(convert(item?)?);
        }
        Ok(all)
    }

    /// Refuses now what would be too many to keep.
    pub fn kept(self) -> Result<Self> {
        Limit::Items.check(self.length, limits::ITEMS)?;
        Ok(self)
    }

    pub fn into_vec(self) -> Result<Vec<Value>> {
        self.convert(Ok)
    }
}

impl Iterator for Items<'_> {
    type Item = Result<Value>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some(item) = self.next_quickly() { Some(Ok(item)) } else { self.next_of_any_kind() }
    }
}

/// Takes a step if nothing else needs doing first.
#[inline(always)]
fn takes_step(context: &Context) -> bool {
    !crate::base::memory::is_review_due() && context.budget.quick_step(u8::MAX)
}

impl Items<'_> {
    /// Puts the next item in a place, which is quicker than returning it. False if there is none.
    #[inline(always)]
    pub fn next_into(&mut self, place: &mut Value) -> Result<bool> {
        if let Some(item) = self.next_quickly() {
            place.set(item);
            return Ok(true);
        }
        Ok(self.next_of_any_kind().transpose()?.map(|item| place.set(item)).is_some())
    }

    /// The next item of a count or a list, if nothing else needs doing first.
    #[inline(always)]
    fn next_quickly(&mut self) -> Option<Value> {
        match &mut self.state {
            [Value::Int(position), Value::List(list), _] => {
                let items = list.slots()?;
                let item = items.get(*position as usize).filter(|_| takes_step(self.context))?;
                *position += 1;
                Some(item.share())
            }
            [Value::Int(next), Value::Int(step), Value::Int(stop)]
                if next != stop && takes_step(self.context) =>
            {
                Some(Value::Int(std::mem::replace(next, *next + *step)))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn next_of_any_kind(&mut self) -> Option<Result<Value>> {
        if let Some(arguments) = &mut self.arguments {
            return arguments.next().cloned().map(Ok);
        }
        let item = Value::next_in_loop(&mut self.state, self.context).transpose()?;
        Some(self.context.budget.step().map_err(Into::into).and(item))
    }
}
