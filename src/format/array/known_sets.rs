//! Class names for well-known sets whose files do not carry them.

use sha2::{Digest, Sha256};

use crate::format::plan::ClassNames;

const FASHION: &str = "T-shirt/top,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot";
const KMNIST: &str = "お,き,す,つ,な,は,ま,や,れ,を";
const NOT_MNIST: &str = "A,B,C,D,E,F,G,H,I,J";

/// These sets share MNIST's file names and headers, so only the label file's hash tells them apart.
pub fn by_label_file(unpacked: &[u8]) -> Option<ClassNames> {
    let names = match u64::from_be_bytes(*Sha256::digest(unpacked).first_chunk()?) {
        0xbad3_541b_69d9_1243 | 0x0402_a96d_92fd_2663 => FASHION,
        0x2a16_eeae_62da_984b => KMNIST,
        0x7a4b_2925_b128_3e4d | 0x5f8e_6012_f2ce_7307 => NOT_MNIST,
        _ => return None,
    };
    Some(names.split(',').map(String::from).collect())
}

/// EMNIST's letters, for downloads that came without their mapping file.
pub fn by_set_name(set: &[String]) -> Option<ClassNames> {
    let has = |word: &str| set.iter().any(|other| other == word);
    if !has("emnist") {
        return None;
    }
    let digits_and_capitals = ('0'..='9').chain('A'..='Z');
    let characters: Vec<char> = if has("byclass") {
        digits_and_capitals.chain('a'..='z').collect()
    } else if has("balanced") || has("bymerge") {
        digits_and_capitals.chain("abdefghnqrt".chars()).collect()
    } else if has("letters") {
        // Its classes start at 1.
        ['0'].into_iter().chain('A'..='Z').collect()
    } else {
        return None;
    };
    Some(characters.into_iter().map(String::from).collect())
}
