//! Which classes the charset lists, and in what order.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dataset::Census;
use crate::dataset::search::readings;
use crate::gbk;
use crate::label::Label;
use crate::sample::SampleId;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Against {
    #[default]
    Nothing,
    Level1,
    Level2,
    Text,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    Code,
    Pinyin,
    Count,
}

#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub against: Against,
    pub text: String,
    pub order: Order,
    pub only_missing: bool,
}

pub struct Cell {
    pub label: Label,
    pub count: u32,
    pub example: Option<SampleId>,
}

#[derive(Default)]
pub struct Table {
    pub census: Arc<Census>,
    pub cells: Vec<Cell>,
    /// How many characters were looked for, how many of those are missing, and how many classes are neither.
    pub coverage: Option<[usize; 3]>,
    pub usual_count: u32,
    pub has_words: bool,
}

impl Table {
    pub fn new(census: Census, query: &Query) -> Self {
        let cell = |class: &crate::dataset::ClassCount| Cell {
            label: class.label.clone(),
            count: class.count,
            example: Some(class.example),
        };
        let mut seen = FxHashSet::default();
        let wanted: Option<Vec<char>> = match query.against {
            Against::Nothing => None,
            Against::Level1 => Some(gbk::level_1().collect()),
            Against::Level2 => Some(gbk::level_2().collect()),
            Against::Text => Some(
                query
                    .text
                    .chars()
                    .filter(|&c| !c.is_whitespace() && !c.is_control() && seen.insert(c))
                    .collect(),
            ),
        };
        let by_character: FxHashMap<_, _> =
            census.classes.iter().filter_map(|class| Some((class.label.as_character()?, class))).collect();
        let missing = |character| Cell { label: Label::Character(character), count: 0, example: None };
        let mut cells: Vec<_> = match &wanted {
            Some(wanted) => wanted
                .iter()
                .map(|character| {
                    by_character.get(character).map_or_else(|| missing(*character), |class| cell(class))
                })
                .collect(),
            None => census.classes.iter().map(cell).collect(),
        };
        let missing = cells.iter().filter(|cell| cell.count == 0).count();
        let coverage =
            wanted.map(|wanted| [wanted.len(), missing, census.classes.len() + missing - wanted.len()]);
        cells.retain(|cell| cell.count == 0 || !query.only_missing || coverage.is_none());
        // By GBK code, which puts the common hanzi in pinyin order. Numbered classes keep their order.
        cells.sort_by_key(|cell| {
            if let Label::Character(character) = cell.label {
                (1, gbk::tag(character).unwrap_or(gbk::UNLABELLED))
            } else {
                (0, [0; 2])
            }
        });
        match query.order {
            Order::Code => {}
            Order::Count => cells.sort_by_key(|cell| cell.count),
            Order::Pinyin => cells.sort_by_cached_key(|cell| {
                let reading = cell.label.as_character().and_then(|character| readings(character).next());
                (reading.is_none(), reading.map(|reading| reading.with_tone_num_end()))
            }),
        }
        let has_words =
            cells.iter().filter(|cell| cell.label.to_string().chars().count() > 4).count() * 10 > cells.len();
        Self { usual_count: census.median_count(), census: Arc::new(census), cells, coverage, has_words }
    }
}
