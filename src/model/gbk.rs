//! CASIA's two-byte tags: GBK with the lead byte first, or an ASCII character and then NUL.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::label::Label;

pub type Tag = [u8; 2];

/// The tag of a sample that has no label.
pub const UNLABELLED: Tag = [0xFF, 0xFF];

/// Indexed by tag, because indexing looks up millions.
static CHARACTERS: LazyLock<Vec<Option<char>>> = LazyLock::new(|| {
    let decode = |tag: Tag| match tag {
        [ascii @ 0x20..=0x7E, 0] => Some(char::from(ascii)),
        [0x81..=0xFE, 0x40..=0xFE] => {
            encoding_rs::GBK.decode_without_bom_handling_and_without_replacement(&tag)?.chars().next()
        }
        _ => None,
    };
    (0..=u16::MAX).map(|tag| decode(tag.to_be_bytes()).filter(|&c| is_public(c))).collect()
});

/// In falling order, so that the lowest tag wins where two decode alike.
static TAGS: LazyLock<FxHashMap<char, Tag>> = LazyLock::new(|| {
    (0..=u16::MAX).rev().map(u16::to_be_bytes).filter_map(|tag| Some((character(tag)?, tag))).collect()
});

/// Private-use and control characters mean nothing to anyone else.
pub fn is_public(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..)
}

pub fn character(tag: Tag) -> Option<char> {
    CHARACTERS[usize::from(u16::from_be_bytes(tag))]
}

pub fn tag(character: char) -> Option<Tag> {
    TAGS.get(&character).copied()
}

pub fn label(tag: Tag) -> Label {
    match character(tag) {
        Some(character) => Label::Character(character),
        None if tag == UNLABELLED => Label::Absent,
        None => Label::Invalid(u16::from_be_bytes(tag).into()),
    }
}

/// The 3,755 common hanzi of GB2312, in code order.
pub fn level_1() -> impl Iterator<Item = char> {
    gb2312_rows(0xB0, 0xD7)
}

/// The 3,008 rarer hanzi of GB2312, in code order.
pub fn level_2() -> impl Iterator<Item = char> {
    gb2312_rows(0xD8, 0xF7)
}

fn gb2312_rows(first: u8, last: u8) -> impl Iterator<Item = char> {
    (first..=last).flat_map(|lead| (0xA1..=0xFE).filter_map(move |trail| character([lead, trail])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_become_labels() {
        assert_eq!(label([0xB0, 0xA1]), Label::Character('啊'));
        assert_eq!(label([0x21, 0]), Label::Character('!'));
        assert_eq!(label([0x8C, 0x6B]), Label::Character('宬'), "outside GB2312");
        assert_eq!(label([0xAA, 0xA1]).to_string(), "0xAAA1", "private use");
        assert_eq!(label([0x0A, 0]), Label::Invalid(0x0A00));
        assert_eq!(label(UNLABELLED), Label::Absent);
        assert_eq!(tag('安'), Some([0xB0, 0xB2]));
    }

    #[test]
    fn the_levels_have_their_standard_sizes() {
        assert_eq!((level_1().count(), level_2().count()), (3755, 3008));
    }
}
