//! Rows that pair a class number with a name: `5,Sandal`, `辊 3274` or `0,U+304A,お`.

use rustc_hash::FxHashSet;

use super::NameList;
use super::numbered::{NumberedName, count_from_zero, in_order, whole_number};
use crate::model::{Message, msg, only_character, parse_code_point};

/// In the order they are tried.
pub const SEPARATORS: [u8; 7] = *b"\t,;:=| ";
/// The class number is in one of the first columns.
const MOST_COLUMNS: usize = 8;

/// `None` if the rows are no such table.
pub fn read(rows: &[&str]) -> Option<Result<NameList, Message>> {
    for separator in SEPARATORS {
        let rows: Vec<&str> = rows.iter().copied().filter(|row| row.as_bytes() != [separator]).collect();
        let table: Vec<Vec<String>> = rows.iter().map(|row| filled_cells(row, separator)).collect();
        let place = NumberPlace::of(&table, separator);
        let has_codes =
            matches!(separator, b' ' | b'\t') && place == NumberPlace::Column(0) && has_decimal_codes(&table);
        let classes: Vec<Option<NumberedName>> =
            table.into_iter().map(|cells| numbered_name(cells, place, separator, has_codes)).collect();
        let numbered: Vec<&NumberedName> = classes.iter().flatten().collect();
        // Headings may outnumber the classes of a small set.
        let below_headings = classes.iter().skip_while(|class| class.is_none()).count();
        let is_table = numbered.len() * 2 > classes.len()
            || numbered.len() > 1 && numbered.len() == below_headings && classes.len() - below_headings <= 4;
        if is_table && !(place == NumberPlace::LastWord && are_part_of_names(&numbered)) {
            let note = has_codes.then(|| {
                msg!("Its names are read as code points, so 65 is A. If they are numbers, put a comma after each class number.")
            });
            let names = without_headings(&rows, classes).and_then(in_order);
            return Some(names.map(|names| NameList { note, ..NameList::new(names) }));
        }
    }
    None
}

/// Where the class number is. It is the same in every row, so `7,12` among `A,10` names class 12.
#[derive(Clone, Copy, PartialEq)]
enum NumberPlace {
    Column(usize),
    /// After a name that may have several words.
    LastWord,
}

impl NumberPlace {
    /// The place that holds the most numbers. Of several, the first whose numbers count from 0, or else the first.
    fn of(table: &[Vec<String>], separator: u8) -> Self {
        let numbers_at = |place: Self| {
            let cells = table
                .iter()
                .filter(|cells| cells.len() > 1)
                .filter_map(|cells| cells.get(place.column(cells)));
            let numbers = cells.filter_map(|cell| whole_number(cell));
            (numbers.clone().count(), count_from_zero(numbers))
        };
        let places = match separator {
            b' ' => vec![Self::Column(0), Self::LastWord],
            _ => (0..MOST_COLUMNS).map(Self::Column).collect(),
        };
        // Of equals, `max_by_key` takes the last.
        places.into_iter().rev().max_by_key(|&place| numbers_at(place)).unwrap_or(Self::Column(0))
    }

    fn column(self, cells: &[String]) -> usize {
        match self {
            Self::Column(column) => column,
            Self::LastWord => cells.len().saturating_sub(1),
        }
    }
}

/// `Type 2` and `Type 0` would have one name, and `Boeing 747` and `Airbus 320` leave too many gaps.
/// Single characters may leave any, because people cut such lists down.
fn are_part_of_names(classes: &[&NumberedName]) -> bool {
    let distinct: FxHashSet<&str> = classes.iter().map(|class| class.name.as_str()).collect();
    let low_numbers = classes.iter().filter(|class| class.number <= 2 * classes.len()).count();
    let characters = classes.iter().filter(|class| only_character(&class.name).is_some()).count();
    distinct.len() * 2 <= classes.len() || low_numbers.max(characters) * 2 <= classes.len()
}

fn filled_cells(row: &str, separator: u8) -> Vec<String> {
    let plain = || row.split(char::from(separator)).map(|cell| cell.trim_ascii().to_owned()).collect();
    // One quotation mark alone is a name.
    let mut cells: Vec<String> =
        if row.matches('"').count() < 2 { plain() } else { quoted_cells(row, separator) };
    cells.retain(|cell| !cell.is_empty());
    cells
}

fn quoted_cells(row: &str, separator: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .trim(csv::Trim::All)
        .buffer_capacity(row.len() + 1)
        .from_reader(row.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    // After `, ` the reader leaves the quotes on.
    let unquoted = |cell: &str| {
        cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell).to_owned()
    };
    record.iter().map(unquoted).collect()
}

/// EMNIST gives decimal code points, and for its letters the capital first: `1 65 97`.
fn decimal_code(cells: &[String]) -> Option<char> {
    let code = whole_number(cells.first()?).filter(|&code| code >= 33)?;
    let are_numbers = cells.iter().all(|cell| whole_number(cell).is_some());
    char::from_u32(code.try_into().ok()?).filter(|character| are_numbers && !character.is_control())
}

/// One name that is no such code, as in `0 1`, `1 10`, `2 100`, makes them all numbers.
fn has_decimal_codes(table: &[Vec<String>]) -> bool {
    let mut numbered = table.iter().filter(|cells| cells.len() > 1 && whole_number(&cells[0]).is_some());
    numbered.all(|cells| decimal_code(&cells[1..]).is_some())
}

/// A code point names the class, or else the first other text.
fn numbered_name(
    mut cells: Vec<String>,
    place: NumberPlace,
    separator: u8,
    has_codes: bool,
) -> Option<NumberedName> {
    let column = place.column(&cells);
    let number = whole_number(cells.get(column)?)?;
    cells.remove(column);
    let first_other = cells.first()?;
    let text = cells.iter().find(|cell| whole_number(cell).is_none());

    let name = if let Some(character) = cells.iter().find_map(|cell| parse_code_point(cell)) {
        character.to_string()
    } else if has_codes {
        decimal_code(&cells)?.to_string()
    } else if separator == b' ' {
        cells.join(" ")
    } else {
        text.unwrap_or(first_other).clone()
    };
    Some(NumberedName { number, name })
}

fn without_headings(rows: &[&str], classes: Vec<Option<NumberedName>>) -> Result<Vec<NumberedName>, Message> {
    let below_headings = rows.iter().zip(classes).skip_while(|(_, class)| class.is_none());
    let lacks = |row: &str| msg!("The row “{0}” lacks a class number or a name.", row);
    below_headings.map(|(row, class)| class.ok_or_else(|| lacks(row))).collect()
}
