//! Class names that come with their numbers, in any order.

use crate::model::{Message, limits, msg};

pub struct NumberedName {
    pub number: usize,
    pub name: String,
}

/// A spreadsheet may save 5 as `5.0`.
pub fn whole_number(text: &str) -> Option<usize> {
    let digits = text.trim_end_matches(".0");
    if digits.starts_with('+') { None } else { digits.parse().ok() }
}

/// The name of class `i` at position `i`. A class that has none gets an empty one.
pub fn in_order(classes: Vec<NumberedName>) -> Result<Vec<String>, Message> {
    let mut names: Vec<String> = Vec::new();
    for NumberedName { number, name } in classes {
        if number >= limits::CLASSES {
            return Err(msg!("The class number {0} is past the limit of {1}.", number, limits::CLASSES));
        }
        if names.len() <= number {
            names.resize(number + 1, String::new());
        }
        if !names[number].is_empty() {
            return Err(msg!("It names class {0} twice.", number));
        }
        names[number] = name;
    }
    Ok(names)
}

/// Whether these are 0, 1, 2 and so on, in any order. Where the names are numbers too, that tells the
/// class numbers from them.
pub fn count_from_zero(numbers: impl Iterator<Item = usize>) -> bool {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers.into_iter().enumerate().all(|(position, number)| position == number)
}
