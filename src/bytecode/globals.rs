//! The names of global variables, which all of an interpreter's code refers to by number.

use std::rc::Rc;

use foldhash::HashMap;

#[derive(Debug)]
pub(crate) struct Globals {
    names: Vec<Rc<str>>,
    numbers: HashMap<Rc<str>, u32>,
    /// Whether any accepted code assigns each one.
    assigned: Vec<bool>,
}

impl Default for Globals {
    fn default() -> Self {
        let mut globals =
            Self { names: Vec::new(), numbers: HashMap::default(), assigned: Vec::new() };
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
    }
}
