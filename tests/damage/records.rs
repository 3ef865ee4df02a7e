//! Wounds in a format's own bytes, read from a plain file or from a sound stream.

use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

use crate::fixtures::*;
use crate::packed::Packing;
use crate::reading::Reading;
use crate::specimens::{self, Specimen};
use crate::wound::{Wound, holds};

/// A deletion from inside a record, exactly as long as the records that follow, leaves every
/// header in place. Only the pixels could tell.
fn is_seamless(specimen: &Specimen, wound: &Wound) -> bool {
    let host = specimen.records.iter().find(|record| record.contains(&wound.range.start));
    wound.with.is_empty() && host.is_some_and(|host| specimen.is_boundary(host.end + wound.range.len()))
}

fn for_every_wound(property: impl Fn(&Specimen, &Wound, &Reading, &Reading) -> TestCaseResult) {
    for specimen in specimens::all() {
        let sound = specimen.read_sound();
        let landmarks = specimen.records.iter().map(|record| record.start).chain([0]).collect();
        let packing = prop::option::weighted(0.3, prop::sample::select(&Packing::ALL[..]));
        holds(specimen.name, (Wound::any(&specimen.bytes, landmarks), packing), |(wound, packing)| {
            // A file that lacks whole records is a sound file, too.
            let is_clean_cut =
                specimen.is_boundary(wound.range.start) && specimen.is_boundary(wound.range.end);

            if is_clean_cut && wound.with.is_empty() || is_seamless(&specimen, &wound) {
                return Ok(());
            }
            let wounded = wound.apply(&specimen.bytes);
            let packing = packing.filter(|packing| packing.suits(&specimen));
            let file = packing.map_or(wounded.clone(), |packing| packing.pack(specimen.name, &wounded));
            property(&specimen, &wound, &sound, &specimen.read(&file))
        });
    }
}

#[test]
fn every_untouched_record_comes_back() {
    for_every_wound(|specimen, wound, sound, reading| {
        for (index, (record, (sample, _))) in specimen.records.iter().zip(&sound.samples).enumerate() {
            let recovers = !specimen.framing.is_empty();
            if record.end <= wound.range.start || recovers && !wound.touches(record) {
                prop_assert!(reading.has(sample), "record {index} at {record:?} is lost");
            }
        }
        Ok(())
    });
}

#[test]
fn damage_to_the_structure_is_reported() {
    for_every_wound(|specimen, wound, sound, reading| {
        let wounded = wound.apply(&specimen.bytes);
        let mut framing =
            specimen.records.iter().flat_map(|record| specimen.framing.iter().map(|at| record.start + at));
        let is_structural = wound.shifts()
            || framing.any(|at| wounded[at] != specimen.bytes[at])
            || reading.samples.len() != sound.samples.len();
        prop_assert!(!is_structural || reading.reports_damage());
        Ok(())
    });
}

#[test]
fn recovery_invents_nothing_and_trusts_no_shifted_record() {
    for_every_wound(|specimen, wound, sound, reading| {
        if specimen.framing.is_empty() {
            return unframed_reading_is_honest(specimen, wound, sound, reading);
        }
        prop_assert!(reading.samples.len() <= sound.samples.len());
        prop_assert!(!wound.shifts() || reading.trusted().all(|sample| sound.has(sample)));
        Ok(())
    });
}

/// Nothing marks the records of such a format, so eight of them cannot show where bytes were gained
/// or lost. What can be asked is that every wrong sample is one that the wound reached.
fn unframed_reading_is_honest(
    specimen: &Specimen,
    wound: &Wound,
    sound: &Reading,
    reading: &Reading,
) -> TestCaseResult {
    // A header that is changed in place may describe another array, and a sound one.
    if wound.range.start < specimen.records[0].start {
        return Ok(());
    }
    prop_assert!(reading.samples.len() <= sound.samples.len());
    let is_cut = wound.range.end == specimen.bytes.len() && wound.with.is_empty();
    for (record, ((sample, _), (original, _))) in
        specimen.records.iter().zip(reading.samples.iter().zip(&sound.samples))
    {
        let has_moved = wound.shifts() && !is_cut && record.end > wound.range.start;
        if has_moved {
            prop_assert!(reading.reports_damage());
        } else if is_cut && wound.touches(record) {
            // Only a cut label file leaves a sample here, and then with no label.
            prop_assert!(sample.pixels == original.pixels && sample.label.is_empty());
        } else if !wound.touches(record) {
            prop_assert_eq!(sample, original);
        }
    }
    Ok(())
}

#[test]
fn a_wounded_image_file_is_a_sample_or_a_finding() {
    use image::ImageFormat::{Bmp, Jpeg, Png};
    for (name, format) in [("a.png", Png), ("a.jpg", Jpeg), ("a.bmp", Bmp)] {
        let file = picture(format, 20, &noise(0, 400));
        holds(name, Wound::any(&file, vec![8, 24]), |wound| {
            let reading = Reading::of(&[(name, &wound.apply(&file))]);
            prop_assert_eq!(reading.samples.len() + reading.findings.len(), 1);
            let has_checksums = format == Png;
            prop_assert!(!has_checksums || reading.trusted().all(|sample| sample.pixels == noise(0, 400)));
            Ok(())
        });
    }
}
