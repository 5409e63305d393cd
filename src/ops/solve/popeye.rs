//! What Popeye's input means for orthodox problems, and writing one as such input.

use std::iter::Peekable;
use std::slice::Iter;
use std::sync::Arc;

use super::{Record, STIPULATION_TAG, own_stipulation};
use crate::chess::{
    BitBoard, CastlingClaim, Color, File, Game, Length, NodeId, Piece, Play, Position, Rank, Role,
    Rules, Setup, Square, Stated, Stipulation, Tags, Twinning, Wing, color_name, geometry,
};
use crate::error::{Error, Result};
use crate::io::{Input, LineReader};
use crate::limits;
use crate::pgn::Loaded;
use crate::source::{Place, Source, Span, Spanned};
use crate::syntax::popeye::{self, Clause, Language};
use crate::syntax::{GivenStipulation, Rule, parse_stipulation};
use crate::words::{counted, on_one_line, quoted};

/// Each with its word in Popeye's input, and its tag.
const CAPTIONS: [(Rule, &str, &str); 3] = [
    (Rule::popeye_author, "Author", "Author"),
    (Rule::popeye_origin, "Origin", "Source"),
    (Rule::popeye_title, "Title", "id"),
];

type Word<'t> = Spanned<&'t str>;
type Words<'w, 't> = Peekable<Iter<'w, Word<'t>>>;
/// Meanings with their words in English, German and French.
type Vocabulary<T> = &'static [(T, [&'static str; 3])];

const COLORS: Vocabulary<Option<Color>> = &[
    (Some(Color::White), ["white", "weiss", "blanc"]),
    (Some(Color::Black), ["black", "schwarz", "noir"]),
    (None, ["neutral", "neutral", "neutre"]),
];

#[derive(Clone, Copy)]
enum Change {
    Continued,
    Add,
    Remove,
    Substitute,
    SwapColors,
    Rotate,
    Mirror,
    OfSquares(fn(Square, Square) -> Twinning),
}

const CHANGES: Vocabulary<Change> = &[
    (Change::Continued, ["continued", "ferner", "enplus"]),
    (Change::Add, ["add", "hinzufuegen", "ajoute"]),
    (Change::Remove, ["remove", "entferne", "ote"]),
    (Change::Substitute, ["substitute", "ersetze", "remplace"]),
    (Change::SwapColors, ["polishtype", "farbwechsel", "couleurechange"]),
    (Change::Rotate, ["rotate", "drehung", "rotation"]),
    (Change::Mirror, ["mirror", "spiegelung", "miroir"]),
    (Change::OfSquares(Twinning::Move), ["move", "versetze", "deplacement"]),
    (Change::OfSquares(Twinning::Exchange), ["exchange", "tausche", "echange"]),
    (Change::OfSquares(Twinning::Shift), ["shift", "verschiebung", "translation"]),
];

#[derive(Clone, Copy)]
enum Setting {
    SetPlay,
    WhiteToPlay,
    Duplex,
    HalfDuplex,
    NoCastling,
    EnPassant,
    /// It only shapes Popeye's output, or cuts its search short.
    Idle,
    /// It would change what counts as a solution.
    Refused,
}

const OPTIONS: Vocabulary<Setting> = &[
    (Setting::SetPlay, ["setplay", "satzspiel", "apparent"]),
    (Setting::WhiteToPlay, ["whitetoplay", "weissbeginnt", "apparentseul"]),
    (Setting::Duplex, ["duplex", "duplex", "duplex"]),
    (Setting::HalfDuplex, ["halfduplex", "halbduplex", "demiduplex"]),
    (Setting::NoCastling, ["nocastling", "keinerochade", "sansroquer"]),
    (Setting::EnPassant, ["enpassant", "enpassant", "enpassant"]),
    (Setting::Idle, ["try", "verfuehrung", "essais"]),
    (Setting::Idle, ["defence", "widerlegung", "defense"]),
    (Setting::Idle, ["variations", "varianten", "variantes"]),
    (Setting::Idle, ["movenumbers", "zugnummern", "trace"]),
    (Setting::Idle, ["startmovenumber", "startzugnummer", "enroute"]),
    (Setting::Idle, ["nowk", "ohnewk", "sansrb"]),
    (Setting::Idle, ["nobk", "ohnesk", "sansrn"]),
    (Setting::Idle, ["threat", "drohung", "menace"]),
    (Setting::Idle, ["nothreat", "ohnedrohung", "sansmenace"]),
    (Setting::Idle, ["maxsolutions", "maxloesungen", "maxsolutions"]),
    (Setting::Idle, ["maxflightsquares", "maxfluchtfelder", "maxcasesfuites"]),
    (Setting::Idle, ["maxtime", "maxzeit", "maxtemps"]),
    (Setting::Idle, ["nontrivial", "nichttrivial", "nontrivial"]),
    (Setting::Idle, ["keepmatingpiece", "haltemattsetzendenstein", "retienspiecematante"]),
    (Setting::Idle, ["noboard", "ohnebrett", "sansechiquier"]),
    (Setting::Idle, ["noshortvariations", "ohnekurzvarianten", "sansvariantescourtes"]),
    (Setting::Idle, ["intelligent", "intelligent", "intelligent"]),
    (Setting::Idle, ["stoponshortsolutions", "stopnachkurzloesungen", "finapressolutionscourtes"]),
    (Setting::Idle, ["beep", "pieps", "bip"]),
    (Setting::Refused, ["postkeyplay", "nachschluessel", "aprescle"]),
    (Setting::Refused, ["quodlibet", "quodlibet", "quodlibet"]),
    (
        Setting::Refused,
        [
            "castlingmutuallyexclusive",
            "rochadengegenseitigausschliessend",
            "roquesmutuellementexclusifs",
        ],
    ),
];

