//! Building board literals: FEN, rows, and rows in the lone king's letters.

use crate::chess::{CastlingClaim, Color, File, Piece, Rank, Role, Setup, Square, Stated};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::BoardLiteral;
use crate::syntax::expectation::cyrillic_hint;
use crate::syntax::expression::square;
use crate::syntax::grammar::{Node, Rule, parse};
use crate::words::{counted, quoted};

/// Reads a FEN that is the whole of a text, such as a tag's value.
pub fn parse_fen(text: &str, offset: usize) -> Result<Setup> {
    fen(&parse(Rule::lone_fen, text, offset)?.first())
}

pub(in crate::syntax) fn literal(node: &Node) -> Result<BoardLiteral> {
    if node.rule() == Rule::fen {
        return Ok(BoardLiteral { setup: fen(node)?, resembles_lone: false });
    }
    if node.find(Rule::lone).is_some() {
        return lone(node);
    }
    let pieces = pieces(node, &USUAL)?;
    let letters: String = pieces.iter().map(|(_, piece)| piece.letter()).collect();
    let resembles_lone = letters.len() > 1
        && letters.matches('K').count() == 1
        && letters.chars().all(|letter| lone_piece(letter).is_some());
    Ok(BoardLiteral { setup: Setup::diagram(pieces, Color::White), resembles_lone })
}

pub(in crate::syntax) fn lone(node: &Node) -> Result<BoardLiteral> {
    let pieces = pieces(node, &LONE)?;
    let kings = pieces.iter().filter(|(_, piece)| piece.role == Role::King).count();
    if kings != 1 {
        let message = format!("this board has {}, and needs exactly one", counted(kings, "king"));
        return Err(Error::syntax(message).at(node.span()).with_help(LONE.legend));
    }
    let diagram = Setup::diagram(pieces, Color::Black);
    let setup = Setup { castling: Some(Vec::new()), stated: Stated::Everything, ..diagram };
    Ok(BoardLiteral { setup, resembles_lone: false })
}

struct Alphabet {
    piece: fn(char) -> Option<Piece>,
    legend: &'static str,
}

const USUAL: Alphabet = Alphabet {
    piece: Piece::from_letter,
    legend: "White's pieces are KQRBNP, Black's are kqrbnp, and `.` is an empty square",
};

const LONE: Alphabet = Alphabet {
    piece: lone_piece,
    legend: "`K` is the black king, `p r n b Q` are White's pieces, and `.` is an empty square",
};

fn lone_piece(letter: char) -> Option<Piece> {
    let color = match letter {
        'K' => Color::Black,
        'p' | 'r' | 'n' | 'b' | 'Q' => Color::White,
        _ => return None,
    };
    Some(Piece { color, ..Piece::from_letter(letter)? })
}

fn cells<'t>(row: &Node<'t>) -> impl Iterator<Item = (Span, char)> + use<'t> {
    let start = row.span().start;
    let cells = row.text().char_indices().filter(|(_, cell)| !cell.is_whitespace());
    cells.map(move |(at, cell)| ((start + at..start + at + cell.len_utf8()).into(), cell))
}

fn not_a_piece(cell: char, span: Span, legend: &str) -> Error {
    let cell = cell.to_string();
    Error::syntax(format!("{} is not a piece here", quoted(&cell)))
        .at(span)
        .with_any_help(cyrillic_hint(&cell))
        .with_help(legend)
}

fn pieces(board: &Node, alphabet: &Alphabet) -> Result<Vec<(Square, Piece)>> {
    let rows: Vec<Node> = board.all(Rule::row).collect();
    let is_one_run = matches!(&rows[..], [only] if cells(only).count() == 64);
    let mut contents = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let length = cells(row).count();
        if length != 8 && !is_one_run {
            let (number, squares) = (index + 1, counted(length, "square"));
            let message = format!("row {number}, {}, has {squares}, not 8", quoted(row.text()));
            return Err(Error::syntax(message).at(row.span()).with_help("a board is 8 rows of 8"));
        }
        for (span, cell) in cells(row) {
            let piece =
                || (alphabet.piece)(cell).ok_or_else(|| not_a_piece(cell, span, alphabet.legend));
            contents.push((cell != '.').then(piece).transpose()?);
        }
    }
    if contents.len() != 64 {
        let is_open = board.is_last() && rows.len() < 8;
        let kind = if is_open { ErrorKind::Incomplete } else { ErrorKind::Syntax };
        let message = format!("this board has {}, not 8", counted(rows.len(), "row"));
        return Err(Error::new(kind, message).at(rows.last().unwrap_or(board).span()));
    }
    let squares = Square::ALL.into_iter().map(Square::flip_rank);
    Ok(squares.zip(contents).filter_map(|(square, piece)| Some((square, piece?))).collect())
}

pub(in crate::syntax) fn fen(node: &Node) -> Result<Setup> {
    let ranks: Vec<Node> = node.all(Rule::fen_rank).collect();
    if ranks.len() != 8 {
        return Err(
            Error::syntax(format!("this FEN has {} ranks, not 8", ranks.len())).at(node.span())
        );
    }
    let mut pieces = Vec::new();
    for (text, rank) in ranks.iter().zip(Rank::ALL.into_iter().rev()) {
        pieces.extend(fen_rank(text, rank)?);
    }
    let field = |rule| node.find(rule).map(|field| field.text()).unwrap_or_default();
    let mut counters = node.all(Rule::fen_counter).map(|counter| {
        let too_large =
            || Error::limit("this counter is too large", limits::FEN_COUNTER).at(counter.span());
        counter
            .text()
            .parse()
            .ok()
            .filter(|&count| count <= limits::FEN_COUNTER)
            .ok_or_else(too_large)
    });
    Ok(Setup {
        men: pieces.into_iter().collect(),
        turn: if field(Rule::fen_turn).eq_ignore_ascii_case("b") {
            Color::Black
        } else {
            Color::White
        },
        castling: Some(
            field(Rule::fen_castling).chars().filter_map(CastlingClaim::from_letter).collect(),
        ),
        en_passant: Some(field(Rule::fen_en_passant)).filter(|name| name.len() == 2).map(square),
        halfmoves: counters.next().unwrap_or(Ok(0))?,
        move_number: counters.next().unwrap_or(Ok(1))?,
        stated: match node.children().last().map(|field| field.rule()) {
            Some(Rule::fen_rank) => Stated::Board,
            Some(Rule::fen_turn) => Stated::Turn,
            Some(Rule::fen_castling) => Stated::Castling,
            _ => Stated::Everything,
        },
    })
}

fn fen_rank(node: &Node, rank: Rank) -> Result<Vec<(Square, Piece)>> {
    const LEGEND: &str = "a FEN has the letters KQRBNP and kqrbnp, and digits for empty squares";
    let mut pieces = Vec::new();
    let mut length = 0;
    for (span, cell) in cells(node) {
        if let Some(empty @ 1..) = cell.to_digit(10) {
            length += empty as usize;
        } else {
            let piece = Piece::from_letter(cell).ok_or_else(|| not_a_piece(cell, span, LEGEND))?;
            pieces.extend(File::try_index(length).map(|file| (Square::new(file, rank), piece)));
            length += 1;
        }
    }
    if length != 8 {
        let message = format!("rank {rank} of this FEN has {}, not 8", counted(length, "square"));
        return Err(Error::syntax(message).at(node.span()));
    }
    Ok(pieces)
}
