//! The processes of one engine, lent to whichever thread has a question.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::assessment::Assessments;
use super::client::{Activity, Announcer, UciClient};
use super::options::{EngineOption, OptionValue};
use super::process::Program;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, Instant, locked};
use crate::interrupt::Interrupt;

/// The least time before an announcement is repeated, since every thread's engine may be slow at once.
const REPEAT_INTERVAL: Duration = Duration::from_secs(10);

/// An engine with the options that the user has chosen. A clone keeps its options whatever becomes
/// of the original's, and shares its processes.
#[derive(Clone)]
pub struct Engine {
    pool: Arc<Pool>,
    /// In the order in which they were set.
    pub(super) settings: Vec<OptionValue>,
    /// What has been found with these settings.
    pub(super) assessments: Arc<Assessments>,
}

struct Pool {
    program: Program,
    name: String,
    announce: Announcer,
    /// The last one used is lent first, so one thread's questions go to one process.
    spare: Mutex<Vec<UciClient>>,
}

impl Engine {
    /// Starts one process. Others follow when threads ask at the same time.
    pub fn start(program: Program, announce: Announcer, interrupt: &Interrupt) -> Result<Self> {
        let announce = without_repeats(announce);
        let client = UciClient::start(&program, Arc::clone(&announce), interrupt)?;
        let name = client.name.clone();
        let pool = Pool { program, name, announce, spare: Mutex::new(vec![client]) };
        Ok(Self { pool: Arc::new(pool), settings: Vec::new(), assessments: Arc::default() })
    }

    pub fn name(&self) -> &str {
        &self.pool.name
    }

    pub fn options(&self, interrupt: &Interrupt) -> Result<Vec<EngineOption>> {
        self.lend(interrupt, |client| {
            client.configure(&self.settings);
            Ok(client.options.iter().cloned().collect())
        })
    }

    /// With no value, it presses a button.
    pub fn set_option(
        &mut self,
        name: &str,
        value: Option<&str>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        self.settings.retain(|setting| !setting.is_of(name));
        self.lend(interrupt, |client| client.set_option(name, value, interrupt))?;
        if let Some(value) = value {
            self.settings.push(OptionValue::new(name, value));
            self.assessments = Arc::default();
        }
        Ok(())
    }

    /// A process that has misbehaved, or was cut off in mid-answer, is ended.
    pub(super) fn lend<T>(
        &self,
        interrupt: &Interrupt,
        work: impl FnOnce(&mut UciClient) -> Result<T>,
    ) -> Result<T> {
        let mut client = self.pool.take(interrupt)?;
        let outcome = work(&mut client);
        let has_misbehaved = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Engine);
        if has_misbehaved {
            let help = "it has been ended, and is started again if it is needed";
            return outcome.map_err(|error| error.with_help(help));
        }
        if client.activity != Activity::Busy {
            self.pool.spare().push(client);
        }
        outcome
    }
}

pub fn no_engine() -> Error {
    if !host::HAS_PROGRAMS {
        return Error::value("a browser has no engine")
            .with_help("engines work with tura in a terminal; here there are `solve`, `mate_in` and tablebases");
    }
    Error::value("no engine is running")
        .with_help("start one with `engine \"stockfish\"`, or pass --engine stockfish")
}

impl Pool {
    fn spare(&self) -> MutexGuard<'_, Vec<UciClient>> {
        locked(&self.spare)
    }

    fn take(&self, interrupt: &Interrupt) -> Result<UciClient> {
        interrupt.check()?;
        let spare = self.spare().pop();
        if let Some(mut client) = spare
            && client.wait_until_idle(interrupt)?
        {
            return Ok(client);
        }
        UciClient::start(&self.program, Arc::clone(&self.announce), interrupt)
    }
}

fn without_repeats(announce: Announcer) -> Announcer {
    let latest = Mutex::new(None::<(Instant, String)>);
    Arc::new(move |text| {
        let mut latest = locked(&latest);
        if latest
            .as_ref()
            .is_none_or(|(time, said)| said != text || time.elapsed() > REPEAT_INTERVAL)
        {
            *latest = Some((Instant::now(), text.into()));
            announce(text);
        }
    })
}
