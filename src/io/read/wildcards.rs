//! `*` and `?` in paths, which cmd, PowerShell and the prompt leave to the program.

use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::io::folder_of;

const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: !cfg!(windows),
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// Each path with wildcards gives way to those that it matches, in the order of their names. A file that has just
/// that name is itself.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let matches = |path: &PathBuf| {
        if path.components().all(|part| pattern_of(part).is_none()) || host::exists(path) {
            return Ok(vec![path.clone()]);
        }
        let mut found = path.components().fold(vec![PathBuf::new()], |folders, part| {
            folders.iter().flat_map(|folder| matches_in(folder, part)).collect()
        });
        found.retain(|path| host::exists(path));
        found.sort();
        match found[..] {
            [] => Err(Error::new(ErrorKind::Io, format!("no file matches {}", path.display()))),
            _ => Ok(found),
        }
    };
    Ok(paths.iter().map(matches).collect::<Result<Vec<_>>>()?.concat())
}

/// Brackets are common in names, so they are only themselves. `**` is `*`, as in a plain shell.
fn pattern_of(part: Component) -> Option<Pattern> {
    let Component::Normal(name) = part else { return None };
    let name = name.to_str().filter(|name| name.contains(['*', '?']))?;
    let mut letters: Vec<char> = name.chars().collect();
    letters.dedup_by(|letter, before| [*letter, *before] == ['*'; 2]);
    Pattern::new(&String::from_iter(letters).replace('[', "[[]")).ok()
}

fn matches_in(folder: &Path, part: Component) -> Vec<PathBuf> {
    let joined = folder.join(part);
    let Some(pattern) = pattern_of(part) else { return vec![joined] };
    let entries = host::entries(folder_of(&joined)).unwrap_or_default();
    let names = entries.iter().filter_map(|entry| entry.file_name());
    let names = names.filter(|name| pattern.matches_with(&name.to_string_lossy(), MATCHING));
    names.map(|name| folder.join(name)).collect()
}
