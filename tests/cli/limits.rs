//! Files that claim too much, and machines that give too little.

use glyphscope::{Dataset, OpenOptions, Progress, SampleId};

use crate::fixtures::*;
use crate::support::*;

/// `start`, and then 4 GiB of `filling` in a few megabytes of gzip.
fn bomb(start: &[u8], filling: &[u8]) -> Vec<u8> {
    [gzip(start), gzip(&filling.repeat((4 << 20) / filling.len())).repeat(1024)].concat()
}

#[test]
fn a_header_that_claims_four_billion_images_gives_what_is_there() {
    let sandbox = Sandbox::with("images-idx3-ubyte", idx(0x08, &[u32::MAX, 6, 7], &noise(0, 84)));
    sandbox.write("labels-idx1-ubyte", idx(0x08, &[u32::MAX], &[1, 2]));
    sandbox.check(".").exits(1).counts(2).says("after 2 of its 4,294,967,295 images");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for dimensions in [&[1, 70_000, 2][..], &[1, 60_000, 60_000], &[u32::MAX, 0, 0], &[u32::MAX; 4]] {
        Sandbox::with("a.idx", idx(0x0E, dimensions, &[1; 80])).check("a.idx").exits(2).says("limits");
    }
    let huge_record = [&b"sg\0\0"[..], &u64::MAX.to_le_bytes(), &[1; 80]].concat();
    Sandbox::with("a.bin", huge_record).check("a.bin").exits(2).finds(&["unreadable"]);
}

#[test]
fn a_bomb_is_cut_short() {
    let large_image = gnt_record('A', 1000, &vec![255; 1_000_000]);
    let many_images = idx(0x08, &[1_000_000, 280, 280], &[]);
    for bomb in [bomb(&[], &large_image), bomb(&many_images, &[0])] {
        Sandbox::with("a.gz", gzip(&bomb)).info("a.gz").says("unpacks to over 1,100 times its size");
    }
    Sandbox::with("a.gz", bomb(&gnt("AB"), &[0])).info("a.gz").says("bytes in a row are no record");
}

#[test]
fn zips_within_zips_share_one_allowance() {
    let repeated = |bytes: &[u8]| zip(&["a", "b", "c", "d", "e", "f", "g", "h"].map(|name| (name, bytes)));
    let leaf = gnt_record('A', 1000, &vec![255; 1_000_000]).repeat(2);
    let bomb = (0..4).fold(leaf, |inner, _| repeated(&inner));
    let info = Sandbox::with("a.zip", bomb).info("a.zip").exits(1).says("unpacks to over");
    assert!(info.json()["samples"].as_u64().unwrap() < 400);
}

#[test]
fn nearly_blank_images_are_no_bomb() {
    let hundred = gzip(&gnt_record('A', 300, &[255; 90_000]).repeat(100));
    Sandbox::with("a.gz", hundred.repeat(50)).info("a.gz").exits(0).counts(5000);
}

#[test]
fn a_header_that_declares_too_many_images_is_refused_at_once() {
    let sandbox = Sandbox::with("a.gz", bomb(&idx(0x08, &[250_000_000, 28, 28], &[]), &[0]));
    sandbox.info("a.gz").exits(2).says("It declares 250,000,000 images");
}

#[test]
fn a_large_photograph_is_read() {
    let photograph = image::RgbImage::from_pixel(6000, 4000, image::Rgb([200, 100, 50]));
    let sandbox = Sandbox::new();
    photograph.save(sandbox.path("a.jpg")).unwrap();
    sandbox.check("a.jpg").exits(0).counts(1);
}

#[test]
fn a_bomb_of_tiny_records_is_cut_short() {
    let sandbox = Sandbox::with("a.gz", gzip(&bomb(&idx(0x08, &[100_000_000, 1, 1], &[]), &[0])));
    let info = sandbox.info("a.gz").exits(1).says("more than a file of this size can hold");
    assert!(info.json()["samples"].as_u64().unwrap() < 500_000);
}

#[test]
fn archives_nest_only_so_deep() {
    let nested = (0..6).fold(gnt("A"), |inner, _| zip(&[("inner.zip", &inner)]));
    Sandbox::with("a.zip", nested).info("a.zip").exits(2).says("archives deep");
}

#[cfg(unix)]
fn run_under(sandbox: &Sandbox, limit: &str, arguments: &str) -> Outcome {
    Outcome::of(sandbox.command("sh").args(["-c", &format!("{limit} && exec \"$0\" {arguments}"), PROGRAM]))
}

#[test]
#[cfg(unix)]
fn a_thousand_files_open_with_256_descriptors() {
    let sandbox = Sandbox::new();
    for writer in 0..1000 {
        let file = gnt_record('啊', 10, &noise(writer, 100));
        sandbox.write(format!("set/{writer}.gnt"), if writer % 2 == 0 { gzip(&file) } else { file });
    }
    run_under(&sandbox, "ulimit -n 256", "check set --json").exits(0).counts(1000);
    run_under(&sandbox, "ulimit -n 256", "export set --to idx --shuffle --out out").exits(0);
}

#[test]
#[cfg(unix)]
fn scratch_space_leaves_no_file_and_says_when_it_is_full() {
    let sandbox = Sandbox::with("a.zip.gz", gzip(&zip(&[("a.gnt", &gnt(&"A".repeat(100)))])));
    sandbox.info("a.zip.gz").exits(0).counts(100);
    assert!(files_under(&sandbox.cache()).is_empty());
    let full = run_under(&sandbox, "trap '' XFSZ && ulimit -f 8", "info a.zip.gz --json");
    full.exits(2).finds(&["unreadable"]).says("It cannot be unpacked in");
}

/// The window keeps a dataset open while files change, so this goes through the library.
#[test]
fn a_file_that_changes_while_open_gives_an_error_and_never_other_pixels() {
    let changes: [fn(&Sandbox); 3] = [
        |sandbox| _ = sandbox.write("a.gnt", gnt("A")),
        |sandbox| std::fs::remove_file(sandbox.path("a.gnt")).unwrap(),
        |sandbox| std::fs::rename(sandbox.path("other.gnt"), sandbox.path("a.gnt")).unwrap(),
    ];
    let packings = [<[u8]>::to_vec, gzip, |file: &[u8]| zip(&[("a.gnt", file)])];
    for (change, pack) in changes.into_iter().flat_map(|change| packings.map(|pack| (change, pack))) {
        let sandbox = Sandbox::with("a.gnt", pack(&gnt("ABC")));
        sandbox.write("other.gnt", pack(&flipped(&gnt("ABC"), 2500)));
        let options = OpenOptions { cache: sandbox.cache(), ..OpenOptions::default() };
        let dataset = Dataset::open(&[sandbox.path("a.gnt")], &options, &Progress::default()).unwrap();
        assert_eq!(dataset.image(SampleId::new(1)).unwrap().pixels, noise(1, 990));
        change(&sandbox);
        let message = dataset.image(SampleId::new(2)).expect_err("no pixels").to_string();
        assert!(message.contains("a.gnt: The file has changed or gone"), "{message}");
    }
}
