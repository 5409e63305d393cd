//! Firefox, driven by its Marionette protocol, in which a message is a length, a colon and JSON.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Browser, Point, Size};
use crate::needs::Need;
use crate::sandbox::Sandbox;

const COMMAND: &str = "exec firefox-esr --headless --offline --marionette --no-remote --profile browser >/dev/null 2>&1";

pub struct Firefox {
    process: Child,
    connection: BufReader<TcpStream>,
}

impl Browser for Firefox {
    const NEED: Need = Need::Firefox;

    fn start(sandbox: &Sandbox, (width, height): Size) -> Self {
        fs::create_dir(sandbox.path("browser")).unwrap();
        // It then picks a free port, and writes that down.
        fs::write(sandbox.path("browser/user.js"), "user_pref('marionette.port', 0);").unwrap();
        let mut process =
            sandbox.command("sh").args(["-c", COMMAND]).stdin(Stdio::null()).spawn().unwrap();
        let port: u16 = loop {
            let written = fs::read_to_string(sandbox.path("browser/MarionetteActivePort"));
            match written.unwrap_or_default().trim().parse() {
                Ok(port) => break port,
                Err(_) => assert!(process.try_wait().unwrap().is_none(), "Firefox has ended"),
            }
            sleep(Duration::from_millis(100));
        };
        let connection = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
        let mut browser = Self { process, connection };
        browser.message();
        browser.call("WebDriver:NewSession", json!({}));
        browser.call("WebDriver:SetWindowRect", json!({"width": width, "height": height}));
        browser
    }

    fn go(&mut self, address: &str) {
        self.call("WebDriver:Navigate", json!({"url": address}));
    }

    fn value(&mut self, expression: &str) -> Value {
        let script = json!({"script": format!("return ({expression})"), "args": []});
        self.call("WebDriver:ExecuteScript", script)["value"].take()
    }

    fn key(&mut self, key: &str) {
        // WebDriver's codes, from U+E00E on.
        let named = [
            "PageUp",
            "PageDown",
            "End",
            "Home",
            "ArrowLeft",
            "ArrowUp",
            "ArrowRight",
            "ArrowDown",
        ];
        let code = named.into_iter().zip('\u{E00E}'..).find(|&(name, _)| name == key);
        let value = code.map_or(key.into(), |(_, code)| code.to_string());
        self.perform(
            "key",
            json!([{"type": "keyDown", "value": value}, {"type": "keyUp", "value": value}]),
        );
    }

    fn trace(&mut self, from: Point, to: Point) {
        let [from, to] =
            [from, to].map(|[x, y]| json!({"type": "pointerMove", "x": x as i64, "y": y as i64}));
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}));
        self.perform("pointer", json!([from, down, to, up]));
    }
}

impl Firefox {
    fn message(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        assert_eq!(length.pop(), Some(b':'), "Firefox has ended");
        let length = String::from_utf8(length).unwrap().parse().unwrap();
        serde_json::from_reader(self.connection.by_ref().take(length)).unwrap()
    }

    fn call(&mut self, command: &str, params: Value) -> Value {
        let call = json!([0, 1, command, params]).to_string();
        self.connection.get_mut().write_all(format!("{}:{call}", call.len()).as_bytes()).unwrap();
        let mut answer = self.message();
        assert!(answer[2].is_null(), "{command}: {answer}");
        answer[3].take()
    }

    fn perform(&mut self, device: &str, actions: Value) {
        let sequence = json!({"type": device, "id": device, "actions": actions});
        self.call("WebDriver:PerformActions", json!({"actions": [sequence]}));
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
