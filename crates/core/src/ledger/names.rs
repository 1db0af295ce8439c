use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Names that many reports share, so that each report needs only a number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names(Vec<String>);

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl Names {
    pub(super) fn name(&self, number: u16) -> Option<&str> {
        self.0.get(usize::from(number)).map(String::as_str)
    }

    /// Adds a name that is new. None only past 65,536 of them.
    pub(super) fn number(&mut self, name: String) -> Option<u16> {
        let known = self.0.iter().position(|it| *it == name);
        let number = known.unwrap_or(self.0.len()).try_into().ok()?;
        self.0.extend(known.is_none().then_some(name));
        Some(number)
    }

    /// Keeps only the names of these numbers, and renumbers them.
    pub(super) fn retain<'a>(&mut self, used: impl Iterator<Item = &'a mut u16>) {
        let names = std::mem::take(&mut self.0);
        let mut numbers = vec![None; names.len()];
        for number in used {
            *number = *numbers[usize::from(*number)].get_or_insert_with(|| {
                self.0.push(names[usize::from(*number)].clone());
                (self.0.len() - 1) as u16
            });
        }
    }
}
