//! The names of global variables, which all of an interpreter's code refers to by number.

use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;

/// Whose globals a name is among: by default the main script's, or else those of a file that is
/// imported under a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Namespace(Option<usize>);

/// For each `import … as lib`: where it is written, `lib`, and the file's own namespace.
pub(crate) type Aliases = HashMap<(Namespace, Rc<str>), Namespace>;

/// How a number was written, where that says what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `0xff` or `1 << n`
    Bits,
    /// `60°`
    Degrees,
}

#[derive(Debug)]
pub(crate) struct Globals {
    /// For each namespace, its file, and what stands before the `.` in its globals' names.
    namespaces: Vec<(PathBuf, String)>,
    pub aliases: Aliases,
    names: Vec<Rc<str>>,
    numbers: HashMap<Rc<str>, u32>,
    /// Whether any accepted code assigns each one.
    assigned: Vec<bool>,
    /// How their last values were written, for the checks of later code.
    pub notations: HashMap<u32, Notation>,
}

impl Default for Globals {
    fn default() -> Self {
        let mut globals = Self {
            namespaces: Vec::new(),
            aliases: Aliases::default(),
            names: Vec::new(),
            numbers: HashMap::default(),
            assigned: Vec::new(),
            notations: HashMap::default(),
        };
        let ans = globals.number("ans");
        globals.mark_assigned(ans);
        globals
    }
}

impl Globals {
    pub const ANS: u32 = 0;

    /// The number of a name, which is given one if it is new.
    pub fn number(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let name = Rc::<str>::from(name);
            let number = self.names.len() as u32;
            self.numbers.insert(Rc::clone(&name), number);
            self.names.push(name);
            self.assigned.push(false);
            number
        })
    }

    #[inline]
    pub fn number_in(&mut self, namespace: Namespace, name: &str) -> u32 {
        let name = self.full_name(namespace, name);
        self.number(&name)
    }

    pub fn find_in(&self, namespace: Namespace, name: &str) -> Option<u32> {
        self.find(&self.full_name(namespace, name))
    }

    #[inline]
    fn full_name<'a>(&self, namespace: Namespace, name: &'a str) -> Cow<'a, str> {
        match namespace.0 {
            Some(index) if name != "ans" => format!("{}.{name}", self.namespaces[index].1).into(),
            _ => name.into(),
        }
    }

    /// A global's name without its namespace, by which it may be a builtin.
    pub fn plain_name(&self, number: u32) -> &str {
        self.name(number).rsplit('.').next().unwrap_or_default()
    }

    /// Makes `alias` stand for a file's namespace, which is new unless the file has one.
    pub fn bind_alias(&mut self, within: Namespace, alias: &str, file: PathBuf) -> Namespace {
        let index =
            self.namespaces.iter().position(|(known, _)| *known == file).unwrap_or_else(|| {
                let mut prefix = alias.to_owned();
                while self.namespaces.iter().any(|(_, taken)| *taken == prefix) {
                    prefix.push('_');
                }
                self.namespaces.push((file, prefix));
                self.namespaces.len() - 1
            });
        self.aliases.insert((within, alias.into()), Namespace(Some(index)));
        Namespace(Some(index))
    }

    /// What stands before the `.` in the names of a namespace's globals.
    pub fn prefix(&self, namespace: Namespace) -> Option<&str> {
        Some(&self.namespaces[namespace.0?].1)
    }

    pub fn alias(&self, within: Namespace, name: &str) -> Option<Namespace> {
        self.aliases.get(&(within, name.into())).copied()
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub fn names(&self) -> &[Rc<str>] {
        &self.names
    }

    pub fn name(&self, number: u32) -> &str {
        &self.names[number as usize]
    }

    pub fn is_assigned(&self, number: u32) -> bool {
        self.assigned[number as usize]
    }

    pub fn mark_assigned(&mut self, number: u32) {
        self.assigned[number as usize] = true;
        self.notations.remove(&number);
    }
}
