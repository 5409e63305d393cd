//! Turning a failed parse into words, with a guess at what was meant. No rule's name reaches a user.

use pest::error::{ErrorVariant, InputLocation};

use super::grammar::{Rule, is_whole};
use crate::error::{Error, ErrorKind};
use crate::source::Span;
use crate::words::{alternatives, quoted};
use crate::{limits, undecoded};

pub const RAW_TEXT_HINT: &str =
    r#"in double quotes, `\n`, `\\` and `\"` are escapes; put a Windows path in single quotes"#;

/// What the parser was looking for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Operator,
    End,
    ClosingQuote,
    Move,
    MovePart,
    Other(&'static str),
}

impl Expected {
    fn words(self) -> &'static str {
        match self {
            Self::Operator => "an operator",
            Self::End => "the end of the statement",
            Self::ClosingQuote => "a closing quote",
            Self::Move => "a move",
            Self::MovePart => "the rest of a move",
            Self::Other(words) => words,
        }
    }
}

pub(super) fn explain(error: &pest::error::Error<Rule>, text: &str, offset: usize) -> Error {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let span = |start, end| Span { start: offset + start, end: offset + end };
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        // pest's only complaint of its own is that it has run out of stack.
        let levels = format!("{} levels", limits::EXPRESSION_DEPTH);
        return Error::limit("this is nested too deeply", levels).at(span(0, 0));
    };
    let mut expected = worth_naming(positives);
    let is_within_move = expected.contains(&Expected::MovePart) && expected.len() == 1;
    expected.retain(|&thing| thing != Expected::MovePart);
    let found = word_at(text, if is_within_move { start_of_word(text, at) } else { at });
    let word = &text[found.range()];

    if expected == [Expected::ClosingQuote] {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let help = line.contains("\\\"").then(|| RAW_TEXT_HINT.to_owned());
        return Error::syntax("this text has no closing quote")
            .at(span(at, at))
            .with_any_help(help);
    }
    if is_within_move || expected.contains(&Expected::Move) && word.starts_with(char::is_alphabetic)
    {
        let error = Error::syntax(format!("{} is not a move", quoted(word)));
        return error.at(span(found.start, found.end)).with_any_help(word_hint(word));
    }
    let expected = match expected[..] {
        [] => "something else".into(),
        _ => alternatives(expected.into_iter().map(Expected::words)),
    };
    if word.is_empty() {
        let kind = if at == text.len() { ErrorKind::Incomplete } else { ErrorKind::Syntax };
        let end = text[..at].trim_end().len();
        return Error::new(kind, format!("expected {expected}, but nothing follows"))
            .at(span(end, end));
    }
    let follows_operator = text[..found.start].trim_end().ends_with(['+', '-', '*', '/']);
    Error::syntax(format!("expected {expected}, not {}", quoted(word)))
        .at(span(found.start, found.end))
        .with_any_help(word_hint(word).filter(|_| word != "*" || !follows_operator))
}

/// Leaves out what another entry covers, and what is only expected because any command could also
/// be read as a name in an expression.
fn worth_naming(rules: &[Rule]) -> Vec<Expected> {
    use Rule::*;
    let has = |wanted: &[Rule]| rules.iter().any(|rule| wanted.contains(rule));
    let is_covered = |rule: &Rule| match rule {
        name | piece_set | square_word | listed_square | bare_squares | stipulation => {
            has(&[number, expression])
        }
        within => has(&[then]),
        solve_option => has(&[stipulation]),
        men | man => has(&[man_letter]),
        _ => false,
    };
    let wants_word = has(&[color, man_letter, stipulation, fen_turn, fen_castling, fen_en_passant])
        && !has(&[number]);
    let mut expected = Vec::new();
    for thing in rules.iter().filter(|rule| !is_covered(rule)).filter_map(|&rule| describe(rule)) {
        let is_beside_the_point =
            wants_word && [Expected::Operator, Expected::End].contains(&thing);
        if !is_beside_the_point && !expected.contains(&thing) {
            expected.push(thing);
        }
    }
    expected
}

