//! `tura lsp`, as an editor drives it.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::needs::Need;
use crate::sandbox::{Sandbox, TURA, project};

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(TURA);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let uri = format!("file://{}", sandbox.path("my%20scripts/a.tura").display());
        let mut editor = Self { server, replies, uri };
        editor.ask("initialize", json!({ "capabilities": {} }));
        editor.send(Notification::new("initialized".into(), json!({})));
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.replies).unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params));
        self.receive()["result"].take()
    }

    /// Gives each diagnostic's line, column and message.
    fn open(&mut self, text: &str) -> Vec<String> {
        let document = json!({ "uri": self.uri, "languageId": "tura", "version": 1, "text": text });
        self.send(Notification::new(
            "textDocument/didOpen".into(),
            json!({ "textDocument": document }),
        ));
        let brief = |it: &Value| format!("{} {}", start(it), it["message"].as_str().unwrap());
        self.receive()["params"]["diagnostics"].as_array().unwrap().iter().map(brief).collect()
    }

    /// Opens a text, and asks where its `‸` is.
    fn at(&mut self, method: &str, text: &str) -> Value {
        self.open(&text.replace('‸', ""));
        let before = text.split('‸').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        let params =
            json!({ "textDocument": { "uri": self.uri }, "position": position, "options": {} });
        self.ask(&format!("textDocument/{method}"), params)
    }
}

fn start(item: &Value) -> String {
    format!("{}:{}", item["range"]["start"]["line"], item["range"]["start"]["character"])
}

fn with_library() -> (Sandbox, Editor) {
    let sandbox = Sandbox::new();
    sandbox.shell("mkdir 'my scripts'; printf '# Nobody guards them.\ndef loose = white - attacks(white)\nbad\n' > 'my scripts/lib.tura'");
    let editor = Editor::start(&sandbox);
    (sandbox, editor)
}

