//! The output appears whole or not at all, and nothing that exists is overwritten.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::output::contents;
use crate::sources::{train_and_test, writer, writers};
use crate::support::{Sandbox, files_under};

#[test]
fn nothing_that_exists_is_overwritten() {
    let sandbox = train_and_test();
    sandbox.write("full/.hidden", "mine").write("file", "mine");
    sandbox.export_to("in --to png", "done").exits(0);
    let before = contents(&sandbox.path(""));
    for out in ["full", "done", "in", ".", "file", "file/below"] {
        sandbox.export_to("in --to png", out).exits(2).says(out.trim_end_matches("/below"));
    }
    assert_eq!(contents(&sandbox.path("")), before);
}

#[test]
fn the_folder_may_be_new_nested_or_empty() {
    let sandbox = train_and_test();
    fs::create_dir(sandbox.path("empty")).unwrap();
    for out in ["new", "a/b/导出 1", "slash/", "dot/.", "empty"] {
        sandbox.export_to("in --to npz", out).exits(0);
        assert_eq!(sandbox.names_in(out), ["data.npz", "export.json", "labels.txt"]);
    }
    assert_eq!(sandbox.names_in(""), ["a", "dot", "empty", "in", "new", "slash"]);
}

/// An export to `out` that has begun to write, and would need minutes to finish.
struct SlowExport {
    child: Child,
    sandbox: Sandbox,
}

impl SlowExport {
    fn start() -> Self {
        let sandbox = writers(&[("1001-f", &"安".repeat(5000))]);
        let mut command = sandbox.export_command("in --to tfrecord --size 2048", "out");
        let export = Self { child: command.stderr(Stdio::piped()).spawn().unwrap(), sandbox };
        let deadline = Instant::now() + Duration::from_secs(60);
        while !files_under(&export.sandbox.path("")).iter().any(|path| path.ends_with("data-00000")) {
            assert!(Instant::now() < deadline, "the export does not start");
            std::thread::sleep(Duration::from_millis(10));
        }
        export
    }

    /// Asserts that it stops with a message, and leaves nothing.
    #[track_caller]
    fn fails_with(mut self, message: &str) {
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        assert!(stderr.contains(message), "{stderr}");
        assert_eq!(self.child.wait().unwrap().code(), Some(2));
        assert_eq!(self.sandbox.names_in(""), ["in"]);
    }
}

impl Drop for SlowExport {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_source_that_changes_stops_the_export() {
    let export = SlowExport::start();
    export.sandbox.write("in/1001-f.gnt", writer(1, &"完".repeat(5001)));
    export.fails_with("1001-f.gnt: The file has changed");
}

#[test]
fn a_source_that_goes_stops_the_export() {
    let export = SlowExport::start();
    fs::remove_file(export.sandbox.path("in/1001-f.gnt")).unwrap();
    export.fails_with("1001-f.gnt: The file has changed or gone");
}

#[test]
fn a_killed_run_leaves_a_partial_folder_that_is_not_taken_for_data() {
    let mut export = SlowExport::start();
    export.child.kill().unwrap();
    export.child.wait().unwrap();
    let names = export.sandbox.names_in("");
    assert!(names.len() == 2 && names[1].starts_with("out.partial-"), "{names:?}");
    assert_eq!(export.sandbox.names_in(&names[1]), ["data-00000"]);
    export.sandbox.info(".").exits(0).counts(5000);
    export.sandbox.export_to("in --to npz", "out").exits(0);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, symlink};

    use super::*;
    use crate::output::FORMATS;
    use crate::sources::alike_writers;
    use crate::support::{Outcome, PROGRAM};

    /// Exports after a shell has run `setup`.
    fn export_after(sandbox: &Sandbox, setup: &str, arguments: &str) -> Outcome {
        let script = format!("{setup}; exec \"$0\" export {arguments}");
        Outcome::of(sandbox.command("sh").args(["-c", &script, PROGRAM]))
    }

    #[test]
    fn ctrl_c_and_termination_leave_nothing() {
        for signal in ["INT", "TERM", "HUP"] {
            let export = SlowExport::start();
            let kill = format!("kill -{signal} {}", export.child.id());
            assert!(export.sandbox.command("sh").args(["-c", &kill]).status().unwrap().success());
            export.fails_with("Cancelled");
        }
    }

    #[test]
    fn a_write_that_fails_leaves_nothing() {
        let sandbox = writers(&alike_writers(2, "安完宿守"));
        fs::create_dir(sandbox.path("empty")).unwrap();
        // A limit on file size fails a write as a full disk does. The first size fails only as
        // the buffer is flushed.
        for (size, out) in [(64, "out"), (600, "empty"), (64, "new/deeper/out"), (64, "empty/new/out")] {
            for format in FORMATS.into_iter().chain(["tfrecord --gzip"]) {
                let arguments = format!("in --to {format} --size {size} --out {out}");
                let outcome = export_after(&sandbox, "trap '' XFSZ; ulimit -f 1", &arguments);
                let stderr = outcome.exits(2).says(&format!("{out} cannot be written")).stderr;
                assert_eq!(stderr.lines().count(), 1, "{stderr}");
                assert_eq!(sandbox.names_in(""), ["empty", "in"]);
                assert!(sandbox.names_in("empty").is_empty());
            }
        }
    }

    #[test]
    fn hundreds_of_files_pass_with_the_open_file_limit_at_256() {
        let files = alike_writers(400, "安完");
        let sandbox = writers(&files);
        for (seed, (name, labels)) in files.iter().enumerate() {
            sandbox.write(format!("packed/{name}.gnt.gz"), crate::fixtures::gzip(&writer(seed, labels)));
        }
        for source in ["in", "packed"] {
            for format in ["gnt", "png", "tfrecord --shard-size 0.0001"] {
                let arguments = format!("{source} --shuffle --to {format} --out out");
                export_after(&sandbox, "ulimit -n 256", &arguments).exits(0).prints("Wrote 800 samples");
                fs::remove_dir_all(sandbox.path("out")).unwrap();
            }
        }
    }

    #[test]
    fn the_output_is_as_readable_as_any_new_folder() {
        let sandbox = train_and_test();
        export_after(&sandbox, "umask 022", "in --to npz --out out").exits(0);
        let mode = |name| fs::metadata(sandbox.path(name)).unwrap().mode() & 0o777;
        assert_eq!(["out", "out/data.npz"].map(mode), [0o755, 0o644]);
    }

    #[test]
    fn a_link_is_followed_to_an_empty_folder_and_never_replaced() {
        let sandbox = train_and_test();
        symlink("disk", sandbox.path("link")).unwrap();
        sandbox.export_to("in --to npz", "link").exits(2).says("not a folder");
        fs::create_dir(sandbox.path("disk")).unwrap();
        sandbox.export_to("in --to npz", "link").exits(0);
        assert!(sandbox.path("link").is_symlink() && sandbox.path("disk/data.npz").is_file());
    }
}
