//! An HTTP server on the loopback interface, which can also stand in for a proxy.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Request {
    /// The path, or the host and port that a proxy is asked for.
    pub target: String,
    /// In lower case.
    pub headers: String,
}

pub struct Server {
    pub address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Answers each request with the bytes that `respond` gives, and hangs up.
    pub fn start(mut respond: impl FnMut(&Request) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                while let Some((method, request)) = read_request(&connection) {
                    requests.lock().unwrap().push(request.clone());
                    if method != "CONNECT" {
                        _ = connection.write_all(&respond(&request));
                        break;
                    }
                    // The tunnel leads nowhere: the request that follows is answered here.
                    _ = connection.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
                }
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// What has been asked for so far.
    pub fn targets(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|request| request.target.clone()).collect()
    }
}

fn read_request(connection: &TcpStream) -> Option<(String, Request)> {
    let mut lines =
        BufReader::new(connection).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let mut words = first.split(' ').map(String::from);
    let headers = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    Some((words.next()?, Request { target: words.next()?, headers }))
}

/// `status` may be followed by header lines.
pub fn response(status: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

pub fn ok(body: &[u8]) -> Vec<u8> {
    response("200 OK", body)
}

pub fn not_found() -> Vec<u8> {
    response("404 Not Found", b"<html>No such page</html>")
}
