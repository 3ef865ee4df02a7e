//! The index that a large, sound file leaves in the cache.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::fixtures::*;
use crate::support::*;

const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// A file that may still be being written gets no saved index.
fn backdate(path: &Path) {
    File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH + LONG_AGO).unwrap();
}

fn is_backdated(path: &Path) -> bool {
    path.metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH + LONG_AGO
}

fn with_old_file(bytes: &[u8]) -> Sandbox {
    let sandbox = Sandbox::with("a.gnt", bytes);
    backdate(&sandbox.path("a.gnt"));
    sandbox
}

fn large(label: &str) -> Vec<u8> {
    gnt(&label.repeat(1100))
}

#[test]
fn a_second_opening_uses_the_index_and_gives_the_same() {
    let sandbox = with_old_file(&large("啊"));
    let scanned = sandbox.list("a.gnt").exits(0).stdout;
    let [index] = &files_under(&sandbox.cache())[..] else { panic!("one index") };
    backdate(index);
    assert_eq!(sandbox.list("a.gnt").exits(0).stdout, scanned);
    assert!(is_backdated(index), "a scan would have written it again");
}

#[test]
#[cfg(unix)]
fn a_changed_file_is_scanned_again_even_with_its_old_size_and_time() {
    let sandbox = with_old_file(&large("啊"));
    sandbox.info("a.gnt").exits(0);
    backdate(&sandbox.write("a.gnt", large("阿")).path("a.gnt"));
    assert_eq!(sandbox.info("a.gnt").each("classes", "label"), ["阿"]);
}

#[test]
fn a_corrupt_index_is_replaced() {
    let sandbox = with_old_file(&large("啊"));
    let scanned = sandbox.list("a.gnt").stdout;
    let index = files_under(&sandbox.cache()).remove(0);
    let sound = fs::read(&index).unwrap();
    for corrupt in [Vec::new(), sound[..100].to_vec(), flipped(&sound, 100)] {
        fs::write(&index, &corrupt).unwrap();
        assert_eq!(sandbox.list("a.gnt").exits(0).stdout, scanned);
        assert_ne!(fs::read(&index).unwrap(), corrupt);
    }
}

#[test]
fn damage_is_reported_every_time() {
    let sandbox = with_old_file(&flipped(&large("啊"), 5000));
    for _opening in 0..2 {
        sandbox.info("a.gnt").exits(1).finds(&["unreadable 5@5000"]);
    }
}

#[test]
fn rescan_and_check_leave_the_cache_alone() {
    let sandbox = with_old_file(&large("啊"));
    sandbox.run(&["info", "a.gnt", "--rescan"]).exits(0);
    sandbox.check("a.gnt").exits(0);
    assert!(files_under(&sandbox.cache()).is_empty());
}

#[test]
fn a_cache_that_cannot_be_written_costs_nothing() {
    let sandbox = with_old_file(&large("啊"));
    fs::write(sandbox.cache(), "a file where the folder should be").unwrap();
    assert_eq!(sandbox.info("a.gnt").exits(0).counts(1100).stderr, "");
}