#[test]
fn faults_have_their_places_and_nothing_is_run() {
    let (sandbox, mut editor) = with_library();
    let faults = editor.open(
        "save x.fen; engine absent; go\r\nprint \"😀\", atackers(e4)\r\nrun lib.tura\r\nloose + 1",
    );
    assert_eq!(faults[0], "1:12 unknown name `atackers`\ndid you mean `attackers`?");
    assert!(
        faults[1].starts_with("2:4 ") && faults[1].contains("lib.tura:3:1: unknown name `bad`")
    );
    assert!(faults[2].starts_with("3:0 `+` needs a number") && faults.len() == 3, "{faults:?}");
    assert_eq!(sandbox.shell("ls 'my scripts'"), "lib.tura\n");
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    editor.send(Notification::new("exit".into(), ()));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn completion_knows_the_board_the_names_in_sight_and_the_files() {
    let (_sandbox, mut editor) = with_library();
    for (text, expected) in [
        ("e4 e5\nBb‸\nprint 1", "Bb5"),
        ("load a.pgn\nNf‸", ""),
        ("run lib.tura\nprint count(loo‸)", "loose"),
        ("for square in N do\n  print squa‸", "square"),
        ("for square in N do\nend\nprint squa‸", ""),
        ("def tell(what) do\n  find mate and wha‸\nend", "what"),
        ("for sq in N do\n  print sq‸\nend", "sq"),
        ("def f(abc) = ab‸", "abc abs"),
        ("e4 # atta‸", ""),
        ("# atta‸\ne4", ""),
        ("print @WhiteE‸", "WhiteElo"),
        ("run li‸", "lib.tura"),
        ("run \"../class‸\"", "\"../classics.pgn"),
    ] {
        let items = editor.at("completion", text);
        let labels: Vec<_> =
            items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect();
        assert_eq!(labels.join(" "), expected, "{text}");
    }
}

#[test]
fn hover_has_the_help_or_the_position() {
    let (_sandbox, mut editor) = with_library();
    for (text, expected) in [
        ("print atta‸ckers(e4)", "attackers(S)"),
        ("‸tally ply", "Counts the matches in groups"),
        ("run lib.tura\nloo‸se", "Nobody guards them."),
        ("let si‸ze = count(N)", "size is a number"),
        ("e4 e5\nback\nc‸5 Nf3\nd6", "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b"),
        ("load a.pgn\nk7/8/‸8/8/8/8/8/K7", " 8  k  :"),
        ("d4\ntest \"a\" do\n  ‸e4\nend", "/4P3/"),
    ] {
        let shown = editor.at("hover", text)["contents"]["value"].take();
        assert!(shown.as_str().is_some_and(|it| it.contains(expected)), "{text}: {shown}");
    }
    for text in ["load a.pgn\n‸e4", "any light in N: li‸ght & b1", "e4\n‸\ne5"] {
        assert_eq!(editor.at("hover", text), Value::Null, "{text}");
    }
}

#[test]
fn a_name_leads_to_where_it_was_made() {
    let (_sandbox, mut editor) = with_library();
    for (text, file, expected) in [
        ("let x = 1\ndef x = 2\nprint ‸x\nlet x = 3", "a.tura", "1:4"),
        ("let s = 1\nprint any s in N: s‸ & b1", "a.tura", "1:10"),
        ("def f(side) = ‸side", "a.tura", "0:6"),
        ("for i in 1..2 do\n  print ‸i\nend", "a.tura", "0:4"),
        ("run lib.tura\nloo‸se", "lib.tura", "1:4"),
    ] {
        let found = editor.at("definition", text);
        assert!(
            found["uri"].as_str().unwrap().ends_with(&format!("/my%20scripts/{file}")),
            "{found}"
        );
        assert_eq!(start(&found), expected, "{text}");
    }
    assert_eq!(editor.at("definition", "‸mate"), Value::Null);
}

#[test]
fn it_formats_and_colours() {
    let (_sandbox, mut editor) = with_library();
    assert_eq!(editor.at("formatting", "print 1+2")[0]["newText"], "print 1 + 2\n");
    assert_eq!(editor.at("formatting", "print 1+"), Value::Null);
    let tokens = editor.at("semanticTokens/full", "print \"😀\", mate\ne4 {a\nbc}");
    let expected = [
        [0, 0, 5, 1, 0],
        [0, 6, 4, 2, 0],
        [0, 6, 4, 4, 0],
        [1, 0, 2, 0, 0],
        [0, 3, 2, 3, 0],
        [1, 0, 3, 3, 0],
    ];
    assert_eq!(tokens["data"], json!(expected.concat()));
}

#[test]
fn neovim_works_with_the_lines_of_the_manual() {
    if !Need::Neovim.is_met("the test in Neovim") {
        return;
    }
    let sandbox = Sandbox::new();
    let manual = std::fs::read_to_string(project("docs/tools.md")).unwrap();
    let set_up = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let steps = "
        local function errors() return vim.diagnostic.get(0) end
        vim.cmd.edit('a.tura')
        vim.wait(30000, function() return #errors() > 0 end)
        io.write(errors()[1].lnum, ' ', errors()[1].col, '\\n')
        vim.api.nvim_buf_set_lines(0, 1, 2, true, { 'print count( N )+1' })
        vim.wait(30000, function() return #errors() == 0 end)
        vim.lsp.buf.format({ timeout_ms = 30000 })
        io.write(#errors(), ' ', vim.fn.getline(2), '\\n')";
    std::fs::write(sandbox.path("set-up.lua"), set_up).unwrap();
    std::fs::write(sandbox.path("steps.lua"), steps).unwrap();
    std::fs::write(sandbox.path("a.tura"), "e4\nprint \"é\", cont(N)\n").unwrap();
    assert_eq!(
        sandbox.shell("nvim --headless -u set-up.lua -l steps.lua"),
        "1 12\n0 print count(N) + 1\n"
    );
}
