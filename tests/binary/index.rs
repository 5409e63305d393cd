//! Builds of an index that cannot finish.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::sandbox::{Sandbox, TURA};

#[test]
fn a_build_that_is_killed_leaves_no_index_or_a_whole_one() {
    let sandbox = Sandbox::new();
    sandbox
        .shell("mkdir club; for copy in $(seq 3000); do cat classics.pgn; echo; done > club/a.pgn");
    let mates = sandbox.shell("tura find mate club/a.pgn --count");
    for signal in ["TERM", "KILL"] {
        sandbox.shell(&format!(
            "cd club; rm -f a.pgn.tix; tura index a.pgn & \
             until [ $(ls -A | wc -l) -gt 1 ]; do :; done; kill -{signal} $!; wait"
        ));
        assert_eq!(sandbox.shell("tura find mate club/a.pgn --count"), mates);
        if signal == "TERM" {
            assert_eq!(sandbox.shell("ls -A club | grep -v tix"), "a.pgn\n");
        }
    }
}

#[test]
fn a_read_only_folder_is_an_error_and_can_still_be_searched() {
    const NOBODY: u32 = 65_534;
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("mkdir club; cp classics.pgn club; cp '{TURA}' .; chmod 755 ."));
    let set_mode =
        |mode| fs::set_permissions(sandbox.path("club"), fs::Permissions::from_mode(mode));
    set_mode(0o555).unwrap();
    let mut command = sandbox.command("sh");
    command
        .args(["-c", "./tura index club/classics.pgn; ./tura find mate club/classics.pgn --count"]);
    // Permissions do not bind the superuser.
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY);
    }
    let done = command.output().unwrap();
    set_mode(0o755).unwrap();
    let error = String::from_utf8_lossy(&done.stderr);
    assert!(error.starts_with("error: cannot write club/classics.pgn.tix"), "{error}");
    assert_eq!(done.stdout, sandbox.shell("tura find mate classics.pgn --count").as_bytes());
    assert_eq!(sandbox.shell("ls -A club"), "classics.pgn\n");
}
