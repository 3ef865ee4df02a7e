//! Addresses, against a server that each test starts on the loopback interface.

use crate::fixtures::*;
use crate::server::*;
use crate::support::*;

#[test]
fn an_idx_address_brings_its_partner() {
    let server = Server::start(|request| match request.target.as_str() {
        "/set/t10k-images-idx3-ubyte.gz?raw=1" => ok(&gzip(&idx_images(0, 2))),
        "/set/t10k-labels-idx1-ubyte.gz?raw=1" => ok(&gzip(&idx_labels(&[7, 2]))),
        _ => not_found(),
    });
    for path in ["/set/t10k-images-idx3-ubyte.gz?raw=1", "/set/t10k-labels-idx1-ubyte.gz?raw=1"] {
        assert_eq!(Sandbox::new().list(&server.url(path)).exits(0).column("label"), ["7", "2"]);
    }
}

#[test]
fn images_open_without_a_partner_and_say_so() {
    let server =
        Server::start(
            |request| if request.target.contains("images") { ok(&idx_images(0, 2)) } else { not_found() },
        );
    let list = Sandbox::new().list(&server.url("/t10k-images-idx3-ubyte")).exits(0);
    assert_eq!(list.says("t10k-labels-idx1-ubyte").column("label"), ["null"; 2]);
}

#[test]
fn a_redirect_is_followed_and_the_given_name_gives_the_split() {
    let server = Server::start(|request| match request.target.as_str() {
        "/blob" => ok(&zip(&[("1.gnt", &gnt("啊阿"))])),
        _ => response("302 Found\r\nLocation: /blob", b""),
    });
    let info = Sandbox::new().info(&server.url("/Gnt1.1Test.zip")).exits(0).counts(2);
    assert_eq!(info.each("files", "split"), ["test"]);
}

#[test]
fn proxy_variables_are_obeyed() {
    let (origin, proxy) = (Server::start(|_| ok(&gnt("A"))), Server::start(|_| ok(&gnt("AB"))));
    let sandbox = Sandbox::new();
    let info = |variables: &[(&str, &str)]| {
        let arguments = ["info", "--json", &origin.url("/a.gnt")];
        Outcome::of(sandbox.command(PROGRAM).args(arguments).envs(variables.iter().copied())).exits(0)
    };
    info(&[("http_proxy", &proxy.url(""))]).counts(2);
    assert!(origin.targets().is_empty());
    info(&[("http_proxy", &proxy.url("")), ("no_proxy", "127.0.0.1")]).counts(1);
}

/// Asserts that a reply is refused, and leaves nothing in the cache.
#[track_caller]
fn assert_refused(reply: Vec<u8>, message: &str) {
    let (server, sandbox) = (Server::start(move |_| reply.clone()), Sandbox::new());
    sandbox.info(&server.url("/a.gnt")).exits(2).says(&server.url("/a.gnt")).says(message);
    assert!(files_under(&sandbox.cache()).is_empty());
}

#[test]
fn an_interrupted_download_is_never_taken_for_a_whole_one() {
    let whole = ok(&gnt("ABC"));
    assert_refused(whole[..whole.len() - 1000].to_vec(), "The download failed");
    let head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3e8\r\n";
    assert_refused([&head[..], &gnt("A"), b"\r\n"].concat(), "The download failed");
    assert_refused(Vec::new(), "The download failed");
}

#[test]
fn an_error_page_is_never_cached() {
    assert_refused(not_found(), "404 Not Found");
    assert_refused(response("503 Service Unavailable", &gnt("A")), "503");
    assert_refused(ok(b"<!DOCTYPE html><title>Sign in</title>"), "HTML web page");
    assert_refused(ok(b""), "empty");
    assert_refused(response("302 Found\r\nLocation: /a.gnt", b""), "redirect");
}

#[test]
fn an_unchanged_file_is_not_sent_again_and_a_changed_one_is() {
    let mut replies = [
        ("", response("200 OK\r\nETag: \"one\"", &gnt("A"))),
        ("if-none-match: \"one\"", response("304 Not Modified", b"")),
        ("if-none-match: \"one\"", response("200 OK\r\nETag: \"two\"", &gnt("AB"))),
    ]
    .into_iter();
    let server = Server::start(move |request| match replies.next() {
        Some((condition, reply)) if request.headers.contains(condition) => reply,
        _ => not_found(),
    });
    let sandbox = Sandbox::new();
    for samples in [1, 1, 2] {
        sandbox.info(&server.url("/a.gnt")).exits(0).counts(samples);
    }
}

#[test]
fn a_name_in_an_address_cannot_leave_the_cache() {
    let (server, sandbox) = (Server::start(|_| ok(&gnt("A"))), Sandbox::new());
    sandbox.info(&server.url("/..%2F..%2F..%2Fwork%2Fa.gnt")).exits(0).counts(1);
    assert_eq!(files_under(&sandbox.cache().join("downloads")).len(), 1);
    assert!(files_under(&sandbox.path("")).is_empty());
}

#[test]
fn messages_do_not_repeat_a_password_or_a_token() {
    let server = Server::start(|_| not_found());
    let outcome = Sandbox::new().info(&format!("http://me:secret@{}/a.gnt?token=secret", server.address));
    assert!(!format!("{:?}", outcome.exits(2).says("404")).contains("secret"));
}
