//! The session's engine, kept so that a failed statement can be taken back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

/// A checkpoint shares the engine, which so outlives its replacement until the statement is over.
#[derive(Clone, Default)]
pub struct EngineSlot(Arc<Mutex<Occupant>>);

#[derive(Default)]
struct Occupant {
    engine: Option<Engine>,
    /// Each option that the user has set, with the value that it had before.
    option_changes: Vec<(String, String)>,
}

pub struct EngineCheckpoint {
    slot: EngineSlot,
    option_changes: usize,
}

impl EngineSlot {
    pub fn holding(engine: Engine) -> Self {
        Self(Arc::new(Mutex::new(Occupant { engine: Some(engine), option_changes: Vec::new() })))
    }

    fn occupant(&self) -> MutexGuard<'_, Occupant> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An engine that has misbehaved, or was cut off in mid-answer, is ended. No rollback revives it.
    pub fn with<T>(&self, work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        let mut occupant = self.occupant();
        let Some(engine) = &mut occupant.engine else {
            return Err(Error::value("no engine is running")
                .with_help("start one with `engine \"stockfish\"`"));
        };
        match work(engine) {
            Err(error) if error.kind() == ErrorKind::Engine || !engine.is_idle => {
                occupant.engine = None;
                Err(error.with_help("the engine has been ended; `engine \"…\"` starts it again"))
            }
            outcome => outcome,
        }
    }

    pub fn set_option(&self, name: &str, value: Option<&str>, interrupt: &Interrupt) -> Result<()> {
        let old_value = self.with(|engine| {
            let old_value = engine.option(name).map(|option| option.value.clone());
            engine.set_option(name, value, interrupt)?;
            Ok(old_value)
        })?;
        // A button has no value, and cannot be taken back.
        if let (Some(old_value), Some(_)) = (old_value, value) {
            self.occupant().option_changes.push((name.into(), old_value));
        }
        Ok(())
    }

    pub fn checkpoint(&self) -> EngineCheckpoint {
        EngineCheckpoint {
            slot: self.clone(),
            option_changes: self.occupant().option_changes.len(),
        }
    }

    pub fn roll_back(&mut self, checkpoint: EngineCheckpoint) {
        *self = checkpoint.slot;
        let changes = self.occupant().option_changes.split_off(checkpoint.option_changes);
        for (name, old_value) in changes.iter().rev() {
            // The statement's own error is the one to report. An engine that fails here is ended.
            let _ =
                self.with(|engine| engine.set_option(name, Some(old_value), &Interrupt::default()));
        }
    }
}
