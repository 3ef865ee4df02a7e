//! Addresses, against a server that each test starts on the loopback interface.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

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

const IMAGES: &str = "/t10k-images-idx3-ubyte";
const LABELS: &str = "/t10k-labels-idx1-ubyte";

/// A server of an IDX pair that gives `label_replies` in turn for the labels.
fn pair_server(label_replies: Vec<Vec<u8>>) -> Server {
    let mut label_replies = label_replies.into_iter();
    Server::start(move |request| match request.target.as_str() {
        IMAGES => ok(&idx_images(0, 2)),
        LABELS => label_replies.next().unwrap(),
        _ => not_found(),
    })
}

#[test]
fn a_failure_on_the_labels_fails_the_opening_and_keeps_the_cache() {
    let statuses = ["503 Service Unavailable", "500 Oops", "429 Too Many Requests", "403 Forbidden"];
    for failure in statuses.map(|status| response(status, b"")).into_iter().chain([ok(b"<html>"), vec![]]) {
        let labels = response("200 OK\r\nETag: \"one\"", &idx_labels(&[7, 2]));
        let server = pair_server(vec![labels, failure, response("304 Not Modified", b"")]);
        let (sandbox, url) = (Sandbox::new(), server.url(IMAGES));
        sandbox.list(&url).exits(0);
        sandbox.run(&["export", &url, "--to", "idx", "--out", "out"]).exits(2).says("t10k-labels");
        assert!(!sandbox.path("out").exists());
        assert_eq!(sandbox.list(&url).exits(0).column("label"), ["7", "2"]);
    }
}

#[test]
fn a_cached_address_opens_offline_unless_its_labels_never_came() {
    for (labels, status) in [(ok(&idx_labels(&[7, 2])), 0), (not_found(), 0), (response("503 Busy", b""), 2)]
    {
        let is_online = Arc::new(AtomicBool::new(true));
        let is_answering = is_online.clone();
        let server = Server::start(move |request| match request.target.as_str() {
            _ if !is_answering.load(Ordering::SeqCst) => Vec::new(),
            IMAGES => ok(&idx_images(0, 2)),
            _ => labels.clone(),
        });
        let sandbox = Sandbox::new();
        let online = sandbox.list(&server.url(IMAGES)).exits(status);
        is_online.store(false, Ordering::SeqCst);
        let offline = sandbox.list(&server.url(IMAGES)).exits(status);
        assert_eq!(offline.stdout, online.stdout);
        assert_eq!(offline.stderr.contains("the copy from an earlier download"), status == 0);
    }
}

#[test]
fn the_proxy_is_chosen_by_the_scheme_of_each_address() {
    let origin = Server::start(|_| ok(&gnt("A")));
    let (plain, secure, socks) =
        (Server::start(|_| ok(&gnt("AB"))), Server::start(|_| Vec::new()), Server::start(|_| Vec::new()));
    let info = |variables: &[(&str, &str)]| {
        let (sandbox, arguments) = (Sandbox::new(), ["info", "--json", &origin.url("/a.gnt")]);
        Outcome::of(sandbox.command(PROGRAM).args(arguments).envs(variables.iter().copied()))
    };
    let socks_url = format!("socks5://{}", socks.address);
    info(&[("ALL_PROXY", &socks_url), ("HTTPS_PROXY", &secure.url("")), ("HTTP_PROXY", &plain.url(""))])
        .counts(2);
    info(&[("all_proxy", &plain.url(""))]).counts(2);
    info(&[("ALL_PROXY", &socks_url)]).exits(2).says("ALL_PROXY names a SOCKS proxy");
    assert!(origin.targets().is_empty());
    info(&[("HTTPS_PROXY", &secure.url(""))]).counts(1);
    info(&[("ALL_PROXY", &socks_url), ("NO_PROXY", "localhost, 127.0.0.1")]).counts(1);
    assert!(secure.targets().is_empty() && socks.targets().is_empty());

    let moved = response(&format!("302 Found\r\nLocation: https://{}/a.gnt", origin.address), b"");
    let redirecting = Server::start(move |_| moved.clone());
    // The tunnel gives no TLS, so only the request for it counts.
    let refusing = TcpListener::bind("127.0.0.1:0").unwrap();
    let refusing_url = format!("http://{}", refusing.local_addr().unwrap());
    let first_line = std::thread::spawn(move || BufReader::new(refusing.accept().unwrap().0).lines().next());
    info(&[("http_proxy", &redirecting.url("")), ("https_proxy", &refusing_url)]).exits(2);
    assert_eq!(redirecting.targets().len(), 1);
    assert!(first_line.join().unwrap().unwrap().unwrap().starts_with(&format!("CONNECT {}", origin.address)));
}

