//! The names in a zip, its directory, and zips that are not whole.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::fixtures::*;
use crate::support::*;

const WINDOWS: u8 = 0;
const UNIX: u8 = 3;

/// A zip of one-sample GNT files, with these very bytes as their names and extra fields.
fn zip_of_names(system: u8, flags: u16, members: &[(Vec<u8>, Vec<u8>)]) -> Vec<u8> {
    let (mut archive, mut directory, data) = (Vec::new(), Vec::new(), gnt("A"));
    for (name, extra) in members {
        let numbers = [crc_fast::crc32_iso_hdlc(&data), 1000, 1000].map(u32::to_le_bytes).concat();
        let lengths = [name.len() as u16, extra.len() as u16].map(u16::to_le_bytes).concat();
        let fields = [&[20, 0][..], &flags.to_le_bytes(), &[0; 6], &numbers, &lengths].concat();
        let offset = (archive.len() as u32).to_le_bytes();
        directory
            .extend([&b"PK\x01\x02"[..], &[20, system], &fields, &[0; 10], &offset, name, extra].concat());
        archive.extend([&b"PK\x03\x04"[..], &fields, name, extra, &data].concat());
    }
    let count = (members.len() as u16).to_le_bytes();
    let place = [directory.len() as u32, archive.len() as u32].map(u32::to_le_bytes).concat();
    [&archive[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &place, &[0, 0]].concat()
}

fn encoded(encoding: &'static encoding_rs::Encoding, names: &[&str]) -> Vec<(Vec<u8>, Vec<u8>)> {
    names.iter().map(|name| (encoding.encode(name).0.into_owned(), Vec::new())).collect()
}

#[track_caller]
fn assert_names(archive: Vec<u8>, options: &[&str], names: &[&str], is_guess: bool) {
    let info =
        Sandbox::with("a.zip", archive).run(&[&["info", "--json", "a.zip"], options].concat()).exits(0);
    let (mut found, mut names) = (info.each("files", "path"), names.to_vec());
    found.sort();
    names.sort();
    assert_eq!(found, names.iter().map(|name| format!("a.zip/{name}")).collect::<Vec<_>>());
    assert_eq!(info.stderr.contains("--encoding"), is_guess, "{info:#?}");
}

#[test]
fn the_encoding_of_names_is_decided_once_for_a_zip() {
    use encoding_rs::{BIG5, GBK, UTF_8};
    // In GBK, 一 and 女 are valid UTF-8 too.
    for (system, encoding, names, is_guess) in [
        (UNIX, GBK, &["一", "女", "啊"][..], true),
        (UNIX, GBK, &["一"], true),
        (WINDOWS, GBK, &["女"], true),
        (UNIX, UTF_8, &["手写", "é"], false),
        (WINDOWS, UTF_8, &["手写"], false),
        (UNIX, UTF_8, &["café", "ж"], true),
    ] {
        assert_names(zip_of_names(system, 0, &encoded(encoding, names)), &[], names, is_guess);
    }
    let big5 = zip_of_names(WINDOWS, 0, &encoded(BIG5, &["手寫"]));
    assert_names(big5, &["--encoding", "big5"], &["手寫"], false);
}

#[test]
fn a_name_that_states_its_encoding_is_believed() {
    let flagged = zip_of_names(WINDOWS, 1 << 11, &encoded(encoding_rs::UTF_8, &["é"]));
    assert_names(flagged, &["--encoding", "gbk"], &["é"], false);
    for (stands_for, name) in [(b"_", "あ"), (b"x", "_")] {
        let crc = crc_fast::crc32_iso_hdlc(stands_for).to_le_bytes();
        let field = [&[0x75, 0x70, 8, 0, 1][..], &crc, "あ".as_bytes()].concat();
        assert_names(zip_of_names(WINDOWS, 0, &[(b"_".to_vec(), field)]), &[], &[name], false);
    }
}

#[test]
fn members_with_one_name_are_all_read() {
    let archive = zip_of_names(UNIX, 0, &encoded(encoding_rs::UTF_8, &["a.gnt", "a.gnt", "a.gnt"]));
    assert_names(archive, &[], &["a.gnt", "a (1).gnt", "a (2).gnt"], false);
}

#[test]
fn no_damage_to_the_directory_loses_a_member() {
    let archive = zip(&[("a.gnt", &gnt("A")), ("b.gnt", &gnt("BC")), ("c.gnt", &gnt("D"))]);
    let second_entry = position(&archive, b"PK\x01\x02") + 51;
    for at in (second_entry..second_entry + 51).chain(archive.len() - 22..archive.len()) {
        let sandbox = Sandbox::with("a.zip", spliced(&archive, at..at + 1, &[!archive[at]]));
        let list = sandbox.list("a.zip");
        assert_eq!(list.column("label").concat(), "ABCD", "{at}: {list:#?}");
        assert_eq!((list.column("path")[1].as_str(), list.doubtful()), ("a.zip/b.gnt", vec![]), "{at}");
    }
}

#[test]
fn whole_stored_members_with_descriptors_are_sound_in_a_cut_zip() {
    let mut streamed = zip::ZipWriter::new_stream(Vec::new());
    for name in ["a.gnt", "b.gnt", "c.gnt"] {
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        streamed.start_file(name, options).unwrap();
        streamed.write_all(&gnt("AB")).unwrap();
    }
    let archive = streamed.finish().unwrap().into_inner();
    let sandbox = Sandbox::with("a.zip", &archive[..position(&archive, b"c.gnt") + 1500]);
    sandbox.info("a.zip").exits(1).counts(5).finds(&["truncated", "truncated 1@1000"]);
    assert!(sandbox.list("a.zip").doubtful().is_empty());
}

#[test]
fn a_split_zip_is_named_with_how_to_join_it() {
    let archive = stored_zip(&[("a.gnt", &gnt("ABCDEFGH"))]);
    let mut last = archive[6000..].to_vec();
    let end = position(&last, b"PK\x05\x06");
    (last[end + 4], last[end + 6]) = (2, 2);
    let first = [b"PK\x07\x08", &archive[..3000]].concat();
    let sets = [
        (vec![("a.z01", &first[..]), ("a.z02", &archive[3000..6000]), ("a.zip", &last)], "zip -s 0 a.zip"),
        (vec![("a.zip.001", &archive[..3000]), ("a.zip.002", &archive[3000..])], "cat a.zip.*"),
    ];
    for (pieces, command) in sets {
        let sandbox = Sandbox::new();
        pieces.iter().for_each(|(name, bytes)| _ = sandbox.write(name, bytes));
        for path in pieces.iter().map(|(name, _)| *name).chain(["."]) {
            let kinds = sandbox.info(path).exits(2).says(command).each("findings", "kind");
            assert!(!kinds.is_empty() && kinds.iter().all(|kind| kind == "unused"), "{kinds:?}");
        }
    }
    Sandbox::with("a.zip.001", &archive).info("a.zip.001").exits(0).counts(8);
}