fn is_break(letter: char) -> bool {
    letter.is_whitespace() || "()[]{},;".contains(letter)
}

fn start_of_word(text: &str, inside: usize) -> usize {
    text[..inside].trim_end_matches(|letter| !is_break(letter)).len()
}

fn word_at(text: &str, start: usize) -> Span {
    let rest = &text[start..];
    let length = match rest.find(is_break) {
        Some(0) => {
            rest.chars().next().filter(|letter| !letter.is_whitespace()).map_or(0, char::len_utf8)
        }
        Some(length) => length,
        None => rest.len(),
    };
    (start..start + length).into()
}

/// What a rule looks for. `None` is for rules that would only clutter the list beside others.
fn describe(rule: Rule) -> Option<Expected> {
    use Rule::*;
    Some(Expected::Other(match rule {
        statement | shadowed_statement | shadowed_argument => "a move, a command or an expression",
        lone_expression | lone_columns | lone_sort_keys | sort_keys | sort_key | columns
        | column | expression | term | operand | group | call | played | over_moves
        | over_branches | over_squares | after | without | conditional | let_in | square_list
        | rectangle | match_count | text | tag | number | constant | piece_on_square
        | quantifier | not | complement | negate => "a value",
        infix | then | or | and | contains | matches | equal | not_equal | at_most | at_least
        | less | greater | union | intersection | plus | minus | times | quotient | divided
        | remainder => {
            return Some(Expected::Operator);
        }
        written_move | move_line | lone_moves | replay_task => return Some(Expected::Move),
        step | target | file | rank | piece_letter | black_letter | lazy_letter | small_letter
        | capture | colon_capture | promotion | check_mark | en_passant_mark => {
            return Some(Expected::MovePart);
        }
        listed_square | bare_squares | square_word | knights_task => "a square",
        piece_set | man_letter => "a piece letter",
        men | man => "a man such as `Ke1`",
        stipulation | stipulated => "a stipulation such as `#2`",
        name | binding => "a name",
        color => "`white` or `black`",
        save_mode => "`append` or `overwrite`",
        where_clause => "`where`",
        sort_clause => "`sort by`",
        limit_clause => "`limit`",
        per_clause => "`per`",
        plies_clause => "`plies`",
        min_clause => "`min`",
        switch => "`on`, `off`",
        by => "`by`",
        ascending => "`ascending`",
        effort | effort_unit => "`depth`, `time`",
        move_label => "a move's number",
        caption_clause => "`caption`",
        title_clause => "`title`",
        task_clause => "`task`",
        hidden => "`hidden`",
        solution_clause => "`solution`",
        line_count => "`lines`",
        solve_option => "`tries`, `set`, `keep`, `all`, `duplex`",
        twin_squares | twin_word | twin_rotation => {
            "`move`, `exchange`, `rotate`, `mirror` or `shift`"
        }
        plain => "`plain`",
        within => "`in`",
        otherwise => "`else`",
        block_start => "`do`",
        each_of => "`move`, `match`",
        up_to => "`..`",
        close_paren => "`)`",
        close_bracket => "`]`",
        close_quote | close_raw => return Some(Expected::ClosingQuote),
        colon => "`:`",
        comma => "`,`",
        equals => "`=`",
        statement_end => return Some(Expected::End),
        input_end | EOI => "the end of the input",
        fen | lone_fen | fen_opening | epd_line | epd_record => "a FEN",
        fen_rank => "a rank of the FEN",
        fen_turn => "the side to move (`w` or `b`)",
        fen_castling => "castling rights (such as `KQkq` or `-`)",
        fen_en_passant => "an en passant square or `-`",
        fen_counter => "a move counter",
        row | verdict_task => "a row of the board",
        tag_name => "a tag's name",
        epd_operation | epd_opcode => "an EPD operation",
        file_name => "a value",
        _ => return None,
    }))
}

/// Cyrillic letters, and the Latin ones that they cannot be told from.
const LOOK_ALIKES: (&str, &str) = ("аеорсухіАВЕКМНОРСТХ", "aeopcyxiABEKMHOPCTX");

