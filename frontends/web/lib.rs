//! tura's prompt and its files, for the page's worker. Whatever is not a text or bytes crosses as JSON.
#![cfg(target_family = "wasm")]

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use serde::Serialize;
use tura::prompt::{Prompt, Shown, Snapshot};
use tura::{Interrupt, Progress, Session, files};
use wasm_bindgen::prelude::*;

/// A call out of the module costs as much as many steps of the quickest work.
const CHECKS_FOR_A_GLANCE: u32 = 16;

/// Once the person has said Stop, it holds for the rest of that piece of work.
static IS_STOPPED: AtomicBool = AtomicBool::new(false);

#[wasm_bindgen(js_namespace = turaHost)]
extern "C" {
    fn show(shown: &str);
    /// Whether it is time to `report` again.
    #[wasm_bindgen(js_name = isDue)]
    fn is_due() -> bool;
    /// Gives whether the work should stop.
    fn report(words: Option<String>, share: Option<f64>) -> bool;
    fn panicked(message: &str);
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it has no map and no failing part")
}

fn pass_on(shown: Shown) {
    show(&json(&shown));
}

fn should_stop(progress: &Progress) -> bool {
    static CHECKS: AtomicU32 = AtomicU32::new(0);
    let is_time =
        CHECKS.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_FOR_A_GLANCE) && is_due();
    if is_time && report(progress.words(), progress.share()) {
        IS_STOPPED.store(true, Ordering::Relaxed);
    }
    IS_STOPPED.load(Ordering::Relaxed)
}

fn resume() {
    IS_STOPPED.store(false, Ordering::Relaxed);
}

#[wasm_bindgen]
pub struct Shell(Prompt);

#[wasm_bindgen]
impl Shell {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        let progress = Progress::default();
        let watched = progress.clone();
        let session =
            Session::new().with_interrupt(Interrupt::asking(move || should_stop(&watched)));
        Self(Prompt::new(session).with_progress(progress))
    }

    /// Gives false if it was stopped, and has left all as it was.
    pub fn run(&mut self, text: &str, is_script: bool) -> bool {
        let files = files::Checkpoint::now();
        let is_whole =
            if is_script { self.0.run_script(text, pass_on) } else { self.0.enter(text, pass_on) };
        if !is_whole {
            files.roll_back();
        }
        resume();
        is_whole
    }

    pub fn press(&mut self, key: &str) -> Result<(), JsError> {
        self.0.press(serde_json::from_str(key)?);
        resume();
        Ok(())
    }

    pub fn go_to(&mut self, number: usize) {
        self.0.go_to(number);
    }

    pub fn scene(&mut self) -> String {
        json(&self.0.scene())
    }

    pub fn read(&mut self, text: &str, is_script: bool) -> String {
        json(&if is_script { self.0.read_script(text) } else { self.0.read_line(text) })
    }

    pub fn complete(&mut self, typed: &str, is_script: bool) -> String {
        json(&if is_script { self.0.complete_script(typed) } else { self.0.complete_line(typed) })
    }

    pub fn snapshot(&self) -> String {
        json(&self.0.snapshot())
    }

    pub fn restore(&mut self, snapshot: &str, with_games: bool) -> Result<(), JsError> {
        let snapshot: Snapshot = serde_json::from_str(snapshot)?;
        let snapshot = if with_games { snapshot } else { snapshot.without_open_games() };
        self.0.restore(&snapshot, pass_on, resume);
        resume();
        Ok(())
    }
}

#[wasm_bindgen]
pub fn shapes() -> String {
    Prompt::shapes()
}

/// If the text is a FEN: that as tura writes it, and its picture.
#[wasm_bindgen]
pub fn diagram(text: &str) -> Option<Vec<String>> {
    let position: tura::Position = text.parse().ok()?;
    Some(vec![position.fen(), tura::Diagram::new(position).svg("")])
}

#[wasm_bindgen]
pub fn line_for_files(names: Vec<String>) -> Option<String> {
    Prompt::line_for_files(&names)
}

/// Each with its size and its time.
#[wasm_bindgen]
pub fn list_files() -> String {
    json(&files::list())
}

#[wasm_bindgen]
pub fn put_file(name: &str, bytes: Vec<u8>, modified: Option<f64>) -> Result<(), JsError> {
    Ok(files::put(name.as_ref(), bytes, modified.map(|time| time as u64))?)
}

#[wasm_bindgen]
pub fn read_file(name: &str) -> Result<js_sys::Uint8Array, JsError> {
    Ok(files::read(name.as_ref(), |bytes| js_sys::Uint8Array::from(bytes))?)
}

#[wasm_bindgen]
pub fn remove_file(name: &str) -> Result<(), JsError> {
    Ok(files::remove(name)?)
}
