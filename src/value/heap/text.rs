//! Strings, which are indexed by character.

use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::rc::Rc;

use compact_str::CompactString;

use super::{growth, spares};
use crate::base::{Limit, limits, memory};
use crate::value::{Result, Value};

/// Outside ASCII, the byte of every so many characters is noted, so that an index is quick anywhere.
const STRIDE: usize = 16;
const INLINE: usize = size_of::<CompactString>();

spares::spares_of!(Text);

pub(crate) struct Text {
    /// Holds up to [`INLINE`] bytes inline, so a short string is one allocation.
    text: CompactString,
    characters: u32,
    /// The first byte, and above it a hash, which is zero until a map asks.
    hash: Cell<u32>,
    /// The bytes of characters 0, [`STRIDE`], twice that and so on, as far as has been needed.
    milestones: OnceCell<Box<RefCell<Vec<u32>>>>,
}

impl Drop for Text {
    #[inline]
    fn drop(&mut self) {
        memory::remove(self.bytes());
    }
}

impl Text {
    #[inline]
    fn new(text: CompactString) -> Rc<Self> {
        let is_ascii = text.len() <= INLINE && text.bytes().all(|byte| byte.is_ascii());
        let characters = if is_ascii { text.len() } else { text.chars().count() };
        Self::counted(text, characters as u32)
    }

    #[inline(always)]
    fn counted(text: CompactString, characters: u32) -> Rc<Self> {
        let hash = Cell::new(unhashed(&text));
        if !text.is_heap_allocated()
            && let Some(mut spare) = take_spare(0)
        {
            let old = Rc::get_mut(&mut spare).expect("nothing else holds a spare");
            (old.characters, old.hash) = (characters, hash);
            // It owns no memory.
            std::mem::forget(std::mem::replace(&mut old.text, text));
            return spare;
        }
        let text = Self { text, characters, hash, milestones: OnceCell::new() };
        memory::add(text.bytes());
        Rc::new(text)
    }

    /// Drops a reference. If it was the last to a short string, that becomes a spare.
    #[inline(never)]
    pub(super) fn recycle(text: Rc<Self>) {
        if Rc::strong_count(&text) == 1 && !text.text.is_heap_allocated() {
            keep_spare(0, text);
        }
    }

    #[inline]
    fn bytes(&self) -> usize {
        memory::boxed::<Self>()
            + if self.text.is_heap_allocated() { self.text.capacity() } else { 0 }
    }

    pub fn characters(&self) -> usize {
        self.characters as usize
    }

    /// Unlike `is_ascii`, this reads no text.
    #[inline(always)]
    pub fn is_all_ascii(&self) -> bool {
        self.characters() == self.len()
    }

    #[inline(always)]
    pub fn hash(&self) -> u32 {
        #[inline(never)]
        fn remember_hash(text: &Text) {
            text.hash.update(|first_byte| hash_of(text).max(1 << 8) & !0xff | first_byte);
        }
        if self.hash.get() < 1 << 8 {
            std::hint::cold_path();
            remember_hash(self);
        }
        self.hash.get().rotate_right(8)
    }

    /// Settles most comparisons without a call: by address, length or first byte.
    #[inline(always)]
    pub fn is_plainly_equal(&self, other: &Self) -> Option<bool> {
        if std::ptr::eq(self, other) {
            return Some(true);
        }
        let differs =
            self.characters != other.characters || self.first_byte() != other.first_byte();
        differs.then_some(false)
    }

    #[inline(always)]
    fn first_byte(&self) -> u8 {
        self.hash.get() as u8
    }