/// A problem as far as it has been read. A twin begins from the first diagram, and keeps all else.
struct Reader {
    language: Language,
    diagram: Position,
    stipulation: Option<Stipulation>,
    has_set_play: bool,
    white_starts: bool,
    is_duplex: bool,
    other_side_starts: bool,
    no_castling: BitBoard,
    passed: Option<Square>,
    tags: Vec<(String, String)>,
}

/// One for each twin. A fault costs its twin and those after it, since they may build on it.
pub(super) fn records(
    lines: impl Iterator<Item = Result<Arc<Source>>>,
) -> Result<Vec<Result<Record>>> {
    let (mut name, mut text) = (String::new(), String::new());
    for line in lines {
        let line = line?;
        line.name().clone_into(&mut name);
        text.extend([line.text(), "\n"]);
        if text.len() > limits::SCRIPT_BYTES {
            return Err(Error::size_limit(&format!("{name} is too large"), limits::SCRIPT_BYTES));
        }
    }
    let source = &Source::new(name, text);
    let (language, problems) =
        popeye::parse_popeye(source.text()).map_err(|error| error.within(source))?;
    let problems = problems.iter().filter(|clauses| !clauses.is_empty());
    Ok(problems.flat_map(|clauses| twins(clauses, language, source)).collect())
}

fn twins(clauses: &[Clause], language: Language, source: &Arc<Source>) -> Vec<Result<Record>> {
    let begins_twin =
        |clause: &Clause| matches!(clause.keyword.node, Rule::popeye_twin | Rule::popeye_zero);
    let parts: Vec<_> = clauses.chunk_by(|_, next| !begins_twin(next)).collect();
    let has_zero = parts.get(1).is_some_and(|part| part[0].keyword.node == Rule::popeye_zero);
    let (mut reader, mut first) = (Ok(Reader::new(language)), Position::EMPTY);
    let mut records = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        reader = reader.and_then(|mut reader| {
            part.iter().try_for_each(|it| reader.take(it, &first)).map(|()| reader)
        });
        if let (0, Ok(reader)) = (index, &reader) {
            first = reader.diagram;
        }
        if index > 0 || !has_zero {
            let place = Place { source: Arc::clone(source), span: part[0].keyword.span };
            let record =
                reader.as_ref().map_err(Error::clone).and_then(|reader| reader.record(&place));
            records.push(record.map_err(|error| error.at(place.span).within(source)));
        }
    }
    records
}

