//! The notations of chess: boards, moves, games, problems and the tasks' inputs.

pub(super) mod board;
pub(super) mod comment;
pub(super) mod movetext;
pub(super) mod pgn;
pub mod popeye;
pub(super) mod resolve;
pub(super) mod stipulation;
pub(super) mod task;
