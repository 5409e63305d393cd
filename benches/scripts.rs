//! The three tasks, and scripts of growing length: `cargo bench --bench scripts`.

mod common;

use common::{output, race, row, run_sections, tura};

const ROWS: &str = "......K. ...r.pp. ......b. pp..n.r. ....p... .......p ...p.b.p ..Q..n..";

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("input");
    let file = path.to_str().expect("the path is UTF-8");
    let time = |rounds, input: &str, arguments: &[&str]| {
        std::fs::write(file, input).expect("the input can be written");
        let [(time, _)] = race(rounds, [&|| output(&mut tura(arguments))]);
        time
    };

    let tasks = || {
        let game = format!("100\n{}", "Ng1-f3\nng8-f6\nNf3-g1\nnf6-g8\n".repeat(25));
        for (task, input) in [("replay", &*game), ("knights", "3\na1 c2 h7\n"), ("verdict", ROWS)] {
            row(&format!("tura {task}"), time(101, input, &[task, file]), "");
        }
    };
    let scripts = || {
        for (shape, four_moves) in [
            ("four to a line", "Nf3 Nf6 Ng1 Ng8\n"),
            ("one to a line", "Nf3\nNf6\nNg1\nNg8\n"),
            ("all on one line", "Nf3 Nf6 Ng1 Ng8 "),
            ("a query after every four", "Nf3 Nf6 Ng1 Ng8; assert repetitions > 1\n"),
        ] {
            for moves in [10_000, 100_000, 1_000_000] {
                let time = time(3, &four_moves.repeat(moves / 4), &[file]);
                let each = format!("{:.1} µs a move", time.as_secs_f64() * 1e6 / moves as f64);
                row(&format!("{moves} moves, {shape}"), time, &each);
            }
        }
    };
    run_sections(&[("tasks", &tasks), ("scripts", &scripts)]);
}
