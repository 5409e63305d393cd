//! Built-ins that see the game from one player's side.

use super::played::reading_evals;
use super::{Builtin, Call};
use crate::chess::{Color, GameResult, Position, accuracy, color_name};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::run::code::{Code, eval};
use crate::query::value::types::{TagKind, code};
use crate::query::{Fraction, Point, Reads, Real};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "player",
        also: "name username user",
        parameters: "",
        summary: "Who played the side. A search that uses one of these names looks at each game from both sides.",
        example: ("tag White \"Morphy\"; player", "Morphy"),
        build: |call| name(call, Whose::Own),
    },
    Builtin {
        name: "opponent",
        also: "against versus",
        parameters: "",
        summary: "Who played the other side.",
        example: ("tag Black \"Anderssen\"; opponent", "Anderssen"),
        build: |call| name(call, Whose::Opponents),
    },
    Builtin {
        name: "side",
        also: "color colour",
        parameters: "",
        summary: "\"white\" or \"black\". On the board it is White, and in the flipped game the player has the other colour.",
        example: ("print side, flipped(side)", "white black"),
        build: |call| {
            call.uses().read_side();
            Ok(code(|point| color_name(point.side()).to_lowercase()).into())
        },
    },
    Builtin {
        name: "rating",
        also: "elo strength",
        parameters: "",
        summary: "The player's WhiteElo or BlackElo, or none if that is missing or 0.",
        example: ("tag WhiteElo 2400; rating", "2400"),
        build: |call| rating(call, Whose::Own),
    },
    Builtin {
        name: "opponent_rating",
        also: "opponent_elo",
        parameters: "",
        summary: "The opponent's rating, or none.",
        example: ("opponent_rating", "none"),
        build: |call| rating(call, Whose::Opponents),
    },
    Builtin {
        name: "won",
        also: "win wins victory",
        parameters: "",
        summary: "The side won, if only by forfeit. Where no result is recorded, a final mate or stalemate decides.",
        example: ("e4 1-0; won", "true"),
        build: |call| ended(call, GameResult::WhiteWins),
    },
    Builtin {
        name: "drew",
        also: "draw draws drawn",
        parameters: "",
        summary: "The game was drawn.",
        example: ("e4 1/2-1/2; drew", "true"),
        build: |call| ended(call, GameResult::Draw),
    },
    Builtin {
        name: "lost",
        also: "lose loses losses defeat",
        parameters: "",
        summary: "The side lost.",
        example: ("f3 e5 g4 Qh4; lost", "true"),
        build: |call| ended(call, GameResult::BlackWins),
    },
    Builtin {
        name: "accuracy",
        also: "",
        parameters: "",
        summary: "By eval, the player's accuracy over the whole line, from 0 to 100 by Lichess's formula, or none.",
        example: ("f3 {[%eval -0.6]} e5 {[%eval -0.6]} g4 {[%eval #-1]}; round(accuracy)", "26"),
        build: |call| {
            let uses = reading_evals(call).uses();
            uses.read_side();
            uses.read(Reads::Line);
            uses.later_plies = true;
            Ok(code(accuracy_of_side).into())
        },
    },
    Builtin {
        name: "mine",
        also: "",
        parameters: "",
        summary: "Where the side's pieces stand.",
        example: ("e4; kings & mine", "[e1]"),
        build: |call| {
            call.uses().read_side();
            call.of_point(|point| point.position.by_color(point.side()))
        },
    },
];

#[derive(Clone, Copy)]
enum Whose {
    Own,
    Opponents,
}

impl Whose {
    /// In the game as it was played, where the tags are.
    fn color(self, point: &Point) -> Color {
        match self {
            Self::Own => point.context.side,
            Self::Opponents => !point.context.side,
        }
    }
}

fn name(call: &mut Call, whose: Whose) -> Result<Compiled> {
    call.uses().read_side();
    let name = eval(move |point| {
        point.context.meta.tag(color_name(whose.color(point))).unwrap_or_default().into_owned()
    });
    Ok(Code::Tag(TagKind::Name, name).into())
}

fn rating(call: &mut Call, whose: Whose) -> Result<Compiled> {
    call.uses().read_side();
    Ok(code(move |point| point.context.meta.rating(whose.color(point))).into())
}

/// `result` is the one that it would be for White.
fn ended(call: &mut Call, result: GameResult) -> Result<Compiled> {
    // A draw is one for both, so it need not be asked from each side.
    call.uses().side |= result != GameResult::Draw;
    call.uses().read_tag("Result");
    Ok(code(move |point| point.context.meta.outcome_for(point.context.side) == result).into())
}

fn accuracy_of_side(point: &Point) -> Real {
    /// What Lichess takes the usual start to be worth for White.
    const AT_START: i64 = 15;
    let start = point.unflipped_position(0);
    let sign = if point.side() == Color::White { 1 } else { -1 };
    let eval = |ply| match ply {
        0 => start.repeats(&Position::START).then(|| point.oriented_number(AT_START)),
        _ => point.at(ply, |there| there.clock_eval().eval),
    };
    // Lichess has no evaluation of a mate on the board.
    let plies =
        point.last_ply() + usize::from(!point.unflipped_position(point.last_ply()).is_mate());
    let centipawns: Vec<_> = (0..plies).map(|ply| Some(sign * eval(ply)?)).collect();
    Fraction::of_float(accuracy(&centipawns, start.turn() == point.context.side)?)
}
