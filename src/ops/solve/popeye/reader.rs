//! Reading the clauses of one problem.

use std::iter::Peekable;
use std::slice::Iter;

use super::words::{CAPTIONS, CHANGES, COLORS, Change, OPTIONS, Setting, Vocabulary};
use crate::chess::{
    BitBoard, CastlingClaim, Color, File, Game, Length, Piece, Play, Position, Rank, Role, Rules,
    Setup, Square, Stated, Stipulation, Tags, Twinning, Wing,
};
use crate::error::{Error, Result};
use crate::ops::solve::{Record, STIPULATION_TAG};
use crate::source::{Place, Span, Spanned};
use crate::syntax::popeye::{self, Clause, Language};
use crate::syntax::{Rule, parse_stipulation};
use crate::words::{alternatives, nearest, quoted};

type Word<'t> = Spanned<&'t str>;
type Words<'w, 't> = Peekable<Iter<'w, Word<'t>>>;

/// A problem as far as it has been read. A twin begins from the first diagram, and keeps all else.
pub struct Reader {
    language: Language,
    pub diagram: Position,
    /// It holds until a twin begins from the first diagram again.
    pub slip: Option<Error>,
    stipulation: Option<Result<Stipulation>>,
    has_set_play: bool,
    white_starts: bool,
    is_duplex: bool,
    other_side_starts: bool,
    no_castling: BitBoard,
    passed: Option<Square>,
    tags: Vec<(String, String)>,
}

fn fairy(what: &str, word: &Word) -> Error {
    Error::value(format!(
        "the {what} {} is fairy chess, which tura does not solve",
        quoted(word.node)
    ))
    .at(word.span)
}

fn expected(what: &str, word: &Word) -> Error {
    Error::syntax(format!("expected {what}, not {}", quoted(word.node))).at(word.span)
}

