//! Pixels that spell records must stay pixels.

use proptest::prelude::*;

use crate::fixtures::*;
use crate::reading::Reading;
use crate::wound::{Wound, holds};

/// Makes a record of a class from 0 to 9, ten pixels wide.
type Maker = fn(u8, &[u8]) -> Vec<u8>;

const PLANTED_CLASS: u8 = 9;

const MAKERS: [(&str, Maker); 3] = [
    ("a.gnt", |class, pixels| gnt_record(char::from(b'0' + class), 10, pixels)),
    ("a.bin", |class, pixels| {
        binfile_record(None, &image_record(&[pixels.len() as u64 / 10, 10], Some(class.into()), pixels))
    }),
    ("a.tfrecord", |class, pixels| {
        let [width, height, label] = [10, pixels.len() as u64 / 10, class.into()].map(Feature::Integer);
        example(&[("image", Feature::Bytes(pixels)), ("width", width), ("height", height), ("label", label)])
    }),
];

/// Records of the classes 0 to 4, each with `count` small records in the middle of its pixels.
fn hosts(make: Maker, count: usize) -> Vec<u8> {
    let planted = make(PLANTED_CLASS, &noise(0, 10)).repeat(count);
    (0..5)
        .flat_map(|class| {
            make(class, &spliced(&noise(class.into(), 900), 300..300 + planted.len(), &planted))
        })
        .collect()
}

#[test]
fn a_sound_file_never_shows_them() {
    for (name, make) in MAKERS {
        assert_eq!(Reading::of(&[(name, &hosts(make, 5))]).labels(), "01234");
    }
}

#[test]
fn recovery_does_not_take_them_for_records() {
    for ((name, make), count) in MAKERS.into_iter().flat_map(|maker| [1, 2, 3].map(|count| (maker, count))) {
        let file = hosts(make, count);
        let record = file.len() / 5;
        holds(name, Wound::any(&file, (1..5).map(|index| index * record).collect()), |wound| {
            // Planted records that come to lie at a boundary are records by every test there is,
            // and the first record is the measure of the others.
            let joins = wound.with.is_empty() && (300..760).contains(&(wound.range.start % record));
            let bares = wound.with.is_empty() && (300..760).contains(&(wound.range.end % record));
            if !joins && !bares && wound.range.start >= record {
                let labels = Reading::of(&[(name, &wound.apply(&file))]).labels();
                prop_assert!(!labels.contains(&PLANTED_CLASS.to_string()), "{count} planted gave {labels}");
            }
            Ok(())
        });
    }
}

#[test]
fn a_gnt_header_with_one_sound_length_steps_over_any_number_of_them() {
    for field in [0, 6, 8] {
        let file = flipped(&hosts(MAKERS[0].1, 20), 910 + field);
        assert_eq!(Reading::of(&[("a.gnt", &file)]).labels(), "0234");
    }
}
