//! What half-typed text may mean: characters, names, pinyin, codes, files or writers.

use std::collections::BTreeSet;

use pinyin::{Pinyin, ToPinyinMulti};

use super::{Census, Dataset, Term};
use crate::gbk;
use crate::label::Label;
use crate::message::{Message, msg, some_of};

const MOST_OFFERS: usize = 40;

/// One reading of the typed text.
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

/// `ān, àn`, or nothing.
pub fn pinyin_of(label: &Label) -> String {
    label.as_character().into_iter().flat_map(readings).map(Pinyin::with_tone).collect::<Vec<_>>().join(", ")
}

/// `U+5B89 · GBK B0B2`, `class 5`, or both.
pub fn codes_of(label: &Label) -> Vec<Message> {
    let character = label.as_character();
    let number = label.as_number().map(|number| msg!("class {0}", number.to_string()));
    let unicode = character.map(|character| format!("U+{:04X}", u32::from(character)));
    let tag = character
        .filter(|character| !character.is_ascii())
        .and_then(gbk::tag)
        .map(|tag| format!("GBK {:04X}", u16::from_be_bytes(tag)));
    number.into_iter().chain(unicode.into_iter().chain(tag).map(|code| msg!("{0}", code))).collect()
}

/// The likeliest readings first.
pub fn offers(dataset: &Dataset, census: &Census, typed: &str) -> Vec<Offer> {
    let text = if typed.trim().is_empty() { typed } else { typed.trim() };
    let folded = text.to_lowercase();
    let classes = |labels: Vec<Label>, reason| {
        let samples = Some(labels.iter().map(|label| u64::from(census.count(label))).sum());
        (!labels.is_empty()).then(|| Offer {
            terms: labels.into_iter().map(Term::Class).collect(),
            reason,
            samples,
        })
    };
    let one = |label: &Label| classes(vec![label.clone()], codes_and_pinyin(label));
    let all = dataset.classes().all();
    let matching =
        |test: &dyn Fn(&Label) -> bool| all.iter().filter(|label| test(label)).cloned().collect::<Vec<_>>();

    let named = dataset.classes().named(text);
    let is_exact = named.unmatched.is_empty() && named.classes.len() == 1;
    let tag =
        u16::from_str_radix(folded.trim_start_matches("gbk").trim_start().trim_start_matches("0x"), 16).ok();
    let by_tag = tag
        .and_then(|tag| gbk::character(tag.to_be_bytes()))
        .map_or_else(Vec::new, |wanted| matching(&|label| label.as_character() == Some(wanted)));
    let syllable = folded.replace('v', "ü").replace("u:", "ü");
    let reads = |label: &Label, test: &dyn Fn(&str) -> bool| {
        label
            .as_character()
            .into_iter()
            .flat_map(readings)
            .any(|reading| spellings(reading).into_iter().any(test))
    };
    let mut by_reading = matching(&|label| reads(label, &|reading| reading == syllable));
    // Those for which it is the usual reading come first.
    by_reading.sort_by_cached_key(|label| {
        label
            .as_character()
            .into_iter()
            .flat_map(readings)
            .position(|reading| spellings(reading).contains(&syllable.as_str()))
    });
    let by_start = matching(&|label| {
        label.as_character().is_none() && label.to_string().to_lowercase().contains(&folded)
            || reads(label, &|reading| reading.starts_with(&syllable))
    });
    let spelled = match named.unmatched.is_empty() {
        true => msg!("each of these"),
        false => msg!("no sample has {0}", some_of(&named.unmatched)),
    };

    let mut offers = Vec::new();
    offers.extend(named.classes.iter().filter(|_| is_exact).filter_map(one));
    let spelled = classes(named.classes, spelled).filter(|_| !is_exact);
    // Letters are more often pinyin, a code or a writer than a list of Latin classes.
    let (early, late) = if text.chars().all(|c| c.is_ascii_alphanumeric()) || !by_reading.is_empty() {
        (None, spelled)
    } else {
        (spelled, None)
    };
    offers.extend(early);
    offers.extend(
        classes(by_reading.clone(), msg!("all that read {0}", &syllable)).filter(|_| by_reading.len() > 1),
    );
    offers.extend(by_reading.iter().chain(&by_tag).filter_map(one));
    offers.extend(places(dataset, text, &folded));
    offers.extend(by_start.iter().take(MOST_OFFERS).filter_map(one));
    offers.extend(late);
    let mut unique: Vec<Offer> = Vec::new();
    for offer in offers {
        if !unique.iter().any(|other| other.terms == offer.terms) {
            unique.push(offer);
        }
    }
    unique
}

/// `an`, `ān` and `an1`.
fn spellings(reading: Pinyin) -> [&'static str; 3] {
    [reading.plain(), reading.with_tone(), reading.with_tone_num_end()]
}

fn codes_and_pinyin(label: &Label) -> Message {
    match (pinyin_of(label), codes_of(label).into_iter().next()) {
        (pinyin, Some(code)) if pinyin.is_empty() => code,
        (pinyin, _) => msg!("{0}", pinyin),
    }
}

/// Writers and files that the text names.
fn places(dataset: &Dataset, text: &str, folded: &str) -> Vec<Offer> {
    let offer = |term, reason, samples| Offer { terms: vec![term], reason, samples };
    if text.len() > 1 && text.contains(['*', '?']) {
        return Term::files(text).into_iter().map(|term| offer(term, msg!("files"), None)).collect();
    }
    let parts = dataset.parts();
    let mut writers: BTreeSet<&str> = parts
        .iter()
        .filter_map(|part| part.plan.writer.as_deref())
        .filter(|writer| text.len() > 1 && writer.starts_with(folded))
        .collect();
    if text.parse().is_ok_and(|number| {
        parts.iter().any(|part| part.about.writers.as_ref().is_some_and(|writers| writers.contains(&number)))
    }) {
        writers.insert(text);
    }
    let by_writer = writers.into_iter().take(5).map(|writer| {
        let samples = parts
            .iter()
            .filter(|part| part.plan.writer.as_deref() == Some(writer))
            .map(|part| u64::from(part.samples))
            .reduce(|a, b| a + b);
        offer(Term::Writer(writer.to_owned()), msg!("writer"), samples)
    });
    let files = parts.iter().filter(|part| text.len() > 2 && part.name().to_lowercase().contains(folded));
    by_writer
        .chain(
            files.take(5).map(|part| {
                offer(Term::Part(part.path().to_owned()), msg!("file"), Some(part.samples.into()))
            }),
        )
        .collect()
}
