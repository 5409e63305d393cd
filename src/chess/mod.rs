//! The rules of chess on any diagram, and how its moves and games are written down. No I/O.

mod attacks;
mod builder;
mod castling;
mod clock_eval;
mod fen;
mod game;
pub mod geometry;
mod illegal;
mod letters;
mod mating;
mod movegen;
mod moves;
mod notation;
mod notes;
mod outcome;
mod pawns;
mod piece;
mod position;
mod prepared;
mod result;
mod setup;
mod stipulation;
mod tags;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod unchecked;
mod walk;
mod written;

pub use builder::GameBuilder;
pub use castling::Wing;
pub use clock_eval::ClockEval;
pub use cozy_chess::{BitBoard, Color, File, Piece as Role, Rank, Square};
pub use game::{Edit, Game, NodeId};
pub use illegal::Illegal;
pub use letters::{Letters, PieceLetter};
pub use movegen::MoveList;
pub use moves::{Move, MoveKind};
pub use notation::{Notation, Style};
pub use notes::{Comment, Nag, Notes};
pub use outcome::Status;
pub use piece::{Piece, color_name, role_name};
pub use position::{Position, PositionKey};
pub use prepared::Prepared;
pub use result::{GameResult, RecordedResult};
pub use setup::{CastlingClaim, Rules, Setup};
pub use stipulation::{Genre, Stipulation};
pub use tags::{Operation, Tags};
pub use timeline::Timeline;
pub use walk::Visit;
pub use written::{CheckMark, MoveError, Step, Written};
