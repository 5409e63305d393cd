//! What an operating system gives.

mod files;
mod pipe;

pub use files::*;
pub use pipe::open_pipe;
pub use std::thread::sleep;
pub use std::time::Instant;

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, panic, thread};

use crate::limits;

pub const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(limits::THREADS).unwrap();
pub const HAS_PROGRAMS: bool = true;
/// Debian installs engines here, which is not on every user's PATH.
const GAMES_FOLDER: &str = "/usr/games";

pub fn since_1970() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

pub fn cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Input nested as deeply as the limits allow needs more stack than a caller's thread may have.
pub fn deep_thread() -> thread::Builder {
    thread::Builder::new().stack_size(limits::STACK_BYTES)
}

pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = deep_thread().spawn_scoped(scope, work).expect("a thread can be started");
        thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// Whether a bare name is where [`start_program`] would look.
pub fn is_installed(name: &Path) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut folders = env::split_paths(&folders).chain([PathBuf::from(GAMES_FOLDER)]);
    let file = name.with_extension(env::consts::EXE_EXTENSION);
    folders.any(|folder| folder.join(&file).is_file())
}

/// All three of its streams are piped.
pub fn start_program(path: &Path, arguments: &[String]) -> io::Result<Child> {
    let is_bare = path.file_name() == Some(path.as_os_str());
    match command(path, arguments).spawn() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound && is_bare => {
            command(&Path::new(GAMES_FOLDER).join(path), arguments).spawn()
        }
        outcome => outcome,
    }
}

/// In a group of its own, Ctrl-C does not reach it, and whatever it starts can be ended with it.
fn command(path: &Path, arguments: &[String]) -> Command {
    let mut command = Command::new(path);
    command.args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_PROCESS_GROUP,
        );
    }
    command
}

pub fn end_program(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}