#[test]
fn the_server_s_name_for_a_file_is_used_and_made_safe() {
    for (disposition, name) in [
        ("attachment; filename=test.gnt", "test.gnt"),
        ("attachment; filename=\"a;b test.gnt\"; size=1", "a_b test.gnt"),
        ("attachment; filename=\"x\"; FILENAME*=UTF-8''%E5%95%8A-test.gnt", "啊-test.gnt"),
        ("attachment; filename=\"../../../work/test.gnt\"", "test.gnt"),
        ("attachment; filename=\"..\"", "1"),
    ] {
        let head = format!("200 OK\r\nETag: \"one\"\r\nContent-Disposition: {disposition}");
        let server = Server::start(move |request| match request.target.as_str() {
            _ if request.headers.contains("if-none-match") => response("304 Not Modified", b""),
            "/1" => response(&head, &gnt("A")),
            _ => response(&head, &gnt("AB")),
        });
        let sandbox = Sandbox::new();
        for _downloaded_and_cached in 0..2 {
            let info =
                sandbox.run(&["info", "--json", &server.url("/1"), &server.url("/2")]).exits(0).counts(3);
            let path = std::path::PathBuf::from(&info.each("files", "path")[0]);
            assert!(path.ends_with(name) && path.starts_with(sandbox.cache()), "{path:?}");
        }
    }
}

/// A server that gives whatever replies for the images and the labels were put there last.
fn changing_server() -> (Server, impl Fn(Vec<u8>, Vec<u8>)) {
    let replies = Arc::new(Mutex::new([Vec::new(), Vec::new()]));
    let current = replies.clone();
    let server = Server::start(move |request| match request.target.as_str() {
        IMAGES => current.lock().unwrap()[0].clone(),
        LABELS => current.lock().unwrap()[1].clone(),
        _ => not_found(),
    });
    (server, move |images, labels| *replies.lock().unwrap() = [images, labels])
}

#[test]
fn labels_that_are_withheld_stop_an_export_and_are_not_taken_for_missing() {
    for refusal in [response("401 Unauthorized", b""), response("403 Forbidden", b""), ok(b"<html>Wait")] {
        let (server, answer) = changing_server();
        let (sandbox, url) = (Sandbox::new(), server.url(IMAGES));
        answer(ok(&idx_images(0, 2)), refusal);
        sandbox.info(&url).exits(1).counts(2).finds(&["unused"]);
        let export = ["export", &url, "--to", "png", "--out", "out"];
        sandbox.run(&export).exits(2).says("t10k-labels").says("--ignore-unused-labels");
        answer(Vec::new(), Vec::new());
        sandbox.run(&export).exits(2);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn new_images_never_open_offline_with_old_labels() {
    let (server, answer) = changing_server();
    let sandbox = Sandbox::new();
    let list = |path| sandbox.list(&server.url(path));
    answer(ok(&idx_images(0, 2)), ok(&idx_labels(&[7, 2])));
    list(IMAGES).exits(0);
    answer(ok(&idx_images(5, 2)), response("503 Busy", b""));
    list(IMAGES).exits(2);
    answer(Vec::new(), Vec::new());
    list(IMAGES).exits(2);
    list(LABELS).exits(2);
    answer(ok(&idx_images(5, 2)), ok(&idx_labels(&[3, 4])));
    list(LABELS).exits(0);
    answer(Vec::new(), Vec::new());
    assert_eq!(list(IMAGES).exits(0).column("label"), ["3", "4"]);
}
