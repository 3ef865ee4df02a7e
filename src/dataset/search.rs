//! What half-typed text may mean: characters, names, pinyin, codes, files or writers.

use std::collections::BTreeSet;

use pinyin::{Pinyin, ToPinyinMulti};

use super::census::Census;
use super::filter::Term;
use super::snapshot::Dataset;
use crate::model::{ColumnName, Label, Message, gbk, msg, some_of};

/// How many classes are offered that only start with the text or hold it.
const MOST_PARTIAL_MATCHES: usize = 40;
/// How many writers are offered, and how many files.
const MOST_PLACES: usize = 5;

/// One thing that the typed text may mean.
pub struct Offer {
    pub terms: Vec<Term>,
    /// Why it is offered.
    pub reason: Message,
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

/// What `typed` may mean, the likeliest first.
pub fn offers(dataset: &Dataset, census: &Census, typed: &str) -> Vec<Offer> {
    // A space alone is a character.
    let text = if typed.trim().is_empty() { typed } else { typed.trim() };
    let lower_case = text.to_lowercase();
    let syllable = lower_case.replace('v', "ü").replace("u:", "ü");
    let classes = dataset.classes().all();
    let named = dataset.classes_named(text);
    let by_reading = classes_that_read(&classes, &syllable);

    let mut offers = Offers { census, list: Vec::new() };
    let is_exact = named.unmatched.is_empty() && named.classes.len() == 1;
    // Letters are more often pinyin, a code or a writer than a list of Latin classes.
    let is_likely_a_list = by_reading.is_empty() && !text.chars().all(|c| c.is_ascii_alphanumeric());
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
    if by_reading.len() > 1 {
        offers.add_together(&by_reading, msg!("all that read {0}", &syllable));
    }
    offers.add_each(&by_reading);
    if let Some(character) = character_of_gbk_code(&lower_case) {
        offers.add_each(classes.iter().filter(|label| label.as_character() == Some(character)));
    }
    for place in places(dataset, text, &lower_case) {
        offers.add(place);
    }
    let partial_matches = classes.iter().filter(|label| matches_in_part(label, &lower_case, &syllable));
    offers.add_each(partial_matches.take(MOST_PARTIAL_MATCHES));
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
fn matches_in_part(label: &Label, lower_case: &str, syllable: &str) -> bool {
    if label.as_character().is_none() {
        return label.to_string().to_lowercase().contains(lower_case);
    }
    readings_of(label).flat_map(spellings).any(|spelling| spelling.starts_with(syllable))
}

/// 安 for `b0b2`, `0xb0b2` and `gbk b0b2`.
fn character_of_gbk_code(lower_case: &str) -> Option<char> {
    let digits = lower_case.trim_start_matches("gbk").trim_start().trim_start_matches("0x");
    gbk::character(u16::from_str_radix(digits, 16).ok()?.to_be_bytes())
}

/// Writers and files that the text names.
fn places(dataset: &Dataset, text: &str, lower_case: &str) -> Vec<Offer> {
    let offer = |term, reason, samples| Offer { terms: vec![term], reason, samples };
    if text.len() > 1 && text.contains(['*', '?']) {
        return Term::files(text).into_iter().map(|term| offer(term, msg!("files"), None)).collect();
    }
    let mut offers = Vec::new();
    if let Ok(writers) = dataset.column(&ColumnName::WRITER) {
        let counts = writers.counts(&dataset.samples_among(&dataset.entries().into()));
        let is_meant = |name: &str| name == lower_case || text.len() > 1 && name.starts_with(lower_case);
        let meant = counts.iter().filter(|(writer, _)| writer.as_text().is_some_and(is_meant));
        for (writer, &count) in meant.take(MOST_PLACES) {
            offers.push(offer(Term::writer(&writer.to_string()), msg!("writer"), Some(count as u64)));
        }
    }
    if text.len() > 2 {
        let meant = dataset.parts().iter().filter(|part| part.name().to_lowercase().contains(lower_case));
        for part in meant.take(MOST_PLACES) {
            offers.push(offer(Term::part(part.path()), msg!("file"), Some(part.sample_count() as u64)));
        }
    }
    offers
}
