//! Folders, zips and compressed streams.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::fixtures::*;
use crate::support::*;

fn pixels_of(records: usize) -> Vec<Vec<u8>> {
    (0..records).map(|record| noise(record, 990)).collect()
}

#[test]
fn content_decides_the_packing_whatever_the_suffix() {
    let plain = gnt("啊阿埃");
    let packings = [
        plain.clone(),
        gzip(&plain),
        xz(&plain),
        gzip(&gzip(&plain)),
        [gzip(&plain[..1500]), gzip(&plain[1500..])].concat(),
        [xz(&plain[..1500]), xz(&plain[1500..])].concat(),
        zip(&[("a.gnt", &plain)]),
        stored_zip(&[("a.gnt.gz", &gzip(&plain))]),
        gzip(&zip(&[("inner.zip", &zip(&[("a", &plain)]))])),
        zip_with(SimpleFileOptions::default().large_file(true), &[("zip64.gnt", &plain)]),
    ];
    for packed in packings {
        for name in ["a.gnt", "a.gz", "a.zip", "a.png"] {
            let sandbox = Sandbox::with(name, &packed);
            sandbox.check(name).exits(0).counts(3).finds(&[]);
            assert_eq!(sandbox.pixels(name), pixels_of(3));
        }
    }
}

#[test]
fn a_zip64_directory_is_read() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    // More members than a plain directory can count.
    (0..65_536).for_each(|n| archive.add_directory(n.to_string(), SimpleFileOptions::default()).unwrap());
    archive.start_file("a.gnt", SimpleFileOptions::default()).unwrap();
    archive.write_all(&gnt("啊阿")).unwrap();
    Sandbox::with("a.zip", archive.finish().unwrap().into_inner()).info("a.zip").exits(0).counts(2);
}

#[test]
fn members_are_named_after_their_zip_and_take_its_split() {
    let archive = zip(&[("x/10.gnt", &gnt("啊")), ("x/9.gnt", &gnt("阿埃"))]);
    let info = Sandbox::with("Gnt1.1TrainPart1.zip", archive).info("Gnt1.1TrainPart1.zip").exits(0);
    assert_eq!(info.each("files", "path"), ["Gnt1.1TrainPart1.zip/x/9.gnt", "Gnt1.1TrainPart1.zip/x/10.gnt"]);
    assert_eq!(info.each("files", "split"), ["train", "train"]);
}

#[test]
fn member_names_may_be_gbk() {
    let mut archive = zip(&[("NAME.gnt", &gnt("啊"))]);
    for _local_and_central in 0..2 {
        let at = position(&archive, b"NAME");
        archive[at..at + 4].copy_from_slice(&[gbk_tag('手'), gbk_tag('写')].concat());
    }
    assert_eq!(Sandbox::with("a.zip", archive).info("a.zip").each("files", "path"), ["a.zip/手写.gnt"]);
}

#[test]
fn a_cut_zip_gives_every_whole_sample() {
    let members: &[(&str, &[u8])] = &[("a.gnt", &gnt("啊阿")), ("b.gnt", &gnt("埃挨哎唉"))];
    let mut streamed = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        streamed.start_file(*name, SimpleFileOptions::default()).unwrap();
        streamed.write_all(bytes).unwrap();
    }
    let zip64 = zip_with(SimpleFileOptions::default().large_file(true), members);
    for archive in [zip(members), stored_zip(members), zip64, streamed.finish().unwrap().into_inner()] {
        let sandbox = Sandbox::with("cut.zip", &archive[..position(&archive, b"b.gnt") + 2500]);
        sandbox.info("cut.zip").exits(1).counts(4).finds(&["truncated", "truncated 2@2000"]);
        assert!(sandbox.list("cut.zip").doubtful().is_empty());
    }
}

#[test]
fn a_damaged_member_is_doubtful_and_blocks_no_other() {
    let members: &[(&str, &[u8])] = &[("a.gnt", &gnt("啊阿")), ("b.gnt", &gnt("埃"))];
    for archive in [zip(members), stored_zip(members)] {
        let sandbox = Sandbox::with("a.zip", flipped(&archive, 500));
        let info = sandbox.info("a.zip").exits(1).counts(3).finds(&["checksum 2@2000"]);
        assert_eq!(info.each("findings", "path"), ["a.zip/a.gnt"]);
        assert_eq!(sandbox.list("a.zip").column("doubtful"), ["true", "true", "null"]);
    }
}

#[test]
fn a_zip_whose_first_header_is_gone_gives_its_other_members() {
    let members: &[(&str, &[u8])] = &[("a.gnt", &gnt("啊阿")), ("b.gnt", &gnt("埃"))];
    for archive in [zip(members), stored_zip(members)] {
        let sandbox = Sandbox::with("a.zip", spliced(&archive, 0..512, &[0; 512]));
        let info = sandbox.info("a.zip").exits(1).counts(1).says("a.zip/a.gnt: Its header");
        assert_eq!(info.each("files", "path"), ["a.zip/b.gnt"]);
    }
}

#[test]
fn a_member_that_gained_or_lost_bytes_blocks_no_other() {
    let archive = zip(&[("a.gnt", &gnt("A")), ("b.gnt", &gnt("BCD")), ("c.gnt", &gnt("E"))]);
    let at = position(&archive, b"b.gnt") + 1500;
    for wounded in [spliced(&archive, at..at, b"more"), spliced(&archive, at..at + 200, &[])] {
        let labels = Sandbox::with("a.zip", wounded).list("a.zip").exits(1).column("label").concat();
        assert!(labels.starts_with("AB") && labels.ends_with('E'), "{labels}");
    }
}

