//! What people download by mistake: each gets its name, what it is, and what to do.

use crate::fixtures::*;
use crate::support::*;

#[test]
fn each_foreign_file_is_explained() {
    let tar = [&noise(0, 257)[..], b"ustar\0"].concat();
    let cases: [(&[u8], &str, &str); 13] = [
        (b"", "is empty", "Download it again"),
        (b"\n\n<!DOCTYPE html>\n<html lang=\"en\">", "HTML web page", "direct link"),
        (b"\xEF\xBB\xBF<html><body>Sign in</body></html>", "HTML web page", "direct link"),
        (b"404: Not Found", "404: Not Found", "Check the address"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS", "git lfs pull"),
        (b"../.git/annex/objects/Xk/9v/MD5E-s9--00.gnt/MD5E-s9--00.gnt", "git-annex", "git annex get"),
        (b"ALZ\x01\x0A\0\0\0BLZ\x01", "ALZ", "unalz"),
        (b"Rar!\x1A\x07\x01\0", "RAR", "unrar"),
        (b"\x3E\0\0\0MPF\0\0\0\0\0Character features", "MPF", "Download the GNT files"),
        (&tar, "tar", "tar xf"),
        (b"A text file that another program calls .gnt\n", "text file", "It starts: A text"),
        (b"\x01\x02\x03", "only 3 bytes", "Download it again"),
        (&noise(0, 5000), "no format that Glyphscope reads", "It starts:"),
    ];
    for (bytes, what, advice) in cases {
        for (path, file) in [("a.gnt", bytes), ("a.gz", &gzip(bytes)), ("a.zip", &zip(&[("b.gnt", bytes)]))] {
            let sandbox = Sandbox::with(path, file);
            let kind = if ["ALZ", "RAR", "MPF", "tar"].contains(&what) { "unused" } else { "unreadable" };
            sandbox.info(path).exits(2).finds(&[kind]).says(path).says(what).says(advice);
        }
    }
}

#[test]
fn an_alz_archive_inside_a_zip_is_named() {
    let sandbox = Sandbox::with("trn.zip", zip(&[("HWDB1.1trn_gnt.alz", b"ALZ\x01\x0A\0\0\0")]));
    sandbox.info("trn.zip").exits(2).says("trn.zip/HWDB1.1trn_gnt.alz: It is an archive in the ALZ format");
}

#[test]
#[cfg(unix)]
fn a_dangling_git_annex_link_is_explained() {
    let sandbox = Sandbox::with("a.gnt", gnt("啊"));
    std::os::unix::fs::symlink(".git/annex/objects/Xk/9v/key", sandbox.path("b-idx3-ubyte.xz")).unwrap();
    sandbox.info(".").exits(1).counts(1).says("b-idx3-ubyte.xz: It is a git-annex link");
}

#[test]
fn a_missing_path_does_not_stop_the_others() {
    let outcome = Sandbox::with("a.gnt", gnt("啊")).run(&["info", "--json", "gone.gnt", "a.gnt"]);
    outcome.exits(1).counts(1).says("gone.gnt: There is no such file or folder.");
}

#[test]
fn a_folder_or_zip_without_data_says_so() {
    let sandbox = Sandbox::with("docs/README", "Nothing here but these words.");
    sandbox.write("empty.zip", zip(&[]));
    sandbox.info("docs").exits(2).says("docs: It holds no data").says("README: It is a text file");
    sandbox.info("empty.zip").exits(2).says("empty.zip: It holds no data");
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let record = binfile_record(Some("\x1B[2Jkey\n"), &image_record(&[1, 2], Some(0), &[1, 2]));
    Sandbox::with("a.bin", record).run(&["list", "a.bin"]).exits(0).prints("\\u{1b}[2Jkey\\n\n");
}
