//! Which classes the charset lists, and in what order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dataset::search::readings;
use crate::dataset::{Census, ClassCount};
use crate::model::{Label, SampleId, gbk};

/// A class is rare below this share of the median count.
const RARE_SHARE: f32 = 0.8;

/// The characters to look for among the classes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reference {
    /// No reference: the dataset's own classes are listed.
    #[default]
    AllClasses,
    /// The 3,755 common characters of GB2312.
    Level1,
    /// Its 3,008 rarer ones.
    Level2,
    PastedText,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ClassOrder {
    #[default]
    Code,
    Pinyin,
    Count,
}

#[derive(Clone, Default, PartialEq)]
pub struct ClassQuery {
    pub reference: Reference,
    pub pasted_text: String,
    pub order: ClassOrder,
    pub only_missing: bool,
}

pub struct ClassCell {
    pub label: Label,
    pub count: u32,
    /// `None` for a character that is missing.
    pub example: Option<SampleId>,
}

/// How the classes compare with a reference.
#[derive(Clone, Copy)]
pub struct Coverage {
    /// How many characters the reference has.
    pub wanted: usize,
    /// How many of those have no sample.
    pub missing: usize,
    /// How many classes the reference lacks.
    pub beyond_reference: usize,
}

pub struct ClassTable {
    pub census: Census,
    pub cells: Vec<ClassCell>,
    pub coverage: Option<Coverage>,
    /// Whether more than a tenth of the labels need a wide cell.
    pub has_words: bool,
    median_count: u32,
}

impl ClassTable {
    pub fn new(census: Census, query: &ClassQuery) -> Self {
        let mut cells: Vec<ClassCell>;
        let mut coverage = None;
        if let Some(wanted) = query.wanted_characters() {
            cells = cells_for(&wanted, &census);
            let missing = cells.iter().filter(|cell| cell.count == 0).count();
            let beyond_reference = census.classes.len() - (wanted.len() - missing);
            coverage = Some(Coverage { wanted: wanted.len(), missing, beyond_reference });
            if query.only_missing {
                cells.retain(|cell| cell.count == 0);
            }
        } else {
            cells = census.classes.iter().map(ClassCell::of).collect();
        }
        sort(&mut cells, query.order);
        let long_labels = cells.iter().filter(|cell| cell.label.to_string().chars().count() > 4).count();
        let has_words = long_labels * 10 > cells.len();
        Self { median_count: census.median_count(), census, cells, coverage, has_words }
    }

    /// Being one short of a small median is not rare.
    pub fn is_rare(&self, cell: &ClassCell) -> bool {
        (cell.count as f32) < RARE_SHARE * self.median_count as f32 && cell.count + 1 < self.median_count
    }
}

impl ClassQuery {
    /// The characters of the reference, each once.
    fn wanted_characters(&self) -> Option<Vec<char>> {
        match self.reference {
            Reference::AllClasses => None,
            Reference::Level1 => Some(gbk::level_1().collect()),
            Reference::Level2 => Some(gbk::level_2().collect()),
            Reference::PastedText => Some(distinct_visible_characters(&self.pasted_text)),
        }
    }
}

impl ClassCell {
    fn of(class: &ClassCount) -> Self {
        Self { label: class.label.clone(), count: class.count, example: Some(class.example) }
    }
}

fn distinct_visible_characters(text: &str) -> Vec<char> {
    let mut seen = FxHashSet::default();
    let mut characters = Vec::new();
    for character in text.chars() {
        if !character.is_whitespace() && !character.is_control() && seen.insert(character) {
            characters.push(character);
        }
    }
    characters
}

fn cells_for(wanted: &[char], census: &Census) -> Vec<ClassCell> {
    let by_character: FxHashMap<char, &ClassCount> =
        census.classes.iter().filter_map(|class| Some((class.label.as_character()?, class))).collect();
    let cell_for = |character: &char| match by_character.get(character) {
        Some(class) => ClassCell::of(class),
        None => ClassCell { label: Label::Character(*character), count: 0, example: None },
    };
    wanted.iter().map(cell_for).collect()
}

/// Ties go by GBK code, which puts the common hanzi in pinyin order.
fn sort(cells: &mut [ClassCell], order: ClassOrder) {
    // Numbered and named classes have no code. They come first, and keep their order.
    cells.sort_by_key(|cell| match cell.label {
        Label::Character(character) => Some(gbk::tag(character).unwrap_or(gbk::UNLABELLED)),
        _ => None,
    });
    match order {
        ClassOrder::Code => {}
        ClassOrder::Count => cells.sort_by_key(|cell| cell.count),
        ClassOrder::Pinyin => cells.sort_by_cached_key(|cell| {
            let reading = cell.label.as_character().and_then(|character| readings(character).next());
            // What has no reading comes last.
            (reading.is_none(), reading.map(|reading| reading.with_tone_num_end()))
        }),
    }
}
