//! Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{Browser, Point, Size};
use crate::needs::Need;
use crate::sandbox::Sandbox;

/// It reads commands from descriptor 3 and answers on 4. Its own sandbox does not start for root.
const COMMAND: &str = "exec chromium --headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=browser --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1";

pub struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    session: Option<String>,
    events: Vec<Value>,
    /// Then it is touched, and not clicked.
    is_phone: bool,
}

impl Browser for Chromium {
    const NEED: Need = Need::Chromium;

    fn start(sandbox: &Sandbox, (width, height): Size) -> Self {
        let mut command = sandbox.command("sh");
        command.args(["-c", COMMAND]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let is_phone = width.min(height) < 500;
        let mut browser =
            Self { process, answers, calls: 0, session: None, events: Vec::new(), is_phone };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        let session = browser.call("Target.attachToTarget", attach);
        browser.session = session["sessionId"].as_str().map(String::from);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone}));
        browser.resize((width, height));
        browser
    }

    fn go(&mut self, address: &str) {
        let earlier = self.events.len();
        self.call("Page.navigate", json!({"url": address}));
        self.wait_for("Page.loadEventFired", earlier);
    }

    /// A call that is under way while the page changes gets an error for an answer.
    fn back(&mut self) {
        let earlier = self.events.len();
        self.send("Runtime.evaluate", json!({"expression": "history.back()"}));
        self.wait_for("Page.frameNavigated", earlier);
    }

    fn value(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    fn key(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            let text = if key.len() == 1 { key } else { "" };
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key, "text": text}));
        }
    }

    fn trace(&mut self, from: Point, to: Point) {
        if self.is_phone {
            let [from, to] = [from, to].map(|[x, y]| json!([{"x": x, "y": y}]));
            for (kind, points) in [("touchStart", from), ("touchMove", to), ("touchEnd", json!([]))]
            {
                self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
            }
            // The click of a tap comes later.
            let frames =
                "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";
            self.call("Runtime.evaluate", json!({"expression": frames, "awaitPromise": true}));
            return;
        }
        for (kind, [x, y]) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }
}

impl Chromium {
    pub fn resize(&mut self, (width, height): Size) {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": self.is_phone});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// On paper of this width and height, in inches.
    pub fn printed_pages(&mut self, [width, height]: [f64; 2]) -> Value {
        let size = json!({"paperWidth": width, "paperHeight": height});
        let pdf = self.call("Page.printToPDF", size)["data"].take();
        self.value(&format!(r"atob({pdf}).match(/\/Type \/Page\b/g).length"))
    }

    fn wait_for(&mut self, method: &str, earlier: usize) {
        while !self.events[earlier..].iter().any(|event| event["method"] == method) {
            let event = self.message();
            self.events.push(event);
        }
    }

    fn message(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
        serde_json::from_slice(&bytes).unwrap()
    }

    fn send(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            call["sessionId"] = session.as_str().into();
        }
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes());
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let mut message = self.message();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// Anything on the console, any exception, and any request but for the page itself.
    pub fn complaints(&self) -> Vec<&Value> {
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Network.requestWillBeSent" => event["params"]["type"] != "Document",
            method => ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"]
                .contains(&method),
        };
        self.events.iter().filter(is_complaint).collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.session = None;
        self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}