#[test]
fn a_member_that_cannot_be_unpacked_is_named() {
    let mut archive = zip(&[("a.gnt", &gnt("啊")), ("b.gnt", &gnt("埃"))]);
    let directory = position(&archive, b"PK\x01\x02");
    (archive[8], archive[directory + 10]) = (12, 12);
    Sandbox::with("a.zip", archive).info("a.zip").exits(1).counts(1).says("a.zip/a.gnt: It is encrypted, or");
}

#[test]
fn a_cut_stream_gives_every_whole_sample() {
    for packed in [gzip(&gnt("啊阿埃挨")), xz(&gnt("啊阿埃挨"))] {
        let sandbox = Sandbox::with("a.gnt", &packed[..2600]);
        sandbox.check("a.gnt").exits(1).counts(2).finds(&["truncated 2@2000"]);
        assert_eq!(sandbox.pixels("a.gnt"), pixels_of(2));
        assert!(sandbox.list("a.gnt").doubtful().is_empty());
    }
}

#[test]
fn a_stream_cut_in_its_checksum_is_reported() {
    let packed = gzip(&gnt("啊阿"));
    Sandbox::with("a.gz", &packed[..packed.len() - 6]).info("a.gz").exits(1).counts(2).finds(&["truncated"]);
}

#[test]
fn a_failed_checksum_makes_every_sample_doubtful() {
    for packed in [gzip(&gnt("啊阿埃")), xz(&gnt("啊阿埃"))] {
        let sandbox = Sandbox::with("a.gnt", flipped(&packed, 1500));
        sandbox.info("a.gnt").exits(1).counts(3).finds(&["checksum 3@3000"]);
        assert_eq!(sandbox.list("a.gnt").doubtful(), [0, 1, 2]);
    }
}

#[test]
fn bytes_after_a_stream_are_reported_and_padding_is_not() {
    let with_tail = |tail: &[u8]| Sandbox::with("a.gz", [&gzip(&gnt("啊")), tail].concat()).info("a.gz");
    with_tail(b"junk").exits(1).counts(1).says("Other bytes follow");
    with_tail(&[0; 512]).exits(0).counts(1);
}

#[test]
fn strays_are_passed_over_in_folders_and_zips() {
    let files: &[(&str, &[u8])] = &[
        ("deep/er/1001-f.gnt", &gnt("啊")),
        ("__MACOSX/deep/1001-f.gnt", b"resource fork"),
        ("deep/._1001-f.gnt", b"resource fork"),
        ("README.md", b"# HWDB"),
        ("read_gnt.py", b"import struct"),
        ("Thumbs.db", &noise(9, 5000)),
        ("empty", b""),
        ("preview.png", &png(0)),
    ];
    let sandbox = Sandbox::with("set.zip", zip(files));
    files.iter().for_each(|(name, bytes)| _ = sandbox.write(format!("set/{name}"), bytes));
    for path in ["set", "set.zip"] {
        sandbox.info(path).exits(0).counts(1).finds(&[]).says("1 image files beside the data");
    }
}

#[test]
fn a_file_that_is_named_like_data_and_is_not_is_reported() {
    for name in ["b.gnt", "b.gnt.gz", "b.bin", "b-idx3-ubyte", "b.tfrecord", "b.pot", "b.dgrl", "b.zip"] {
        let info = Sandbox::with("a.gnt", gnt("啊")).write(name, noise(1, 5000)).info(".");
        info.exits(1).counts(1).finds(&["unreadable"]).says(name);
    }
}

#[test]
fn a_file_given_twice_counts_once() {
    Sandbox::with("set/a.gnt", gnt("啊"))
        .run(&["info", "--json", "set/a.gnt", "set", "./set"])
        .exits(0)
        .counts(1);
}

#[test]
fn the_nearest_name_gives_the_split_and_none_above_the_path_counts() {
    let sandbox = Sandbox::new();
    for name in ["test/all/HWDB1.1trn/a.gnt", "test/all/latest/b.gnt", "test/all/train/val.gnt"] {
        sandbox.write(name, gnt("啊"));
    }
    assert_eq!(sandbox.info("test/all").each("files", "split"), ["train", "null", "val"]);
    assert_eq!(sandbox.info("test").each("files", "split"), ["train", "test", "val"]);
}

#[test]
fn chinese_paths_work() {
    assert_eq!(Sandbox::with("手写 数据/张三.gnt", gnt("啊")).pixels("手写 数据"), pixels_of(1));
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    let path = std::ffi::OsStr::from_bytes(b"\xCA\xD6/\xD0\xB4\xFF.gnt");
    let sandbox = Sandbox::new();
    sandbox.write(path, gnt("啊"));
    Outcome::of(sandbox.command(PROGRAM).args(["check", "--json"]).arg(path)).exits(0).counts(1);
    assert_eq!(sandbox.pixels("."), pixels_of(1));
}

#[test]
fn zlib_may_have_any_window_size() {
    let packed = zlib(&gnt_record('A', 10, &noise(0, 100)));
    for window in 0..8 {
        let method = window << 4 | 8;
        let check = (31 - u16::from_be_bytes([method, 0]) % 31) as u8;
        Sandbox::with("a", spliced(&packed, 0..2, &[method, check])).info("a").exits(0).counts(1);
    }
}
