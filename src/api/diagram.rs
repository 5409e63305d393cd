//! A board to look at.

use std::fmt;

use super::{Color, Move, Position};
use crate::render::{self, Theme};
use crate::{Squares, chess};

/// A position as it is drawn, with any last move, marked squares and arrows. It displays in letters.
///
/// ```
/// use tura::{Color, Diagram, Position};
///
/// let diagram = Diagram::after(Position::START.parse_move("e4")?).seen_by(Color::Black);
/// assert!(diagram.to_string().starts_with(" 1  R  N  B  K  Q"));
/// assert!(diagram.svg("The king's pawn").starts_with("<svg"));
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram(pub(super) render::Diagram);

impl Diagram {
    /// As White sees it.
    pub fn new(position: Position) -> Self {
        Self(render::Diagram::of(position.0, chess::Color::White))
    }

    /// Of the position that a move leads to.
    pub fn after(mv: Move) -> Self {
        Self(render::Diagram { last_move: Some(mv.mv), ..Self::new(mv.after()).0 })
    }

    /// With these squares marked, and no others.
    #[must_use]
    pub fn marking(self, squares: Squares) -> Self {
        Self(self.0.marking(squares.0))
    }

    /// With this side at the bottom.
    #[must_use]
    pub fn seen_by(self, side: Color) -> Self {
        let is_white = side == Color::White;
        let orientation = if is_white { chess::Color::White } else { chess::Color::Black };
        Self(render::Diagram { orientation, ..self.0 })
    }

    /// The position on it.
    pub fn position(&self) -> Position {
        Position(self.0.position)
    }

    /// A picture that needs no other file. The caption, which may be empty, stands under the board.
    pub fn svg(&self, caption: &str) -> String {
        self.0.svg(&self.0.position.fen(), caption)
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.draw(Theme::PLAIN, "", render::Diagram::FULL_WIDTH))
    }
}
