//! A hash that equal values share, for finding repeats among values that cannot be keys.

use std::hash::{BuildHasher, Hash, Hasher};

use super::{Result, Value};
use crate::number::{Context, Number};

/// What lies deeper is left to `==`, which also finds a cycle.
const DEEPEST: usize = 8;

fn hash(part: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(part)
}

fn of_number(number: &Number, context: &Context) -> Result<u64> {
    match number.to_f64(context)? {
        // Neighbouring long ints share a double, which only one of them can equal.
        Some(double)
            if !number.is_integer() || number.compare_stored(&Number::Float(double)).is_eq() =>
        {
            Ok(hash(double.to_bits()))
        }
        _ if number.is_exact() => {
            let mut hasher = foldhash::quality::FixedState::default().build_hasher();
            number.hash_exact(&mut hasher);
            Ok(hasher.finish())
        }
        _ => Ok(0),
    }
}

impl Value {
    pub fn fingerprint(&self, context: &Context) -> Result<u64> {
        self.fingerprint_to(DEEPEST, context)
    }

    fn fingerprint_to(&self, depth: usize, context: &Context) -> Result<u64> {
        let inner = |part: &Self| part.fingerprint_to(depth - 1, context);
        match (self, self.as_number()) {
            (_, Some(number)) => of_number(&number, context),
            (Self::String(text), _) => Ok(text.hash().into()),
            (Self::Bool(truth), _) => Ok(hash(truth)),
            (Self::Object(object), _) if let Some(key) = object.key() => Ok(hash(key)),
            (Self::Object(object), _) if let Some(number) = object.landmark(context) => {
                number.fingerprint_to(depth, context)
            }
            _ if depth == 0 || self.length().is_none() => Ok(0),
            // The order of a map's keys does not count, and nor does that of a set's.
            (Self::Map(map), _) => map.borrow().iter().try_fold(0_u64, |sum, (key, value)| {
                context.budget.step()?;
                Ok(sum.wrapping_add(hash((inner(&key)?, inner(value)?))))
            }),
            (Self::Object(object), _) if let Some(keys) = object.as_keys() => inner(keys),
            _ => (self.first_items(context)?.take(1 << 10))
                .try_fold(0, |sum, item| Ok(hash((sum, inner(&item?)?)))),
        }
    }
}
