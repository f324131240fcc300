//! Strings, which are indexed by character.

use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;
use std::ops::Deref;
use std::rc::Rc;

use compact_str::CompactString;

use super::Value;

pub(crate) struct Text {
    /// Holds up to 24 bytes inline, so a short string is one allocation.
    text: CompactString,
    characters: u32,
    /// Zero until a map asks.
    hash: Cell<u32>,
    /// The last character found and its byte, which makes indexing in order linear outside ASCII too.
    cursor: Cell<(u32, u32)>,
}

impl Text {
    fn new(text: CompactString) -> Self {
        let characters = if text.is_ascii() { text.len() } else { text.chars().count() } as u32;
        Self { text, characters, hash: Cell::new(0), cursor: Cell::new((0, 0)) }
    }

    pub fn characters(&self) -> usize {
        self.characters as usize
    }

    #[inline]
    pub fn hash(&self) -> u32 {
        if self.hash.get() == 0 {
            self.hash
                .set(foldhash::fast::FixedState::default().hash_one(self.text.as_bytes()) as u32);
        }
        self.hash.get()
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
    fn first_byte(&self) -> Option<&u8> {
        self.as_bytes().first()
    }

    #[inline]
    pub fn is_equal(&self, other: &Self) -> bool {
        self.is_plainly_equal(other).unwrap_or_else(|| **self == **other)
    }

    #[inline(always)]
    pub fn character(&self, index: usize) -> Option<Rc<Self>> {
        (index < self.characters()).then(|| shared(self.slice(index, index + 1)))
    }

    /// Strings are immutable, so this is only for one that nothing else holds.
    pub fn append(&mut self, more: &Self) {
        self.text.push_str(more);
        self.characters += more.characters;
        self.hash.set(0);
    }

    /// The byte at which a character starts; `index` may be the count of characters.
    #[inline]
    fn offset(&self, index: usize) -> usize {
        if self.characters() == self.text.len() {
            return index;
        }
        let (last, last_byte) = self.cursor.get();
        let known =
            [(last as usize, last_byte as usize), (0, 0), (self.characters(), self.text.len())];
        let (from, byte) =
            known.into_iter().min_by_key(|(from, _)| from.abs_diff(index)).unwrap_or_default();
        let offset = match index.checked_sub(from) {
            Some(ahead) => {
                byte + self.text[byte..].chars().take(ahead).map(char::len_utf8).sum::<usize>()
            }
            None => {
                byte - self.text[..byte]
                    .chars()
                    .rev()
                    .take(from - index)
                    .map(char::len_utf8)
                    .sum::<usize>()
            }
        };
        self.cursor.set((index as u32, offset as u32));
        offset
    }

    #[inline]
    pub fn slice(&self, start: usize, end: usize) -> &str {
        &self.text[self.offset(start)..self.offset(end)]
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
    let make = || Rc::new(Text::new(text.into()));
    match *text.as_bytes() {
        [byte] => ASCII.with(|table| Rc::clone(table[usize::from(byte)].get_or_init(make))),
        _ => make(),
    }
}

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Self {
        Self::String(shared(text))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(Rc::new(Text::new(text.into())))
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        (&*character.encode_utf8(&mut [0; 4])).into()
    }
}
