//! Whatever writes games keeps every byte of their text, and spares what others write meanwhile.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use fastrand::Rng;

use crate::sandbox::Sandbox;

/// A file of games, and the texts that have been put into it. No two are alike.
#[derive(Default)]
struct Sample {
    bytes: Vec<u8>,
    tags: Vec<Vec<u8>>,
    notes: Vec<Vec<u8>>,
}

impl Sample {
    fn word(&self, rng: &mut Rng) -> Vec<u8> {
        let pieces: [&[u8]; 8] = [
            b"a",
            b"\xF8",
            b"\xE6\xE5",
            b"\xA0",
            b"\xC3",
            "é".as_bytes(),
            "\u{FFFD}".as_bytes(),
            "\u{10FFF8}".as_bytes(),
        ];
        let middle = [(); 3].map(|()| rng.choice(pieces).unwrap()).concat();
        [format!("w{}", self.tags.len() + self.notes.len()).as_bytes(), &middle, b"w"].concat()
    }

    fn add(&mut self, text: &str) {
        self.bytes.extend(text.as_bytes());
    }

    fn add_tag(&mut self, name: &str, rng: &mut Rng) {
        let value = self.word(rng);
        // A loose spelling takes another way through the reader.
        self.add(&format!("[{name}{}\"", rng.choice([" ", " ", "  "]).unwrap()));
        self.bytes.extend(&value);
        self.add("\"]\n");
        self.tags.push(value);
    }

    fn maybe_add_note(&mut self, rng: &mut Rng) {
        let Some((opening, closing)) = rng
            .choice([
                None,
                Some(("{", "}")),
                Some(("{", "}\n")),
                Some(("; ", "\n")),
                Some(("\n% ", "\n")),
            ])
            .unwrap()
        else {
            return;
        };
        let note = self.word(rng);
        self.add(opening);
        self.bytes.extend(&note);
        self.add(closing);
        self.notes.push(note);
    }

    fn of(games: usize, rng: &mut Rng) -> Self {
        let mut sample = Self::default();
        for _ in 0..games {
            sample.maybe_add_note(rng);
            ["Event", "White", "Black", "Annotator"]
                .into_iter()
                .for_each(|name| sample.add_tag(name, rng));
            // The scanner leaves a game with a wrong move number to the grammar.
            let last = rng.choice([" 2. Nf3 ", " 2... Nf3 "]).unwrap();
            for moves in ["\n", " 1. e4 ", " e5 ", " (1... c5 ", " ) ", last, " 1-0 ", "\n", "\n\n"]
            {
                sample.add(moves);
                sample.maybe_add_note(rng);
            }
            sample.add("\n\n");
        }
        sample
    }
}

#[test]
fn every_byte_of_text_is_written_and_read_again() {
    let sandbox = Sandbox::new();
    let script = |program: &str| format!("tura -e '{program}'");
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (several, one) = (Sample::of(rng.usize(2..5), rng), Sample::of(1, rng));
        // Each with whether it has room for every game's tags.
        for (sample, command, keeps_tags) in [
            (&several, "tura convert in.pgn -o out.pgn".into(), true),
            (&several, "tura convert in.pgn in.pgn --unique --sort @White -o out.pgn".into(), true),
            (
                &several,
                "tura convert in.pgn --split @White -o parts; cat parts/* > out.pgn".into(),
                true,
            ),
            (
                &several,
                "tura index in.pgn; tura find true in.pgn --format pgn > out.pgn".into(),
                true,
            ),
            (
                &several,
                "touch none; tura annotate in.pgn --engine engines/listed --engine-arg none -o out.pgn".into(),
                true,
            ),
            (&several, script("open \"in.pgn\"; save matches \"out.pgn\""), true),
            (&several, "tura convert in.pgn --unique-by true -o out.pgn".into(), false),
            (&several, "tura merge in.pgn -o out.pgn".into(), false),
            (&several, script("merge \"in.pgn\"; save \"out.pgn\""), false),
            (&one, script("load \"in.pgn\"; save \"in.pgn\"; save \"out.pgn\" append"), true),
            (
                &one,
                script("load \"in.pgn\"; save \"s.tura\"; new; run \"s.tura\"; save \"out.pgn\""),
                true,
            ),
        ] {
            fs::write(sandbox.path("in.pgn"), &sample.bytes).unwrap();
            let said = sandbox.shell(&format!(
                "rm -rf parts out.pgn in.pgn.tix s.tura; {command}; tura convert out.pgn > again.pgn"
            ));
            let written = fs::read(sandbox.path("again.pgn")).unwrap();
            for text in sample.notes.iter().chain(sample.tags.iter().filter(|_| keeps_tags)) {
                let is_kept = written.windows(text.len()).any(|window| window == text);
                assert!(is_kept, "seed {seed}: `{command}` lost {}\n{said}", text.escape_ascii());
            }
        }
    }
}

#[test]
fn what_comes_during_a_write_stays() {
    // The pipe is opened only once the output has been looked at, and holds the work until it is closed.
    let during = |command: &str, meanwhile: &str| {
        Sandbox::new().shell(&format!(
            "mkfifo pipe; echo '1. e4 *' > g.pgn; tura {command} 2>&1 | head -n 1 &
             exec 3> pipe; {meanwhile}; echo '1. c4 *' >&3; exec 3>&-; wait; cat g.pgn; ls -A | grep -c ^.tura"
        ))
    };
    let said = during("convert pipe -o new.pgn", "echo mine > new.pgn");
    assert!(said.starts_with("error: new.pgn is left as it was, since it has appeared"), "{said}");
    assert_eq!(
        during("convert g.pgn pipe -o g.pgn --overwrite", "echo '1. d4 *' >> g.pgn"),
        "error: g.pgn is left as it was, since it has changed in the meantime\n\
         1. e4 *\n1. d4 *\n0\n[exit status 1]\n"
    );
}

#[test]
fn a_replaced_file_and_its_index_keep_their_owner_and_mode() {
    let sandbox = Sandbox::new();
    let access = |name| {
        fs::metadata(sandbox.path(name)).map(|file| (file.uid(), file.gid(), file.mode())).unwrap()
    };
    fs::set_permissions(sandbox.path("club.pgn"), fs::Permissions::from_mode(0o640)).unwrap();
    // Only root may do this, and others are left with the mode to try.
    let _ = chown(sandbox.path("club.pgn"), Some(1234), Some(4321));
    let before = access("club.pgn");
    sandbox.shell("tura convert club.pgn --plies 2 -o club.pgn --overwrite; tura index club.pgn");
    assert_eq!([access("club.pgn"), access("club.pgn.tix")], [before; 2]);
}
