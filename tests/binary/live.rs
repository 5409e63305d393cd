//! `tura -i --json`, as another program drives it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TURA};

#[test]
fn each_input_is_answered_before_the_next_and_a_signal_stops_only_one() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(TURA);
    command.args(["-i", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut reply = || serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap();

    writeln!(input, "e4; ply").unwrap();
    assert_eq!(reply(), json!({ "values": [1] }));
    writeln!(input, "if true do e5; save \"started.fen\"; while true do end; end").unwrap();
    sandbox
        .shell(&format!("until [ -e started.fen ]; do sleep 0.05; done; kill -INT {}", child.id()));
    assert_eq!(reply()["error"]["message"], "interrupted");
    writeln!(input, "ply").unwrap();
    assert_eq!(reply(), json!({ "values": [1] }));
    drop(input);
    assert!(child.wait().unwrap().success());
}
