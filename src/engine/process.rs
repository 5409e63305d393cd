//! The engine's process and pipes. Nothing here can block for long, whatever the program does.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::host::{self, Instant, locked};

/// A longer line is cut into pieces, so that endless output without line breaks is not stored.
const LINE_BYTES: u64 = 64 << 10;
const WAITING_LINES: usize = 256;
/// Of each stream.
const LAST_LINES: usize = 6;
/// How long an engine has to leave by itself after `quit`, or once it has closed its output.
const QUIT_TIMEOUT: Duration = Duration::from_millis(200);

pub struct Program {
    /// A bare name is looked for on the PATH.
    pub path: PathBuf,
    pub arguments: Vec<String>,
}

pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<String>,
    last_output: LastLines,
    last_errors: LastLines,
    error_reader: Option<JoinHandle<()>>,
}

pub enum Received {
    Line(String),
    Nothing,
    Closed,
}

#[derive(Clone, Default)]
struct LastLines(Arc<Mutex<VecDeque<String>>>);

impl LastLines {
    fn lines(&self) -> MutexGuard<'_, VecDeque<String>> {
        locked(&self.0)
    }

    fn add(&self, line: String) {
        let mut lines = self.lines();
        if lines.len() == LAST_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }
}

impl Process {
    pub fn start(program: &Program) -> io::Result<Self> {
        let mut child = host::start_program(&program.path, &program.arguments)?;
        let mut input = child.stdin.take().expect("it is piped");
        let output = child.stdout.take().expect("it is piped");
        let errors = child.stderr.take().expect("it is piped");
        let (commands, to_write) = channel::<String>();
        let (heard, lines) = sync_channel(WAITING_LINES);
        let last_errors = LastLines::default();
        let mut process = Self {
            child,
            commands,
            lines,
            last_output: LastLines::default(),
            last_errors: last_errors.clone(),
            error_reader: None,
        };
        thread::Builder::new().spawn(move || {
            to_write.iter().try_for_each(|command| input.write_all(command.as_bytes()))
        })?;
        thread::Builder::new()
            .spawn(move || lines_of(output).try_for_each(|line| heard.send(line)))?;
        let read_errors = move || lines_of(errors).for_each(|line| last_errors.add(line));
        process.error_reader = Some(thread::Builder::new().spawn(read_errors)?);
        Ok(process)
    }

    /// A failure to write shows as the engine's silence or its end.
    pub fn send(&self, command: &str) {
        let _ = self.commands.send(format!("{command}\n"));
    }

    pub fn listen(&self, timeout: Duration) -> Received {
        match self.lines.recv_timeout(timeout) {
            Ok(line) => Received::Line(line),
            Err(RecvTimeoutError::Timeout) => Received::Nothing,
            Err(RecvTimeoutError::Disconnected) => Received::Closed,
        }
    }

    /// Keeps a line that was heard for [`Self::last_lines`].
    pub fn remember(&self, line: &str) {
        self.last_output.add(line.into());
    }

    /// Those of its output, and then those of its standard error.
    pub fn last_lines(&self) -> Vec<String> {
        self.last_output.lines().iter().chain(self.last_errors.lines().iter()).cloned().collect()
    }

    /// How it ended, for a process that has closed its output.
    pub fn ending(&mut self) -> String {
        let deadline = Instant::now() + QUIT_TIMEOUT;
        let mut status = None;
        while Instant::now() < deadline {
            status = self.child.try_wait().ok().flatten();
            if status.is_some() && self.error_reader.as_ref().is_some_and(JoinHandle::is_finished) {
                break;
            }
            host::sleep(QUIT_TIMEOUT / 50);
        }
        status.map_or("it closed its output".into(), |status| status.to_string())
    }
}

/// Those that are not blank.
fn lines_of(stream: impl Read) -> impl Iterator<Item = String> {
    let mut stream = BufReader::new(stream);
    let next_line = move || {
        let mut line = Vec::new();
        let count = stream.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).ok()?;
        (count > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned())
    };
    std::iter::from_fn(next_line).filter(|line| !line.is_empty())
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + QUIT_TIMEOUT;
        while Instant::now() < deadline
            && !matches!(self.listen(QUIT_TIMEOUT / 10), Received::Closed)
        {}
        host::end_program(&mut self.child);
    }
}
