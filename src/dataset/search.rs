//! What half-typed text may mean: characters, names, pinyin, codes, files or writers.

use std::collections::BTreeSet;

use pinyin::{Pinyin, ToPinyinMulti};

use super::census::Census;
use super::filter::Term;
use super::part::Part;
use super::snapshot::Dataset;
use crate::model::{Label, Message, gbk, msg, some_of};

/// How many classes are offered that only start with the text or hold it.
const MOST_PARTIAL_MATCHES: usize = 40;
const MOST_WRITERS: usize = 5;
const MOST_FILES: usize = 5;
/// Shorter text would be the start of most writers' names, or a piece of most files' names.
const SHORTEST_WRITER_START: usize = 2;
const SHORTEST_FILE_PIECE: usize = 3;

/// One thing that the typed text may mean.
pub struct Offer {
    pub terms: Vec<Term>,
    /// Why it is offered.
    pub reason: Message,
    /// How many samples it would keep. `None` for a pattern of files, which is not counted.
    pub samples: Option<u64>,
}

/// Every reading of a character, the commonest first.
pub fn readings(character: char) -> impl Iterator<Item = Pinyin> {
    character.to_pinyin_multi().into_iter().flatten()
}

fn readings_of(label: &Label) -> impl Iterator<Item = Pinyin> {
    label.as_character().into_iter().flat_map(readings)
}

/// `an`, `ān` and `an1`.
fn spellings(reading: Pinyin) -> [&'static str; 3] {
    [reading.plain(), reading.with_tone(), reading.with_tone_num_end()]
}

/// `ān, àn`, or nothing.
pub fn pinyin_of(label: &Label) -> String {
    readings_of(label).map(Pinyin::with_tone).collect::<Vec<_>>().join(", ")
}

/// Those of `class 5`, `U+5B89` and `GBK B0B2` that apply.
pub fn codes_of(label: &Label) -> Vec<Message> {
    let mut codes = Vec::new();
    if let Some(number) = label.as_number() {
        codes.push(msg!("class {0}", number.to_string()));
    }
    if let Some(character) = label.as_character() {
        codes.push(msg!("{0}", format!("U+{:04X}", u32::from(character))));
        if !character.is_ascii()
            && let Some(tag) = gbk::tag(character)
        {
            codes.push(msg!("{0}", format!("GBK {:04X}", u16::from_be_bytes(tag))));
        }
    }
    codes
}

/// The typed text, in the forms that are compared with names and readings.
struct Query<'a> {
    text: &'a str,
    lower_case: String,
    syllable: String,
}

impl<'a> Query<'a> {
    fn new(typed: &'a str) -> Self {
        // A space alone is a character.
        let text = if typed.trim().is_empty() { typed } else { typed.trim() };
        let lower_case = text.to_lowercase();
        // Keyboards lack ü, so people type `lv` or `lu:` for `lü`.
        let syllable = lower_case.replace('v', "ü").replace("u:", "ü");
        Self { text, lower_case, syllable }
    }
}

/// What `typed` may mean, the likeliest first. `census` gives the counts, and the writers.
pub fn offers(dataset: &Dataset, census: &Census, typed: &str) -> Vec<Offer> {
    let query = Query::new(typed);
    let mut origins = writer_offers(census, &query);
    origins.extend(file_offers(dataset, &query));
    class_offers_around(origins, dataset, census, &query)
}

/// The single classes that `typed` may mean, the likeliest first.
pub fn classes_meant(dataset: &Dataset, typed: &str) -> Vec<Label> {
    let mut classes = Vec::new();
    for offer in class_offers_around(Vec::new(), dataset, &Census::default(), &Query::new(typed)) {
        if let [term] = offer.terms.as_slice() {
            classes.extend(term.as_class().cloned());
        }
    }
    classes
}

/// The classes that the text names in full, then the writers and files in `origins`, and last the
/// classes that it matches in part.
fn class_offers_around(origins: Vec<Offer>, dataset: &Dataset, census: &Census, query: &Query) -> Vec<Offer> {
    let classes = dataset.classes().all();
    let named = dataset.classes_named(query.text);
    let by_reading = classes_that_read(&classes, &query.syllable);

    let mut offers = Offers { census, list: Vec::new() };
    let is_exact = named.unmatched.is_empty() && named.classes.len() == 1;
    // `安完宿` is a list of three classes. `an`, `b0b2` and `1001` are more likely pinyin, a code and a
    // writer than lists of Latin letters and digits.
    let is_likely_a_list = by_reading.is_empty() && !query.text.chars().all(|c| c.is_ascii_alphanumeric());
    let list_reason = if named.unmatched.is_empty() {
        msg!("each of these")
    } else {
        msg!("no sample has {0}", some_of(&named.unmatched))
    };
    if is_exact {
        offers.add_each(&named.classes);
    } else if is_likely_a_list {
        offers.add_together(&named.classes, list_reason.clone());
    }
    // For one class, "all that read" would only repeat the offer below.
    if by_reading.len() > 1 {
        offers.add_together(&by_reading, msg!("all that read {0}", &query.syllable));
    }
    offers.add_each(&by_reading);
    if let Some(character) = character_of_gbk_code(&query.lower_case) {
        offers.add_each(classes.iter().filter(|label| label.as_character() == Some(character)));
    }
    for origin in origins {
        offers.add(origin);
    }
    let partial_matches = classes.iter().filter(|label| matches_in_part(label, query));
    offers.add_each(partial_matches.take(MOST_PARTIAL_MATCHES));
    // An unlikely list is still offered, last: `an` may mean the classes a and n.
    offers.add_together(&named.classes, list_reason);
    offers.list
}