    #[inline]
    pub fn is_equal(&self, other: &Self) -> bool {
        self.is_plainly_equal(other).unwrap_or_else(|| **self == **other)
    }

    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self, other) {
            return Ordering::Equal;
        }
        self.first_byte().cmp(&other.first_byte()).then_with(|| str::cmp(self, other))
    }

    #[inline(always)]
    pub fn character(&self, index: usize) -> Option<Rc<Self>> {
        if self.is_all_ascii() {
            return self.as_bytes().get(index).map(|&byte| ascii(byte));
        }
        (index < self.characters()).then(|| shared(self.slice(index, index + 1)))
    }

    /// The characters from `start` up to `end`.
    #[inline]
    pub fn part(&self, start: usize, end: usize) -> Value {
        match self.slice(start, end) {
            part if part.len() == 1 => part.into(),
            part => Value::String(Self::counted(part.into(), (end - start) as u32)),
        }
    }

    /// Whether joining them takes no memory but the string's own.
    #[inline(always)]
    pub fn is_short_with(&self, more: &Self) -> bool {
        self.len() + more.len() <= INLINE
    }

    pub fn joined(&self, more: &Self) -> Value {
        let mut text = match self.text.is_heap_allocated() || !self.is_short_with(more) {
            true => CompactString::with_capacity(self.len() + more.len()) + &**self,
            false => self.text.clone(),
        };
        text.push_str(more);
        Value::String(Self::counted(text, self.characters + more.characters))
    }

    /// Strings are immutable, so this is only for one that nothing else holds.
    pub fn append(&mut self, more: &Self) -> Result<()> {
        let length = self.len() + more.len();
        Limit::String.check(length, limits::STRING_BYTES)?;
        if length > self.text.capacity() {
            let extra = growth(self.len(), more.len(), 1)?;
            memory::remove(self.bytes());
            self.text.reserve(extra);
            memory::add(self.bytes());
        }
        self.text.push_str(more);
        self.characters += more.characters;
        self.hash.set(unhashed(&self.text));
        Ok(())
    }

    /// The byte at which a character starts; `index` may be the count of characters.
    #[inline(always)]
    fn offset(&self, index: usize) -> usize {
        if self.is_all_ascii() { index } else { self.offset_outside_ascii(index) }
    }

    fn offset_outside_ascii(&self, index: usize) -> usize {
        let after = |byte: usize, count: usize| {
            byte + self.text[byte..].chars().take(count).map(char::len_utf8).sum::<usize>()
        };
        if index == self.characters() {
            return self.len();
        } else if index < 2 * STRIDE {
            return after(0, index);
        }
        let mut milestones = self.milestones.get_or_init(|| Box::new(vec![0].into())).borrow_mut();
        while milestones.len() <= index / STRIDE {
            let last = milestones[milestones.len() - 1];
            milestones.push(after(last as usize, STRIDE) as u32);
        }
        after(milestones[index / STRIDE] as usize, index % STRIDE)
    }

    #[inline(always)]
    pub fn slice(&self, start: usize, end: usize) -> &str {
        &self.text[self.offset(start)..self.offset(end)]
    }
}

#[inline]
fn unhashed(text: &str) -> u32 {
    text.bytes().next().unwrap_or(0).into()
}

#[inline]
fn hash_of(text: &str) -> u32 {
    foldhash::fast::FixedState::default().hash_one(text.as_bytes()) as u32
}

/// Makes strings of the pieces of a text. A long text repeats its words, so each place in a table
/// keeps the last string that had its hash, to be used again.
pub(crate) struct Interner(Vec<Option<Rc<Text>>>);

impl Interner {
    pub fn for_pieces_of(text: &str) -> Self {
        let places = if text.len() < 1024 { 0 } else { (text.len() / 16).next_power_of_two() };
        Self(vec![None; places.min(1 << 16)])
    }

    #[inline]
    pub fn string(&mut self, piece: &str) -> Value {
        let Some(mask) = self.0.len().checked_sub(1) else { return piece.into() };
        Value::String(Rc::clone(match &mut self.0[hash_of(piece) as usize & mask] {
            Some(known) if ***known == *piece => known,
            place => place.insert(shared(piece)),
        }))
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

thread_local! {
    /// Looping over text makes a string of each character, so the ASCII ones are made once.
    static ASCII: [OnceCell<Rc<Text>>; 128] = const { [const { OnceCell::new() }; 128] };
}

#[inline(always)]
fn shared(text: &str) -> Rc<Text> {
    if let [byte] = *text.as_bytes() { ascii(byte) } else { Text::new(text.into()) }
}

#[inline(always)]
fn ascii(byte: u8) -> Rc<Text> {
    #[cold]
    fn make(byte: u8) -> Rc<Text> {
        Text::new(CompactString::new(char::from(byte).encode_utf8(&mut [0; 4])))
    }
    let known = ASCII
        .try_with(|table| Rc::clone(table[usize::from(byte % 128)].get_or_init(|| make(byte))));
    known.unwrap_or_else(|_| make(byte))
}

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Self {
        Self::String(shared(text))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(Text::new(text.into()))
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        (&*character.encode_utf8(&mut [0; 4])).into()
    }
}
