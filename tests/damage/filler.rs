//! Sweeps filler over compressed files, and compares what is read with what was packed.

use crate::fixtures::*;
use crate::reading::Reading;

const IMAGES: usize = 300;

/// Dark paper with a few shades of ink, which compresses as handwriting does.
fn images() -> Vec<u8> {
    let shade = |(at, byte): (usize, u8)| if at / 5 % 3 == 0 { byte % 16 * 17 } else { 0 };
    let pixels: Vec<u8> = noise(0, IMAGES * 400).into_iter().enumerate().map(shade).collect();
    idx(0x08, &[IMAGES as u32, 20, 20], &pixels)
}

fn read(packed: &[u8]) -> Reading {
    Reading::of(&[("images-idx3-ubyte", packed)])
}

/// How many samples are trusted. Fails unless they are the first ones of `sound`.
#[track_caller]
fn trusted_count(packed: &[u8], sound: &Reading, case: &str) -> usize {
    let reading = read(packed);
    assert!(reading.trusted().zip(sound.trusted()).all(|(read, sound)| read == sound), "{case}");
    let count = reading.trusted().count();
    assert!(count == IMAGES || reading.reports_damage(), "{case}");
    count
}

#[test]
fn filler_gives_what_a_cut_in_its_place_gives() {
    let plain = images();
    let sound = read(&plain);
    let member = [("images-idx3-ubyte", &plain[..])];
    let packings = [
        ("gzip", gzip(&plain)),
        ("zlib", zlib(&plain)),
        ("xz", xz(&plain)),
        ("zip", zip(&member)),
        ("stored zip", stored_zip(&member)),
    ];
    for (name, packed) in packings {
        let size = packed.len();
        for start in (400..size - 140).step_by(size / 41).chain(size - 140..size - 3).step_by(2) {
            let cut = trusted_count(&packed[..start], &sound, &format!("{name} cut at {start}"));
            for filler in [0, 0xFF] {
                let case = format!("{name} with {filler} from {start}");
                let filled = spliced(&packed, start..size, &vec![filler; size - start]);
                // The bytes before the filler may happen to equal it.
                assert!(trusted_count(&filled, &sound, &case) + 1 >= cut, "{case}");
            }
        }
    }
}

#[test]
fn a_hole_gives_no_wrong_sample_and_nearly_always_keeps_what_comes_before_it() {
    let plain = images();
    let sound = read(&plain);
    let zipped = zip(&[("images-idx3-ubyte", &plain)]);
    for (name, packed) in
        [("gzip", gzip(&plain)), ("zlib", zlib(&plain)), ("xz", xz(&plain)), ("zip", zipped)]
    {
        let mut losses = 0;
        for start in (400..packed.len() - 700).step_by(packed.len() / 40) {
            let case = format!("{name} with a hole at {start}");
            let cut = trusted_count(&packed[..start], &sound, &case);
            let holed = spliced(&packed, start..start + 512, &[0; 512]);
            losses += usize::from(trusted_count(&holed, &sound, &case) + 1 < cut);
        }
        assert!(losses <= 2, "{name}: {losses}");
    }
}

#[test]
fn a_run_of_the_stream_s_own_is_not_blamed_for_damage_before_it() {
    let plain = images();
    let with_blank = [idx(0x08, &[IMAGES as u32 + 2000, 20, 20], &plain[16..]), vec![0; 800_000]].concat();
    let packed = gzip(&with_blank);
    for at in (1000..20_000).step_by(997) {
        let reading = read(&flipped(&packed, at));
        assert!(reading.trusted().count() == 0 || !reading.reports_damage(), "{at}");
    }
}
