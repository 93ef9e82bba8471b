//! `parlour serve`, asked as its page asks it, and as nothing should.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::assert_near;
use crate::running::succeed;

struct Server {
    process: Child,
    host: String,
    /// What follows the path in the printed address.
    query: String,
}

impl Server {
    fn start(folder: &TempDir, line: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
        command.args(line.split(' ')).args(["--port", "0"]).current_dir(folder);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let address = address.unwrap().unwrap();
        let (host, query) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { process, host: host.into(), query: query.into() }
    }

    /// The status and the body of the answer to these bytes.
    fn send(&self, request: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        // The server may hang up before it has read everything.
        drop(stream.write_all(request.as_bytes()));
        drop(stream.read_to_end(&mut answer));
        let body = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
        (String::from_utf8_lossy(&answer[9..12]).parse().unwrap(), answer[body..].to_vec())
    }

    fn request(&self, body: &str) -> String {
        let (Self { host, query, .. }, length) = (self, body.len());
        format!(
            "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
             Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        )
    }

    #[track_caller]
    fn ask(&self, game: &str, ask: &str, mut details: Value) -> Value {
        (details["game"], details["ask"]) = (game.into(), ask.into());
        let (status, body) = self.send(&self.request(&details.to_string()));
        assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
        serde_json::from_slice(&body).unwrap()
    }

    fn wait(&self, game: &str, is_reached: impl Fn(&Value) -> bool) -> Value {
        loop {
            let status = self.ask(game, "status", json!({}));
            assert!(status["fault"].is_null(), "{status}");
            if is_reached(&status) {
                return status;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.process.kill().and_then(|()| self.process.wait()));
    }
}

fn played(moves: &Value) -> Value {
    json!({ "seed": 7, "seat": 1, "moves": moves, "round": 0 })
}

#[test]
fn bad_requests_are_refused_and_the_game_goes_on() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("other.csv"), "1,2\n3,0\n").unwrap();
    let server = Server::start(&folder, "serve liars-dice --dice 3,3,3");
    assert!(server.host.starts_with("127.0.0.1:") && server.query.is_empty());
    let before = server.ask("", "advance", played(&json!([])));

    let own = server.request(r#"{"game":"","ask":"status"}"#);
    let (host, origin) = (&server.host, format!("Origin: http://{}\r\n", server.host));
    let get = |path| format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
    let refusals = [
        (own.replace(&origin, "Origin: http://example.org\r\n"), 403),
        (own.replace(&origin, "Origin: http://127.0.0.1:1\r\n"), 403),
        (own.replace(&origin, "Origin: null\r\n"), 403),
        (own.replace(&origin, ""), 403),
        (own.replace("127.0.0.1", "example.org"), 403),
        (get("/").replace("127.0.0.1", "example.org"), 403),
        (get("/other.csv"), 404),
        ("no request\r\n\r\n".into(), 400),
        (server.request(&" ".repeat(40_000)), 413),
    ];
    for (request, status) in refusals {
        assert_eq!(server.send(&request).0, status, "{request:.200}");
    }
    let senseless = [
        "{",
        r#"{"game":"","ask":"more"}"#,
        r#"{"game":"file other.csv","ask":"status"}"#,
        r#"{"game":"file -- other.csv","ask":"status"}"#,
        r#"{"game":"liars-dice --dice 900,900","ask":"status"}"#,
        r#"{"game":"","ask":"play","seed":1,"seat":9,"moves":[],"round":0}"#,
        r#"{"game":"","ask":"play","seed":1,"seat":0,"moves":[999],"round":0}"#,
        r#"{"game":"","ask":"hint","seed":1,"seat":1,"moves":[],"round":5}"#,
        r#"{"game":"","ask":"point","score":"","actions":["2x2","1x1"],"hands":[],"chart":true}"#,
        r#"{"game":"","ask":"node","path":[99999]}"#,
        r#"{"game":"","ask":"solve","seconds":-1}"#,
    ];
    for body in senseless {
        let (status, cause) = server.send(&server.request(body));
        assert!(status == 400 && !cause.starts_with(b"the game failed"), "{body}");
    }

    // A client that falls silent keeps nobody waiting.
    let mut silent = TcpStream::connect(host).unwrap();
    silent.write_all(&own.as_bytes()[..own.len() - 5]).unwrap();
    assert_eq!(server.send(&get("/")).0, 200);
    assert_eq!(server.ask("", "play", played(&before["moves"])), before);
}

#[test]
fn a_shared_server_wants_its_token() {
    let server = Server::start(&tempdir().unwrap(), "serve --host 127.0.0.1");
    let own = server.request(r#"{"game":"","ask":"offers"}"#);
    assert!(server.query.len() > 32 && server.send(&own).0 == 200);
    for query in ["", "?token=", "?token=00000000000000000000000000000000"] {
        assert_eq!(server.send(&own.replace(&server.query, query)).0, 403);
    }
}

#[test]
fn the_person_sees_no_other_hand() {
    let server = Server::start(&tempdir().unwrap(), "serve");
    let sight = server.ask("liars-dice --dice 2,2,2", "advance", played(&json!([])));
    let hidden = |seat: usize| sight["picture"]["cups"][seat]["dice"][0].is_null();
    assert_eq!([0, 1, 2].map(hidden), [true, false, true]);

    // The address gives the secret pick away only together with the seed.
    let pick = |seed: u64| {
        let start = json!({ "seed": seed, "seat": 1, "moves": [], "round": 0 });
        let sight = server.ask("seven-fields --budgets 0,0", "advance", start);
        assert_eq!(sight["picture"]["picks"], json!([[null]]));
        sight["moves"][0].as_u64().unwrap()
    };
    assert_eq!((0..60).map(pick).collect::<std::collections::BTreeSet<_>>().len(), 7);
}

#[test]
fn a_solve_is_watched_stopped_and_saved() {
    let (folder, game) = (tempdir().unwrap(), "liars-dice --dice 3,3");
    let server = Server::start(&folder, "serve");
    server.ask(game, "solve", json!({ "seconds": 600, "target": 1e-12 }));
    server.wait(game, |status| status["checks"][1]["bounds"].is_array());
    let line = json!({ "score": "", "actions": ["1x2"], "hands": ["", "2,2,5"], "chart": true });
    assert_eq!(server.ask(game, "point", line.clone())["node"]["origin"], "player");
    server.ask(game, "stop", json!({}));
    let status = server.wait(game, |status| status["isSolving"] == false);

    let (_, file) =
        server.send(&server.request(&json!({ "game": game, "ask": "save" }).to_string()));
    std::fs::write(folder.path().join("three.parlour"), file).unwrap();
    let advice = succeed(&folder, "advise three.parlour --hand 2,2,5 --bids 1x2 --json", "");
    let (advice, number): (Value, _) =
        (serde_json::from_str(&advice).unwrap(), |value: &Value| value.as_f64().unwrap());
    let shown = &status["game"]["run"]["summary"]["nash_conv"];
    assert_near(number(&advice["nash_conv"]), number(shown), 1e-9);
    let hint = &server.ask(game, "point", line)["hint"];
    for (index, action) in advice["actions"].as_array().unwrap().iter().enumerate() {
        assert_near(number(&hint["actions"][index]["advised"]), number(&action["advised"]), 1e-9);
    }
}
