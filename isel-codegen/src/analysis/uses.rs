//! Finds the instructions that read each value.

use crate::ir::{Body, ValueId};

/// The users of each value of a function.
pub struct Uses {
    /// Where each value's users start in `users`. They end where the next value's start.
    starts: Vec<u32>,
    users: Vec<ValueId>,
}

impl Uses {
    /// Looks at every block, whether it is reachable or not.
    pub fn new(body: &Body) -> Self {
        let mut starts = vec![0; body.value_count() + 1];
        body.for_each_use(|value, _| starts[value.index()] += 1);
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut users = vec![ValueId::new(0); total as usize];
        body.for_each_use(|value, user| {
            starts[value.index()] -= 1;
            users[starts[value.index()] as usize] = user;
        });
        Self { starts, users }
    }

    /// The instructions that read a value, once for each operand that names it.
    #[inline]
    pub fn of(&self, value: ValueId) -> &[ValueId] {
        &self.users[self.starts[value.index()] as usize..self.starts[value.index() + 1] as usize]
    }

    /// Whether anything reads a value.
    #[inline]
    pub fn is_used(&self, value: ValueId) -> bool {
        self.starts[value.index()] != self.starts[value.index() + 1]
    }
}