pub fn load_problem(input: Input, number: usize) -> Result<Loaded> {
    let name = input.file.name.clone();
    let records = records(LineReader::new(input))?;
    let too_few = Error::value(format!(
        "{name} has only {}, twins included",
        counted(records.len(), "problem")
    ));
    let Record { game, warnings, .. } = records.into_iter().nth(number - 1).ok_or(too_few)??;
    Ok(Loaded { game, fault: None, warnings })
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
    fn new(language: Language) -> Self {
        Self {
            language,
            diagram: Position::EMPTY,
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

    fn role(&self, letters: &str) -> Option<Role> {
        let own = ["psbrqk", "bsltdk", "pcftdr"][self.language as usize];
        own.find(&letters.to_ascii_lowercase()).filter(|_| letters.len() == 1).map(Role::index)
    }

    fn fairy_piece(&self, letters: &str, span: Span) -> Error {
        let is_knight = letters.eq_ignore_ascii_case("n");
        let help =
            is_knight.then(|| "to Popeye, N is a nightrider; a knight is S, or in French C".into());
        fairy("piece", &Spanned { node: letters, span }).with_any_help(help)
    }

    fn change(&mut self, twinning: Twinning, span: Span) -> Result<()> {
        self.diagram =
            twinning.apply(&self.diagram).map_err(|error| Error::value(error).at(span))?;
        Ok(())
    }

    fn take(&mut self, Clause { keyword, words }: &Clause, first: &Position) -> Result<()> {
        let mut words = words.iter().peekable();
        match keyword.node {
            Rule::popeye_pieces => self.add_men(&mut words)?,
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
                self.stipulation = Some(parse_stipulation(word.node).map_err(placed)?);
                // In a twin, more changes may follow it.
                self.make_changes(&mut words)?;
            }
            Rule::popeye_twin | Rule::popeye_zero => {
                let is_continued = |word: &&Word| {
                    matches!(self.meaning(CHANGES, word.node), Some(Change::Continued))
                };
                if words.next_if(is_continued).is_none() {
                    self.diagram = *first;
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

    /// As many colours and men as follow.
    fn add_men(&mut self, words: &mut Words) -> Result<()> {
        let mut color = None;
        while let Some(&word) = words.peek() {
            match (popeye::men(word.node), self.meaning(COLORS, word.node)) {
                (_, Some(named)) => color = Some(named.ok_or_else(|| fairy("colour", word))?),
                (Some((letters, squares)), _) => {
                    let color = color.ok_or_else(|| expected("a colour", word))?;
                    let role =
                        self.role(letters).ok_or_else(|| self.fairy_piece(letters, word.span))?;
                    for square in squares {
                        self.change(Twinning::Add(Piece::new(color, role), square), word.span)?;
                    }
                }
                (None, None) if self.meaning(CHANGES, word.node).is_some() => break,
                (None, None) if color.is_some() && word.node.chars().all(char::is_alphabetic) => {
                    return Err(fairy("kind of piece", word));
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
            )?;
        }
        squares.next().map_or(Ok(()), |_| Err(miscounted()))
    }

    fn set_options(&mut self, words: &mut Words) -> Result<()> {
        while let Some(word) = words.next() {
            match self
                .meaning(OPTIONS, word.node)
                .ok_or_else(|| expected("an option that tura knows", word))?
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
                Some(Change::Add) => self.add_men(words).map(|()| Vec::new())?,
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
                    return Err(expected("a keyword of Popeye's that tura reads", word));
                }
            };
            twinnings.into_iter().try_for_each(|twinning| self.change(twinning, word.span))?;
        }
        Ok(())
    }

    fn record(&self, place: &Place) -> Result<Record> {
        let mut stipulation =
            self.stipulation.ok_or_else(|| Error::value("this problem has no stipulation"))?;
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

/// Of a game's first position, in English.
pub fn popeye_input(game: &Game) -> Result<String> {
    let missing = || {
        Error::value("Popeye needs a stipulation")
            .with_help("give one first, as in `tag stip \"#2\"`")
    };
    let GivenStipulation { stipulation, is_duplex } =
        own_stipulation(game.tags()).ok_or_else(missing)??;
    let is_proof_game = stipulation.play == Play::ProofGame;
    // A proof game that has been kept ends at its diagram.
    let end = game
        .line_from(NodeId::ROOT)
        .last()
        .filter(|_| is_proof_game)
        .map(|end| *game.line_to(end).last());
    let position = end.unwrap_or(game.start().as_problem([]));
    let mut lines = vec!["BeginProblem".to_owned()];
    for (_, word, tag) in CAPTIONS {
        lines.extend(game.tags().get(tag).map(|text| format!("{word} {}", on_one_line(text))));
    }
    lines.push(format!("Stipulation {}", stipulation.to_string().replace("pg", "dia")));
    for color in Color::ALL.into_iter().filter(|&color| !position.by_color(color).is_empty()) {
        let men = Role::ALL
            .into_iter()
            .zip(['P', 'S', 'B', 'R', 'Q', 'K'])
            .rev()
            .filter(|it| !position.pieces(color, it.0).is_empty());
        let words =
            men.map(|(role, letter)| format!(" {letter}{}", joined(position.pieces(color, role))));
        lines.push(format!("Pieces {}{}", color_name(color), words.collect::<String>()));
    }
    let option = |is_wanted: bool, words: &str| {
        (is_wanted && !is_proof_game).then(|| format!("Option {words}"))
    };
    let corners =
        Color::ALL.into_iter().flat_map(|color| Wing::BOTH.map(|wing| (color, wing.corner(color))));
    let is_moved = |&(color, corner): &(Color, Square)| {
        (position.pieces(color, Role::Rook) - position.castling_rooks(color)).has(corner)
    };
    let moved: BitBoard = corners.filter(is_moved).map(|(_, corner)| corner).collect();
    let passed = position.en_passant().map(Square::bitboard).unwrap_or_default();
    let way = [
        geometry::forward(passed, position.turn()),
        passed,
        geometry::forward(passed, !position.turn()),
    ];
    lines.extend(option(is_duplex, "Duplex"));
    lines
        .extend(option(!is_duplex && position.turn() != stipulation.usual_starter(), "HalfDuplex"));
    lines.extend(option(
        game.tags().get(STIPULATION_TAG).is_some_and(|text| text.contains('*')),
        "SetPlay",
    ));
    lines.extend(option(stipulation.play.is_forced(), "Variation"));
    lines.extend(option(!moved.is_empty(), &format!("NoCastling {}", joined(moved))));
    lines.extend(option(!passed.is_empty(), &format!("EnPassant {}", way.map(joined).concat())));
    lines.extend(option(position.king(Color::White).is_none(), "NoWk"));
    lines.extend(option(position.king(Color::Black).is_none(), "NoBk"));
    Ok(lines.join("\n") + "\nEndProblem\n")
}

fn joined(squares: BitBoard) -> String {
    geometry::by_name(squares).map(|square| square.to_string()).collect()
}