pub(super) fn cyrillic_hint(word: &str) -> Option<String> {
    let (cyrillic, latin) = LOOK_ALIKES;
    let (letter, twin) =
        cyrillic.chars().zip(latin.chars()).find(|&(letter, _)| word.contains(letter))?;
    Some(format!("`{letter}` is a Cyrillic letter that only looks like the Latin `{twin}`"))
}

pub fn word_hint(word: &str) -> Option<String> {
    let fixed = |hint: &str| Some(hint.to_owned());
    match word {
        "=" => fixed("compare with `==`, or name a value with `let x = …`"),
        "O" => fixed("in an expression, castling is asked about with `played O-O` or `castling`"),
        "branch" => fixed("write `any branch: C`, `every branch: C` or `which branch: C`"),
        "comment" => fixed("in an expression, the comments on the move just played are `note`"),
        "pin" => fixed("the pinned men are `pinned`, so a new pin is `pinned - previous(pinned)`"),
        "{" => fixed("a comment follows a move; where the board stands, say `comment \"…\"`"),
        "do" => fixed(
            "`do` opens a block after `for`, `while`, `if`, `def` or `test`; `else` needs none",
        ),
        "end" => fixed(
            "an `end` closes a block that `do` has opened, and comes after `;` or on a new line",
        ),
        "else" => fixed(
            "a block's `else` comes after `;` or on a new line, between `if C do` and its `end`",
        ),
        "elif" | "elseif" | "elsif" => fixed("write `else if C do`, which has an `end` of its own"),
        "continue" | "return" => fixed("put the rest of the block inside `if C do … end`"),
        "random" => fixed("`pick(moves)` is a move at random, and `pick(S)` a square"),
        "!" => fixed("the word is `not`"),
        "&" | "&&" => fixed("conditions are joined by `and`, and sets by one `&`"),
        "|" | "||" => fixed("conditions are joined by `or`, and sets by one `|`"),
        _ if word.starts_with(['‘', '’', '“', '”', '„', '«']) => {
            fixed("text goes in straight quotes: \"…\"")
        }
        _ if undecoded::is_in(word) => {
            fixed("these bytes are not UTF-8; `--encoding` or `encoding` names another")
        }
        _ if is_whole(Rule::written_move, word) && word.is_ascii() => Some(format!(
            "in an expression, a move is asked about with `played {word}` or `after {word}: …`"
        )),
        _ => sql_hint(word).or_else(|| cyrillic_hint(word)).or_else(|| square_hint(word)),
    }
}

pub fn sql_hint(word: &str) -> Option<String> {
    let hint = match word.to_ascii_lowercase().as_str() {
        "select" => "`table E, … where C` chooses columns, and `tally E, …` counts groups",
        "order" => "write `sort by E`, with `ascending` after it for the lowest first",
        "group" => {
            "`tally` groups by each column that is no aggregate, as in `tally @Event, mean(ply)`"
        }
        "having" => "`where C` chooses the matches; `min N` keeps the groups that have at least N",
        "desc" | "descending" => "the highest come first unless you say `ascending`",
        "asc" => "the word is `ascending`",
        "top" => "end the command with `limit N`",
        "avg" | "average" => "the word is `mean`, as a column of `tally`",
        "like" => "text is compared with `contains`, or with `matches` and a regular expression",
        "*" => "a tally counts without `count(*)`, and `list` shows the usual columns",
        _ => return None,
    };
    Some(hint.into())
}

fn square_hint(word: &str) -> Option<String> {
    let stem = word.trim_end_matches(['+', '#', '!', '?']);
    let letters = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let (file, rank) = (letters.chars().next_back()?, &stem[letters.len()..]);
    if rank.is_empty() || letters.len() > 5 || !file.is_ascii_alphabetic() {
        return None;
    }
    let square = format!("{file}{rank}");
    if is_whole(Rule::square_word, &square) {
        None
    } else if is_whole(Rule::listed_square, &square) {
        Some(format!("files are small letters: `{}`", square.to_lowercase()))
    } else {
        Some(format!("`{square}` is off the board: files run from a to h, and ranks from 1 to 8"))
    }
}
