//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// It reads commands from descriptor 3 and answers on 4. Its own sandbox does not start for root.
const COMMAND: &str = "exec chromium --headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=browser --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1";

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    session: Option<String>,
    events: Vec<Value>,
}

impl Browser {
    /// Returns once the file has loaded, in a window of this width and height.
    pub fn open(sandbox: &Sandbox, file: &str, (width, height): (u32, u32)) -> Self {
        let mut command = sandbox.command("sh");
        command.args(["-c", COMMAND]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, calls: 0, session: None, events: Vec::new() };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        let session = browser.call("Target.attachToTarget", attach);
        browser.session = session["sessionId"].as_str().map(String::from);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", size);
        browser.events.clear();
        browser.call(
            "Page.navigate",
            json!({"url": format!("file://{}", sandbox.path(file).display())}),
        );
        while !browser.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = browser.message();
            browser.events.push(event);
        }
        browser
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

    pub fn value(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn text(&mut self, selector: &str) -> Value {
        self.value(&format!("document.querySelector({selector:?}).textContent"))
    }

    /// Names as a keyboard event has them, with spaces between.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split(' ') {
            for kind in ["rawKeyDown", "keyUp"] {
                self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
            }
        }
        self
    }

    /// With the mouse, in the middle of the first element that fits.
    pub fn click(&mut self, selector: &str) -> &mut Self {
        let middle = self.value(&format!(
            "{{ const element = document.querySelector({selector:?});
                element.scrollIntoView({{block: 'nearest'}});
                const box = element.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
        self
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

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}