/// The word after `before`, as `read` takes it.
fn following<T>(
    words: &mut Words,
    before: Span,
    what: &str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<T> {
    let word = words
        .next()
        .ok_or_else(|| Error::syntax(format!("this needs {what} after it")).at(before))?;
    read(word.node).ok_or_else(|| expected(what, word))
}

/// As many as follow, joined or apart.
fn squares(words: &mut Words) -> Vec<Square> {
    let next = || popeye::squares(words.next_if(|word| popeye::squares(word.node).is_some())?.node);
    std::iter::from_fn(next).flatten().collect()
}

impl Reader {
    pub fn new(language: Language) -> Self {
        Self {
            language,
            diagram: Position::EMPTY,
            slip: None,
            stipulation: None,
            has_set_play: false,
            white_starts: false,
            is_duplex: false,
            other_side_starts: false,
            no_castling: BitBoard::EMPTY,
            passed: None,
            tags: Vec::new(),
        }
    }

    /// A word may be cut short, as long as it fits only one.
    fn meaning<T: Copy>(&self, vocabulary: Vocabulary<T>, word: &str) -> Option<T> {
        let word = word.to_ascii_lowercase();
        let own =
            || vocabulary.iter().map(|(meaning, words)| (*meaning, words[self.language as usize]));
        let mut begun = own().filter(|(_, whole)| whole.starts_with(&word));
        let only = begun.next().filter(|_| begun.next().is_none());
        own().find(|(_, whole)| *whole == word).or(only).map(|(meaning, _)| meaning)
    }

    /// In the order of the roles.
    fn letters(&self) -> &'static str {
        ["psbrqk", "bsltdk", "pcftdr"][self.language as usize]
    }

    fn role(&self, letters: &str) -> Option<Role> {
        self.letters()
            .find(&letters.to_ascii_lowercase())
            .filter(|_| letters.len() == 1)
            .map(Role::index)
    }

    /// With the words that it may have been cut from, or mistyped for.
    fn unknown<T>(&self, what: &str, vocabulary: Vocabulary<T>, word: &Word) -> Error {
        let own = || vocabulary.iter().map(|(_, words)| words[self.language as usize]);
        let typed = word.node.to_ascii_lowercase();
        let mut meant: Vec<_> = own().filter(|whole| whole.starts_with(&typed)).collect();
        meant.extend(nearest(&typed, own()).filter(|_| meant.is_empty()));
        let help = format!("write {}", alternatives(meant.iter().map(|whole| quoted(whole))));
        expected(what, word).with_any_help((!meant.is_empty()).then_some(help))
    }

    fn fairy_piece(&self, letters: &str, span: Span) -> Error {
        let (language, men) =
            (["English", "German", "French"][self.language as usize], self.letters());
        let help = match letters {
            "n" | "N" => "to Popeye, N is a nightrider; a knight is S, or in French C".into(),
            _ => format!("this input is in {language}, whose letters are {}", men.to_uppercase()),
        };
        fairy("piece", &Spanned { node: letters, span }).with_help(help)
    }

    fn change(&mut self, twinning: Twinning, span: Span) {
        match twinning.apply(&self.diagram) {
            Ok(changed) => self.diagram = changed,
            Err(error) => drop(self.slip.get_or_insert(Error::value(error).at(span))),
        }
    }

    pub fn take(&mut self, Clause { keyword, words }: &Clause, first: &Position) -> Result<()> {
        let mut words = words.iter().peekable();
        match keyword.node {
            Rule::popeye_pieces => self.add_men(&mut words, self.diagram.occupied())?,
            Rule::popeye_option => self.set_options(&mut words)?,
            Rule::popeye_condition => {
                return words.next().map_or(Ok(()), |word| Err(fairy("condition", word)));
            }
            Rule::popeye_forsyth => self.place_forsyth(
                words
                    .next()
                    .ok_or_else(|| Error::syntax("this needs a diagram").at(keyword.span))?,
            )?,
            Rule::popeye_stipulation => {
                let word = words
                    .next()
                    .ok_or_else(|| Error::syntax("this needs a stipulation").at(keyword.span))?;
                let placed = |error: Error| {
                    Error::new(error.kind(), error.message())
                        .with_any_help(error.help().map(String::from))
                        .at(word.span)
                };
                let is_length = |next: &&Word| next.node.parse::<f32>().is_ok();
                let length = words.next_if(is_length).map_or("", |length| length.node);
                let parted = !word.node.ends_with(|last: char| last.is_ascii_digit());
                let written = [word.node, if parted { "" } else { " " }, length].concat();
                self.stipulation = Some(parse_stipulation(written.trim_end()).map_err(placed));
                // In a twin, more changes may follow it.
                self.make_changes(&mut words)?;
            }
            Rule::popeye_twin | Rule::popeye_zero => {
                let is_continued = |word: &&Word| {
                    matches!(self.meaning(CHANGES, word.node), Some(Change::Continued))
                };
                if words.next_if(is_continued).is_none() {
                    (self.diagram, self.slip) = (*first, None);
                }
                self.make_changes(&mut words)?;
            }
            rule if let Some(&(.., tag)) = CAPTIONS.iter().find(|it| it.0 == rule) => {
                let text = words.next().map_or("", |word| word.node);
                match self.tags.iter_mut().find(|(name, _)| name == tag) {
                    Some((_, earlier)) => earlier.extend([", ", text]),
                    None => self.tags.push((tag.into(), text.into())),
                }
            }
            _ => {}
        }
        words
            .next()
            .map_or(Ok(()), |word| Err(expected("a keyword of Popeye's that tura reads", word)))
    }

    /// As many colours and men as follow. None may go where another of them is, or on a square that is `taken`.
    fn add_men(&mut self, words: &mut Words, mut taken: BitBoard) -> Result<()> {
        let mut color = None;
        while let Some(&word) = words.peek() {
            match (popeye::men(word.node), self.meaning(COLORS, word.node)) {
                (_, Some(named)) => color = Some(named.ok_or_else(|| fairy("colour", word))?),
                (Some((letters, squares)), _) => {
                    let color = color.ok_or_else(|| expected("a colour", word))?;
                    let role =
                        self.role(letters).ok_or_else(|| self.fairy_piece(letters, word.span))?;
                    for square in squares {
                        if taken.has(square) {
                            return Err(Error::value(format!("this puts two men on {square}"))
                                .at(word.span));
                        }
                        taken |= square.bitboard();
                        self.change(Twinning::Add(Piece::new(color, role), square), word.span);
                    }
                }
                (None, None) if self.meaning(CHANGES, word.node).is_some() => break,
                (None, None) if color.is_some() && word.node.chars().all(char::is_alphabetic) => {
                    let typo = self.unknown("a colour", COLORS, word);
                    return Err(if typo.help().is_some() {
                        typo
                    } else {
                        fairy("kind of piece", word)
                    });
                }
                (None, None) => {
                    return Err(expected("a colour, or a piece with its squares", word));
                }
            }
            words.next();
        }
        Ok(())
    }

    fn place_forsyth(&mut self, word: &Word) -> Result<()> {
        let mut squares = Rank::ALL
            .into_iter()
            .rev()
            .flat_map(|rank| File::ALL.map(|file| Square::new(file, rank)));
        let miscounted = || Error::syntax("this diagram does not have 64 squares").at(word.span);
        for letter in word.node.chars().filter(|&letter| letter != '/') {
            if let Some(empty @ 1..) = letter.to_digit(9) {
                squares.nth(empty as usize - 1).ok_or_else(miscounted)?;
                continue;
            }
            let (letters, color) = (
                &letter.to_string(),
                if letter.is_uppercase() { Color::White } else { Color::Black },
            );
            let role = self.role(letters).ok_or_else(|| self.fairy_piece(letters, word.span))?;
            self.change(
                Twinning::Add(Piece::new(color, role), squares.next().ok_or_else(miscounted)?),
                word.span,
            );
        }
        squares.next().map_or(Ok(()), |_| Err(miscounted()))
    }

    fn set_options(&mut self, words: &mut Words) -> Result<()> {
        while let Some(word) = words.next() {
            match self
                .meaning(OPTIONS, word.node)
                .ok_or_else(|| self.unknown("an option that tura knows", OPTIONS, word))?
            {
                Setting::SetPlay => self.has_set_play = true,
                Setting::WhiteToPlay => self.white_starts = true,
                Setting::Duplex => self.is_duplex = true,
                Setting::HalfDuplex => self.other_side_starts = true,
                Setting::NoCastling => {
                    self.no_castling |= squares(words).into_iter().collect::<BitBoard>()
                }
                Setting::EnPassant => match squares(words)[..] {
                    [passed] | [_, passed, _] => self.passed = Some(passed),
                    _ => {
                        return Err(Error::syntax(
                            "this needs a pawn's three squares, as in e7e6e5",
                        )
                        .at(word.span));
                    }
                },
                Setting::Idle => {
                    while words.next_if(|word| word.node.parse::<u32>().is_ok()).is_some() {}
                }
                Setting::Refused => {
                    return Err(Error::value(format!(
                        "tura does not solve with the option {}",
                        quoted(word.node)
                    ))
                    .at(word.span));
                }
            }
        }
        Ok(())
    }

    fn make_changes(&mut self, words: &mut Words) -> Result<()> {
        while let Some(word) = words.next() {
            let square = |words: &mut Words| {
                following(words, word.span, "a square", |it| it.to_ascii_lowercase().parse().ok())
            };
            let twinnings = match self.meaning(CHANGES, word.node) {
                Some(Change::Add) => self.add_men(words, BitBoard::EMPTY).map(|()| Vec::new())?,
                Some(Change::Remove) => match squares(words) {
                    none if none.is_empty() => vec![Twinning::Remove(square(words)?)],
                    some => some.into_iter().map(Twinning::Remove).collect(),
                },
                Some(Change::OfSquares(twinning)) => vec![twinning(square(words)?, square(words)?)],
                Some(Change::SwapColors) => vec![Twinning::SwapColors],
                Some(Change::Rotate) => {
                    vec![Twinning::Rotate(following(words, word.span, "an angle", |it| {
                        it.parse().ok()
                    })?)]
                }
                Some(Change::Mirror) => {
                    let corners = |text: &str| {
                        let (one, other) = text.split_once("<-->")?;
                        Some(Twinning::Mirror(one.parse().ok()?, other.parse().ok()?))
                    };
                    vec![following(words, word.span, "two corners, as in a1<-->h1", corners)?]
                }
                Some(Change::Substitute) => {
                    let mut role = || {
                        let letters =
                            following(words, word.span, "a piece", |it| Some(it.to_owned()))?;
                        self.role(&letters).ok_or_else(|| self.fairy_piece(&letters, word.span))
                    };
                    vec![Twinning::Substitute(role()?, role()?)]
                }
                Some(Change::Continued) | None => {
                    return Err(self.unknown(
                        "a keyword of Popeye's that tura reads",
                        CHANGES,
                        word,
                    ));
                }
            };
            twinnings.into_iter().for_each(|twinning| self.change(twinning, word.span));
        }
        Ok(())
    }

    pub fn record(&self, place: &Place) -> Result<Record> {
        self.slip.clone().map_or(Ok(()), Err)?;
        let mut stipulation = self
            .stipulation
            .clone()
            .ok_or_else(|| Error::value("this problem has no stipulation"))??;
        if self.diagram.occupied().is_empty() {
            return Err(Error::value("this problem has no pieces"));
        }
        if self.white_starts && stipulation.play == Play::Help && !stipulation.length.has_half {
            stipulation.length = Length { moves: stipulation.length.moves - 1, has_half: true };
        }
        let usual = stipulation.usual_starter();
        let men = self
            .diagram
            .occupied()
            .into_iter()
            .filter_map(|square| Some((square, self.diagram.piece_at(square)?)));
        let may_castle = |&(color, wing): &(Color, Wing)| {
            let (king, rook) =
                (Square::new(File::E, Rank::First.relative_to(color)), wing.corner(color));
            let is_unmoved =
                |square, role| (self.diagram.pieces(color, role) - self.no_castling).has(square);
            is_unmoved(king, Role::King) && is_unmoved(rook, Role::Rook)
        };
        let rights = Color::ALL
            .into_iter()
            .flat_map(|color| Wing::BOTH.map(|wing| (color, wing)))
            .filter(may_castle);
        let setup = Setup {
            castling: Some(rights.map(|(color, wing)| CastlingClaim::Wing(color, wing)).collect()),
            en_passant: self.passed,
            stated: Stated::Everything,
            ..Setup::diagram(men.collect(), if self.other_side_starts { !usual } else { usual })
        };
        let (position, warnings) = setup.build(Rules::Standard).map_err(Error::value)?;
        let marks =
            [(self.has_set_play, "*"), (self.is_duplex, " duplex")].into_iter().filter(|it| it.0);
        let written = marks.fold(stipulation.to_string(), |written, (_, mark)| written + mark);
        let tags = self.tags.iter().cloned().chain([(STIPULATION_TAG.into(), written)]).collect();
        let warnings =
            warnings.into_iter().map(|warning| Error::from(warning).placed(place)).collect();
        Ok(Record {
            game: Game::new(position, Tags::new(tags, None)),
            place: place.clone(),
            names_turn: true,
            warnings,
        })
    }
}
