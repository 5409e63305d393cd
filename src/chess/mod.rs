//! The rules of chess on any diagram, and how its moves and games are written down. No I/O.

mod board;
mod game;
mod movegen;
mod notation;
mod notes;
mod stipulation;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use board::attacks::reach;
pub use board::castling::Wing;
pub use board::counts::PieceCounts;
pub use board::geometry;
pub use board::geometry::Transform;
pub use board::piece::{Piece, color_name, role_name, worth};
pub use board::setup::{CastlingClaim, Men, PositionPattern, Rules, Setup, SetupWarning, Stated};
pub use board::status::Status;
pub use board::twin::Twinning;
pub use board::{Position, PositionKey};
pub use cozy_chess::{BitBoard, Color, File, Piece as Role, Rank, Square};
pub use game::builder::GameBuilder;
pub use game::date::Date;
pub use game::edit::Edit;
pub use game::event::Event;
pub use game::phase::Phase;
pub use game::result::{GameResult, RecordedResult};
pub use game::tags::{Operation, Tags, informative};
pub use game::time_control::TimeControl;
pub use game::timeline::{Origins, Timeline};
pub use game::tree::{Line, Tree};
pub use game::walk::Visit;
pub use game::{Game, NodeId};
pub use movegen::MoveList;
pub use movegen::illegal::Illegal;
pub use movegen::mating::posts;
pub use movegen::moves::{Move, MoveKind};
pub use movegen::plain::{Landing, route};
pub use notation::letters::{Letters, PieceLetter};
pub use notation::prepared::Prepared;
pub use notation::written::{CheckMark, MoveError, Step, Written};
pub use notation::{Notation, Style};
pub use notes::commands::{
    ClockEval, CommentValue, Drawing, DrawingColor, EngineNote, comment_commands, comment_values,
};
pub use notes::glyph::Nag;
pub use notes::judgement::{Judgement, accuracy, chances_lost, win_chance};
pub use notes::score::{Evaluation, Score};
pub use notes::strip::Annotation;
pub use notes::{Comment, Notes};
pub use stipulation::{Goal, Length, Play, Stipulation};
