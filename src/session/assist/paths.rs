//! Completing a file's name.

use std::path::{Path, PathBuf, is_separator};

use crate::host;
use crate::session::path_from;
use crate::syntax::{is_file_name, text_literal, unescaped};

/// What could stand for a path that has been begun, with its opening quote if it has one. A file's
/// name is closed, and a folder's stays open for more.
pub fn paths(base: &Path, begun: &str) -> Vec<String> {
    let (quote, typed) = begun.split_at(usize::from(begun.starts_with(['"', '\''])));
    let typed = if quote == "\"" { &unescaped(typed) } else { typed };
    let (folder, prefix) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
    let written = |path: &PathBuf| {
        let name = path.file_name()?.to_str().filter(|name| fits(name, prefix))?;
        let is_folder = host::is_dir(path);
        let plain = format!("{folder}{name}{}", if is_folder { "/" } else { "" });
        let quoted = match quote {
            "" if is_file_name(&plain) => return Some(plain),
            "'" if name.contains(quote) => return None,
            "'" => format!("'{plain}'"),
            _ => text_literal(&plain),
        };
        Some(quoted[..quoted.len() - usize::from(is_folder)].into())
    };
    let entries = host::entries(&path_from(base, &format!("{folder}."))).unwrap_or_default();
    entries.iter().filter_map(written).collect()
}

/// A name with a control character would act on the terminal that lists it.
fn fits(name: &str, prefix: &str) -> bool {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let is_prefix =
        |start: &str| start == prefix || ignores_case && start.eq_ignore_ascii_case(prefix);
    name.get(..prefix.len()).is_some_and(is_prefix) && !name.contains(char::is_control)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_name_is_written_so_that_it_reads_back() {
        let base = tempfile::tempdir().unwrap();
        fs::create_dir_all(base.path().join("old games/2020")).unwrap();
        for name in ["a.pgn", "bare", "c(1).pgn", "d\"x\".pgn", "e's.pgn", "f\x1b[2J.pgn"] {
            fs::write(base.path().join(name), "").unwrap();
        }
        for (begun, expected) in [
            ("a", "a.pgn"),
            ("\"a", "\"a.pgn\""),
            ("'./a", "'./a.pgn'"),
            ("b", "\"bare\""),
            ("c", "\"c(1).pgn\""),
            ("\"d", r#""d\"x\".pgn""#),
            (r#""d\"x"#, r#""d\"x\".pgn""#),
            ("e", "\"e's.pgn\""),
            ("'e", ""),
            ("f", ""),
            ("o", "\"old games/"),
            ("\"old games/", "\"old games/2020/"),
            ("nowhere/", ""),
        ] {
            assert_eq!(paths(base.path(), begun).join(" "), expected, "{begun}");
        }
    }
}
