//! Where the prompt keeps its files.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

/// Makes the folder too, since rustyline does not.
pub fn history_file() -> Option<PathBuf> {
    let base = choose_base_strategy().ok()?;
    let folder = base.state_dir().unwrap_or_else(|| base.data_dir()).join("tura");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

pub fn init_file() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.config_dir().join("tura").join("init.tura"))
}
