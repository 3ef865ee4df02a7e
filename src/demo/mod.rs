//! A synthetic set of "handwriting": the embedded font, bent differently for each writer.

mod bender;
mod hand;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(crate) use hand::CJK_FONT;

use crate::format::gnt;
use crate::model::{Result, gbk};
use crate::system::save;
use hand::Hand;

const CHARACTERS: &str = "安完宿守宝宙实宰室宏它容天地人山水火木金土日月星云雨风雪花草鸟鱼马牛羊龙春夏秋冬东南西北上下左右大小多少\
                          手写字书画文学语言你我他好爱家国中心永和平光明白黑红绿蓝江河海湖林森石田力刀门车米茶一二三四五六七八九十百千万\
                          己已巳未末AaBb0123.?/";
const WRITERS: u64 = 36;
const TRAIN_WRITERS: u64 = 30;
/// The writer, the character that was drawn, and the wrong label it gets, for Review to find.
const MISLABELLED: [(u64, char, char); 5] =
    [(3, '宝', '守'), (8, '马', '鸟'), (14, '未', '米'), (22, '星', '室'), (31, '白', '百')];

/// The writer who repeats one character, for Health to find.
const REPEATED: (u64, char) = (5, '永');

/// Writes the demo set under `cache` unless it is there, and returns its folder.
pub fn prepare(cache: &Path) -> Result<PathBuf> {
    let folder = cache.join(concat!("demo-", env!("CARGO_PKG_VERSION"))).join("synthetic-demo");
    (1..=WRITERS).into_par_iter().try_for_each(|writer| {
        let split = if writer <= TRAIN_WRITERS { "01-30-train" } else { "31-36-test" };
        let path = folder.join(split).join(format!("synthetic-{writer:02}.gnt"));
        if path.is_file() { Ok(()) } else { save::replace_own_file(&path, demo_file(writer).as_slice()) }
    })?;
    Ok(folder)
}

fn demo_file(writer: u64) -> Vec<u8> {
    let mut hand = Hand::new(writer);
    let mut file = Vec::new();
    for character in CHARACTERS.chars() {
        if hand.skips_a_character() {
            continue;
        }
        let mistake = MISLABELLED.iter().find(|&&(by, drawn, _)| (by, drawn) == (writer, character));
        let label = mistake.map_or(character, |&(.., label)| label);
        if let (Some(tag), Some(image)) = (gbk::tag(label), hand.write(character)) {
            gnt::encode(tag, &image, &mut file);
            if (writer, character) == REPEATED {
                gnt::encode(tag, &image, &mut file);
            }
        }
    }
    file
}

/// A GNT file in which one synthetic writer writes each of `characters` that GBK has.
pub fn writer_file(writer: u64, characters: impl IntoIterator<Item = char>) -> Vec<u8> {
    let mut hand = Hand::new(writer);
    let mut file = Vec::new();
    for character in characters {
        if let Some(tag) = gbk::tag(character)
            && let Some(image) = hand.write(character)
        {
            gnt::encode(tag, &image, &mut file);
        }
    }
    file
}