/// A list in which an offer keeps its first place if it is made twice.
struct Offers<'a> {
    census: &'a Census,
    list: Vec<Offer>,
}

impl Offers<'_> {
    fn add(&mut self, offer: Offer) {
        if !offer.terms.is_empty() && !self.list.iter().any(|earlier| earlier.terms == offer.terms) {
            self.list.push(offer);
        }
    }

    /// One offer for all of `classes`.
    fn add_together(&mut self, classes: &[Label], reason: Message) {
        let samples = classes.iter().map(|label| u64::from(self.census.count(label))).sum();
        let terms = classes.iter().cloned().map(Term::class).collect();
        self.add(Offer { terms, reason, samples: Some(samples) });
    }

    /// An offer for each of `classes`, explained by its pinyin or else by its code.
    fn add_each<'a>(&mut self, classes: impl IntoIterator<Item = &'a Label>) {
        for label in classes {
            let pinyin = pinyin_of(label);
            let reason = match codes_of(label).into_iter().next() {
                Some(code) if pinyin.is_empty() => code,
                _ => msg!("{0}", pinyin),
            };
            self.add_together(std::slice::from_ref(label), reason);
        }
    }
}

/// Those for which `syllable` is the usual reading come first.
fn classes_that_read(classes: &BTreeSet<Label>, syllable: &str) -> Vec<Label> {
    let mut found = Vec::new();
    for label in classes {
        if let Some(rank) = readings_of(label).position(|reading| spellings(reading).contains(&syllable)) {
            found.push((rank, label));
        }
    }
    found.sort();
    found.into_iter().map(|(_, label)| label.clone()).collect()
}

/// Whether a character's reading starts with the text, or a name holds it.
fn matches_in_part(label: &Label, query: &Query) -> bool {
    if label.as_character().is_none() {
        return label.to_string().to_lowercase().contains(&query.lower_case);
    }
    readings_of(label).flat_map(spellings).any(|spelling| spelling.starts_with(&query.syllable))
}

/// 安 for `b0b2`, `0xb0b2` and `gbk b0b2`.
fn character_of_gbk_code(lower_case: &str) -> Option<char> {
    let digits = lower_case.trim_start_matches("gbk").trim_start().trim_start_matches("0x");
    gbk::character(u16::from_str_radix(digits, 16).ok()?.to_be_bytes())
}

/// The writers whose name is the text, or starts with it.
fn writer_offers(census: &Census, query: &Query) -> Vec<Offer> {
    let may_be_a_start = query.text.len() >= SHORTEST_WRITER_START;
    let meant = census.writers.iter().filter(|(writer, _)| {
        let name = writer.to_lowercase();
        name == query.lower_case || (may_be_a_start && name.starts_with(&query.lower_case))
    });
    let offer = |(writer, count): &(String, usize)| Offer {
        terms: vec![Term::writer(writer)],
        reason: msg!("writer"),
        samples: Some(*count as u64),
    };
    meant.take(MOST_WRITERS).map(offer).collect()
}

/// A pattern such as `*-c.gnt`, or else the files whose name holds the text.
fn file_offers(dataset: &Dataset, query: &Query) -> Vec<Offer> {
    // `*` or `?` alone is a character.
    if query.text.len() > 1 && query.text.contains(['*', '?']) {
        let offer = |term| Offer { terms: vec![term], reason: msg!("files"), samples: None };
        return Term::files(query.text).into_iter().map(offer).collect();
    }
    if query.text.len() < SHORTEST_FILE_PIECE {
        return Vec::new();
    }
    let meant = dataset.parts().iter().filter(|part| part.name().to_lowercase().contains(&query.lower_case));
    let offer = |part: &Part| Offer {
        terms: vec![Term::part(part.path())],
        reason: msg!("file"),
        samples: Some(part.sample_count() as u64),
    };
    meant.take(MOST_FILES).map(offer).collect()
}
