//! The engine's process and pipes. Nothing here can block for long, whatever the program does.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

/// A longer line is cut into pieces, so that endless output without line breaks is not stored.
const LINE_BYTES: u64 = 64 << 10;
const WAITING_LINES: usize = 256;
/// How long an engine has to leave by itself after `quit`.
const FAREWELL: Duration = Duration::from_millis(200);

pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<String>,
}

pub enum Heard {
    Line(String),
    Nothing,
    Closed,
}

impl Process {
    pub fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In a group of its own, Ctrl-C does not reach it, and whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((commands, to_write), (heard, lines)) =
            (channel::<String>(), sync_channel(WAITING_LINES));
        let process = Self { child, commands, lines };
        thread::Builder::new().spawn(move || {
            to_write.iter().try_for_each(|command| input.write_all(command.as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output
                .by_ref()
                .take(LINE_BYTES)
                .read_until(b'\n', &mut line)
                .is_ok_and(|count| count > 0)
                && heard.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    /// A failure to write shows as the engine's silence or its end.
    pub fn send(&self, command: &str) {
        let _ = self.commands.send(format!("{command}\n"));
    }

    pub fn listen(&self, patience: Duration) -> Heard {
        match self.lines.recv_timeout(patience) {
            Ok(line) => Heard::Line(line),
            Err(RecvTimeoutError::Timeout) => Heard::Nothing,
            Err(RecvTimeoutError::Disconnected) => Heard::Closed,
        }
    }

    /// How it ended, for a process that has closed its output.
    pub fn ending(&mut self) -> String {
        thread::sleep(Duration::from_millis(20));
        self.child
            .try_wait()
            .ok()
            .flatten()
            .map_or("it closed its output".into(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + FAREWELL;
        while Instant::now() < deadline && !matches!(self.listen(FAREWELL / 10), Heard::Closed) {}
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
