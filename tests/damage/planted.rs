//! Pixels that spell records must stay pixels.

use proptest::prelude::*;

use crate::fixtures::*;
use crate::reading::Reading;
use crate::wound::{Wound, holds};

/// Makes a record of a class from 0 to 9, ten pixels wide.
type Maker = fn(u8, &[u8]) -> Vec<u8>;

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

fn planted(make: Maker) -> Vec<u8> {
    make(9, &noise(0, 10))
}

/// Records of the classes 0 to 4, each with `count` small records in the middle of its pixels.
fn hosts(make: Maker, count: usize) -> Vec<u8> {
    let planted = planted(make).repeat(count);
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
            let wounded = wound.apply(&file);
            let stated_end = (wound.range.start + 1).next_multiple_of(record);
            let meets = wounded.get(stated_end..).is_some_and(|rest| rest.starts_with(&planted(make)));
            if !joins && !bares && !meets && wound.range.start >= record {
                let reading = Reading::of(&[(name, &wounded)]);
                let is_invented = reading.samples.iter().any(|(sample, _)| sample.pixels == noise(0, 10));
                prop_assert!(!is_invented, "{count} planted gave {}", reading.labels());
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
