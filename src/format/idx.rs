//! IDX, the format of MNIST and its relatives: two zero bytes, a type, a rank, and a big-endian size
//! for each dimension.

use super::array::{ArrayFormat, ArrayHeader, ArrayName, Role};
use super::layout::{Element, NumberKind};
use crate::source::Input;

pub static IDX: ArrayFormat =
    ArrayFormat { name: "idx", is_named, partner_names, read_header, is_always_data: true };

fn is_named(name: &str) -> bool {
    let is_about_data = [".txt", ".md", ".py", ".csv", ".json", ".md5", ".sha256"]
        .iter()
        .any(|suffix| name.ends_with(suffix));
    let has_type = ["ubyte", "idx1", "idx2", "idx3", "idx4"].iter().any(|word| name.contains(word));
    !is_about_data && (has_type || name.ends_with(".idx"))
}

fn read_header(input: &mut Input) -> Option<ArrayHeader> {
    let [0, 0, type_code, rank @ 1..=4] = input.array(0)? else { return None };
    let (kind, size) = match type_code {
        0x08 => (NumberKind::Unsigned, 1),
        0x09 => (NumberKind::Signed, 1),
        0x0B => (NumberKind::Signed, 2),
        0x0C => (NumberKind::Signed, 4),
        0x0D => (NumberKind::Float, 4),
        0x0E => (NumberKind::Float, 8),
        _ => return None,
    };
    let start = 4 + 4 * u64::from(rank);
    let mut dimensions = Vec::new();
    for offset in (4..start).step_by(4) {
        dimensions.push(u32::from_be_bytes(input.array(offset)?).into());
    }
    Some(ArrayHeader::new(Element { kind, size, big_endian: true }, dimensions, start))
}

/// The header for bytes, or for big-endian `i32` if `wide`.
pub fn encode_header(wide: bool, dimensions: &[usize]) -> Vec<u8> {
    let magic = [0, 0, if wide { 0x0C } else { 0x08 }, dimensions.len() as u8];
    magic.into_iter().chain(dimensions.iter().flat_map(|&size| (size as u32).to_be_bytes())).collect()
}

/// `t10k-labels-idx1-ubyte.gz` for `t10k-images-idx3-ubyte.gz`, and the other way round.
fn partner_names(name: &str) -> Vec<String> {
    if !is_named(&name.to_lowercase()) {
        return Vec::new();
    }
    let with_prefix = |name: &str, old: &str, new: &str| match name.strip_prefix(old) {
        Some(rest) => format!("{new}{rest}"),
        None => name.to_owned(),
    };
    let mut names = match ArrayName::parse(name).role {
        Some(Role::Images) => {
            let labels = name.replace("images", "labels");
            let plain = labels.replace("idx3", "idx1").replace("idx4", "idx1");
            let qmnist = labels.replace("idx3-ubyte", "idx2-int");
            vec![with_prefix(&with_prefix(&plain, "X_", "y_"), "x_", "y_"), qmnist]
        }
        Some(Role::Labels) => {
            let images = name
                .replace("labels", "images")
                .replace("idx1-int", "idx3-ubyte")
                .replace("idx2-int", "idx3-ubyte")
                .replace("idx1", "idx3");
            vec![with_prefix(&images, "y_", "X_"), with_prefix(&images, "y_", "x_")]
        }
        None => Vec::new(),
    };
    names.dedup();
    names.retain(|partner| partner != name);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partners_are_guessed_both_ways() {
        assert_eq!(partner_names("t10k-images-idx3-ubyte.gz")[0], "t10k-labels-idx1-ubyte.gz");
        assert_eq!(partner_names("y_my_test-idx1-ubyte")[0], "X_my_test-idx3-ubyte");
        assert!(partner_names("images.zip").is_empty());
    }
}
