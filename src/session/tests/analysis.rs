//! The engine and the tables inside a session.

use super::needs::runnable;
use super::printed;

#[test]
fn a_flipped_point_gets_the_opposite_answers() {
    let engine = "engine \"stockfish\"; e4 d5 exd5; print score(5) == -flipped(score(5)), \
        best(5) == flipped(best(5)), margin(5) == flipped(margin(5))";
    let tables = "tablebase \"syzygy\"; 4k3/8/3K4/4P3/8/8/8/8 w; print wdl == -flipped(wdl), \
        dtz == flipped(dtz), wdl == 2";
    for program in [engine, tables].into_iter().filter_map(runnable) {
        assert_eq!(printed(&program), "true true true", "{program}");
    }
}

#[cfg(unix)]
mod scripted {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::{Path, PathBuf};

    use tempfile::TempDir;

    use crate::{ErrorKind, Session};

    fn write(folder: &TempDir, name: &str, text: &str) -> PathBuf {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    /// It keeps its log in the folder.
    fn engine_in(folder: &TempDir) -> PathBuf {
        let scripted = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engines/scripted");
        write(folder, "engine", &format!("#!/bin/sh\ncd {:?} && exec {scripted:?}", folder.path()))
    }

    #[test]
    fn a_failed_script_takes_back_what_it_did_to_the_engine() {
        let folder = &tempfile::tempdir().unwrap();
        let engine = engine_in(folder);
        let starts = write(folder, "starts.tura", "engine \"./engine\"; 1 / 0");
        let sets = write(folder, "sets.tura", "option \"Hash\" 8; engine \"./engine\"; 1 / 0");

        let mut session = Session::new();
        assert_eq!(session.run(&format!("run {starts:?}")).unwrap_err().kind(), ErrorKind::Value);
        assert_eq!(session.run("engine").unwrap_err().message(), "no engine is running");
        let options =
            session.run(&format!("engine {engine:?}; option \"Hash\" 4; option")).unwrap();
        assert_eq!(session.run(&format!("run {sets:?}")).unwrap_err().kind(), ErrorKind::Value);
        assert_eq!(session.run("option").unwrap(), options);
    }

    #[test]
    fn a_preview_never_asks_the_engine() {
        let folder = &tempfile::tempdir().unwrap();
        let mut session = Session::new();
        session
            .run(&format!("engine {:?}; e4; def good = score(1) < 0", engine_in(folder)))
            .unwrap();
        let log = || fs::read_to_string(folder.path().join("engine.log")).unwrap();
        let before = log();
        for line in ["score(1)", "good", "let s = best(1); s", "goto score(1)", "annotate"] {
            assert_eq!(session.preview(line).value, None, "{line}");
        }
        assert_eq!(log(), before);
        assert_eq!(session.run("good").unwrap()[0].to_string(), "true");
        assert!(log().ends_with("go depth 1\n"));
    }
}
