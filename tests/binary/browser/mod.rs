//! Real browsers, with no window.

mod chromium;
mod firefox;

pub use chromium::Chromium;
pub use firefox::Firefox;

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::needs::Need;
use crate::sandbox::Sandbox;

pub type Size = (u32, u32);
pub type Point = [f64; 2];

pub const DESK: Size = (1280, 800);
pub const PHONE: Size = (390, 844);

pub trait Browser: Sized {
    const NEED: Need;

    fn start(sandbox: &Sandbox, size: Size) -> Self;
    /// Returns once the page has loaded.
    fn go(&mut self, address: &str);
    fn value(&mut self, expression: &str) -> Value;
    /// As a keyboard event names it.
    fn key(&mut self, key: &str);
    /// Presses at one point, and lets go at the other.
    fn trace(&mut self, from: Point, to: Point);

    /// On what a shell command prints. `None` if this browser is not installed.
    fn showing(command: &str, size: Size) -> Option<(Self, Sandbox)> {
        if !Self::NEED.is_met("a test of the pages in a browser") {
            return None;
        }
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.shell(&format!("{command} > page.html")), "");
        let mut browser = Self::start(&sandbox, size);
        browser.go(&format!("file://{}", sandbox.path("page.html").display()));
        Some((browser, sandbox))
    }

    /// Comes back to the same address from elsewhere.
    fn reopen(&mut self) -> &mut Self {
        let address = self.value("location.href");
        self.go("about:blank");
        self.go(address.as_str().unwrap());
        self
    }

    fn back(&mut self) {
        self.value("history.back()");
    }

    fn until(&mut self, condition: &str) -> &mut Self {
        let start = Instant::now();
        while self.value(condition) != true {
            assert!(start.elapsed() < Duration::from_secs(60), "never {condition}");
            sleep(Duration::from_millis(30));
        }
        self
    }

    /// As a person sees it.
    fn text(&mut self, selector: &str) -> String {
        let text = self.value(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().into()
    }

    fn count(&mut self, selector: &str) -> Value {
        self.value(&format!("document.querySelectorAll({selector:?}).length"))
    }

    /// With spaces between them.
    fn press(&mut self, keys: &str) -> &mut Self {
        keys.split(' ').for_each(|key| self.key(if key == "Space" { " " } else { key }));
        self
    }

    /// Of the first element that fits, once that has been scrolled to.
    fn middle(&mut self, selector: &str) -> Point {
        let middle = self.value(&format!(
            "(element => {{
                element.scrollIntoView({{block: 'nearest'}});
                const box = element.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }})(document.querySelector({selector:?}))"
        ));
        serde_json::from_value(middle).unwrap()
    }

    fn click(&mut self, selector: &str) -> &mut Self {
        let middle = self.middle(selector);
        self.trace(middle, middle);
        self
    }

    /// Whether each is on the screen, whole and uncovered.
    fn shows(&mut self, selectors: &[&str]) -> bool {
        self.value(&format!(
            "{selectors:?}.map(selector => document.querySelector(selector)).every(element => {{
                const box = element.getBoundingClientRect();
                const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
                return [[x, box.top + 2], [x, box.bottom - 2], [box.left + 2, y], [box.right - 2, y]]
                    .every(point => element.contains(document.elementFromPoint(...point)));
            }})"
        )) == true
    }
}
