//! Reading a program one statement at a time, since each may define a name that hides a command.

use std::collections::HashSet;

use super::ast::{Block, Broken, Name, Phrase, Statement};
use super::grammar::{Node, Rule, matched, parse};
use super::notation::{board, movetext, pgn};
use super::tools::format;
use super::{command, expression};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::{Span, Spanned};

pub const SESSION_HEADING: &str = "# A saved tura session.";

pub struct Statements<'t> {
    text: &'t str,
    offset: usize,
    start: usize,
    first_word: Option<&'t str>,
    has_ended_last: bool,
    follows_moves: bool,
    /// Those around the statement last read, the innermost last.
    blocks: Vec<OpenBlock>,
    /// For tools: each stretch that has been read, with the rule that it was read by.
    pieces: Option<Vec<Piece>>,
    lacks_end: bool,
}

pub(super) struct Piece {
    pub rule: Rule,
    pub start: usize,
}

struct OpenBlock {
    opening: Rule,
    /// Those that have been defined in it so far.
    names: HashSet<String>,
}

impl<'t> Statements<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            offset: 0,
            start: 0,
            first_word: None,
            has_ended_last: false,
            follows_moves: false,
            blocks: Vec::new(),
            pieces: None,
            lacks_end: false,
        }
    }

    /// Reads on after a fault, which becomes a broken statement. Only a limit still ends the reading.
    #[must_use]
    pub fn for_tools(self) -> Self {
        Self { pieces: Some(Vec::new()), ..self }
    }

    /// All that has been read for tools, in the one style. None of it may be broken.
    pub fn formatted(&self) -> Result<String> {
        format::formatted(self.text, self.pieces.as_deref().unwrap_or_default())
    }

    /// Says that the text was typed right after a line of moves, which its first statement may go on with.
    #[must_use]
    pub fn following_moves(self, follows_moves: bool) -> Self {
        Self { follows_moves, ..self }
    }

    /// The word that the statement last read begins with, whether or not it could be parsed.
    pub fn first_word(&self) -> Option<&'t str> {
        self.first_word
    }

    /// Where the statement last read begins.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Whether a `;`, a newline or a `do` follows the statement last read.
    pub fn has_ended_last(&self) -> bool {
        self.has_ended_last
    }

    /// Whether reading has stopped before a block's `end`.
    pub fn is_in_block(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// Whether the text has ended inside a block.
    pub fn lacks_end(&self) -> bool {
        self.lacks_end
    }

    /// The names of the blocks that reading has stopped in.
    pub fn local_names(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().flat_map(|block| &block.names).map(String::as_str)
    }

    /// The next statement, with any blocks that it has. After an error there are no more.
    pub fn next(&mut self, is_users: impl Fn(&str) -> bool) -> Option<Result<Spanned<Statement>>> {
        let gap = self.skip_gap()?;
        let statement = self.statement(gap, &is_users);
        if statement.is_err() {
            self.offset = self.text.len();
        }
        Some(statement)
    }

    /// Gives what was passed over, or `None` at the end of the text.
    fn skip_gap(&mut self) -> Option<Span> {
        let start = self.offset;
        if !self.text[start..].starts_with(char::is_alphanumeric) {
            self.offset += matched(Rule::between_statements, &self.text[start..])?;
        }
        self.first_word = leading_word(&self.text[self.offset..]);
        if self.offset == self.text.len() {
            return None;
        }
        (self.start, self.has_ended_last) = (self.offset, false);
        Some((start..self.offset).into())
    }

    fn statement(
        &mut self,
        gap: Span,
        is_users: &dyn Fn(&str) -> bool,
    ) -> Result<Spanned<Statement>> {
        self.sound_statement(gap, is_users).or_else(|fault| {
            let fault = self.tolerated(fault)?;
            self.broken_statement(fault, is_users)
        })
    }

    fn tolerated(&self, fault: Error) -> Result<Error> {
        if self.pieces.is_some() && fault.kind() != ErrorKind::Limit {
            Ok(fault)
        } else {
            Err(fault)
        }
    }

    fn broken_statement(
        &mut self,
        fault: Error,
        is_users: &dyn Fn(&str) -> bool,
    ) -> Result<Spanned<Statement>> {
        let parsed_to = if self.has_ended_last { self.offset } else { self.start };
        self.offset = self.start;
        let node = self.read(Rule::broken_statement)?;
        self.offset = self.offset.max(parsed_to);
        let names = node.descendants().filter(|part| part.rule() == Rule::binding);
        let mut names: Vec<_> = names.map(|name| name.text().into()).collect();
        let mut opening = Phrase {
            rule: if self.first_word == Some("if") { Rule::if_command } else { Rule::for_command },
            text: node.spanned(String::new()),
            arguments: Vec::new(),
            parts: Vec::new(),
            blocks: Vec::new(),
        };
        let mut span = node.span();
        if node.find(Rule::block_start).is_some() {
            span.end = self.read_blocks(&mut opening, is_users)?;
        } else if let Some("for" | "while" | "if" | "def" | "test") = self.first_word {
            // It may be the `do` that is missing.
            names.push("end".into());
        }
        let block = opening.blocks.concat();
        Ok(Spanned { node: Statement::Broken(Broken { fault, names, block }), span })
    }

    /// A fault of a block as a whole, as one more of its statements.
    fn as_statement(&self, fault: Error) -> Result<Spanned<Statement>> {
        let broken = Broken { fault: self.tolerated(fault)?, names: Vec::new(), block: Vec::new() };
        Ok(Spanned { node: Statement::Broken(broken), span: (self.offset..self.offset).into() })
    }

    fn sound_statement(
        &mut self,
        gap: Span,
        is_users: &dyn Fn(&str) -> bool,
    ) -> Result<Spanned<Statement>> {
        let is_known = |word: &str| {
            is_users(word) || self.blocks.iter().any(|block| block.names.contains(word))
        };
        let rule = if self.first_word.is_some_and(is_known) {
            Rule::shadowed_statement
        } else if self.is_at_shadowed_argument(is_known) {
            Rule::shadowed_argument
        } else if self.follows_moves && self.is_at_continuation() {
            Rule::continuation
        } else {
            Rule::statement
        };
        self.follows_moves = false;
        let node = self.read(rule)?;
        let mut statement = build(&node.first())?;
        if let Statement::Command(phrase) = &mut statement.node {
            self.check_place(phrase)?;
            if matches!(phrase.rule, Rule::def_command | Rule::def_block_command) {
                phrase.parts.extend(self.comment_in(gap));
            }
            if node.find(Rule::block_start).is_some() {
                statement.span.end = self.read_blocks(phrase, is_users)?;
                phrase.text.span = statement.span;
            }
            if let Some(block) = self.blocks.last_mut() {
                block.names.extend(phrase.defined_name().map(|name| name.node.clone()));
            }
        }
        Ok(statement)
    }

    fn check_place(&self, command: &Phrase) -> Result<()> {
        let openings = self.blocks.iter().rev().map(|block| block.opening);
        let mut around = openings.take_while(|&opening| opening != Rule::def_block_command);
        let is_loop = |opening| matches!(opening, Rule::for_command | Rule::while_command);
        let (complaint, help) = match command.rule {
            Rule::break_command if !around.any(is_loop) => {
                ("this `break` is in no `for` or `while`", "`quit` ends a script")
            }
            Rule::test_command if self.is_in_block() => {
                ("a test cannot stand inside a block", "is an `end` missing above it?")
            }
            _ => return Ok(()),
        };
        Err(Error::syntax(complaint).at(command.text.span).with_help(help))
    }

    /// The whole lines of comment with which a gap ends.
    fn comment_in(&self, gap: Span) -> Option<Phrase> {
        let begins_line = gap.start == 0 || self.text[..gap.start].ends_with('\n');
        let lines: Vec<_> =
            self.text[gap.range()].split('\n').skip(usize::from(!begins_line)).collect();
        let (indent, above) = lines.split_last()?;
        let is_heading = |line: &str| line.starts_with("#!") || line.starts_with(SESSION_HEADING);
        let is_remark = |line: &&&str| line.trim_start().starts_with('#') && !is_heading(line);
        let remarks = &above[above.len() - above.iter().rev().take_while(is_remark).count()..];
        let bytes = remarks.iter().map(|line| line.len() + 1).sum::<usize>() + indent.len();
        let words = remarks.iter().map(|line| line.trim().trim_start_matches('#').trim_start());
        let text = Name {
            node: words.collect::<Vec<_>>().join("\n"),
            span: (gap.end - bytes..gap.end).into(),
        };
        let (arguments, parts, blocks) = Default::default();
        (!remarks.is_empty()).then_some(Phrase {
            rule: Rule::hash_comment,
            text,
            arguments,
            parts,
            blocks,
        })
    }

    /// Reads from a `do` to its `end`, and gives where that word ends.
    fn read_blocks(
        &mut self,
        opening: &mut Phrase,
        is_users: &dyn Fn(&str) -> bool,
    ) -> Result<usize> {
        if self.blocks.len() == limits::BLOCK_DEPTH {
            return Err(Error::too_deep_in_blocks().at(opening.text.span));
        }
        let (start, first_word) = (self.start, self.first_word);
        loop {
            let names = opening.locals().map(|name| name.node.clone()).collect();
            self.blocks.push(OpenBlock { opening: opening.rule, names });
            let (mut block, closing) = self.read_block(is_users)?;
            let has_room = opening.rule == Rule::if_command && opening.blocks.is_empty();
            let fault = match &closing {
                None => Some(unclosed(opening)),
                Some(word) if word.rule() == Rule::block_end || has_room => None,
                Some(word) => {
                    let error = Error::syntax("this `else` has no `if` of its own").at(word.span());
                    Some(error.with_help("is an `end` missing above it?"))
                }
            };
            self.lacks_end |= closing.is_none();
            block.extend(fault.map(|fault| self.as_statement(fault)).transpose()?);
            opening.blocks.push(block);
            self.blocks.pop();
            if closing.as_ref().is_none_or(|word| word.rule() == Rule::block_end) {
                (self.start, self.first_word) = (start, first_word);
                return Ok(closing.map_or(self.offset, |end| end.span().start + "end".len()));
            }
        }
    }

    /// With the `else` or `end` that closes it, if one does.
    fn read_block(&mut self, is_users: &dyn Fn(&str) -> bool) -> Result<(Block, Option<Node<'t>>)> {
        let mut block = Block::new();
        while let Some(gap) = self.skip_gap() {
            let closing = match self.first_word {
                Some("end") => Some(Rule::block_end),
                Some("else") => Some(Rule::block_else),
                _ => None,
            };
            if let Some(closing) = closing.filter(|&it| matched(it, self.visible()).is_some()) {
                return Ok((block, Some(self.read(closing)?)));
            }
            let statement = self.statement(gap, is_users)?;
            // Moves that have gone wrong may have swallowed the `end`.
            let has_result =
                matches!(&statement.node, Statement::Game(game) if game.result().is_some());
            if let Some(fault) = statement.node.fault().filter(|_| !has_result) {
                let is_game = matches!(statement.node, Statement::Game(_));
                let help = "a game goes on to its result, such as `*`";
                self.tolerated(if is_game {
                    fault.clone().with_better_help(help.into())
                } else {
                    fault.clone()
                })?;
            }
            block.push(statement);
        }
        Ok((block, None))
    }

    fn is_at_shadowed_argument(&self, is_users: impl Fn(&str) -> bool) -> bool {
        let rest = self.visible();
        let after_first = &rest[self.first_word.map_or(0, str::len).min(rest.len())..];
        leading_word(after_first.trim_start()).is_some_and(|second| {
            matches!(second, "all" | "table" | "sheet" | "trainer" | "handout" | "fails" | "game")
                && is_users(second)
        }) && matched(Rule::shadowed_argument, rest).is_some()
    }

    fn is_at_continuation(&self) -> bool {
        let rest = &self.text[self.offset..];
        matched(Rule::note_opening, rest).or_else(|| matched(Rule::continuation, rest)).is_some()
    }

    /// The parser sees no more than one statement may hold, which bounds its memory.
    fn visible(&self) -> &'t str {
        &self.text[self.offset..self.text.floor_char_boundary(self.offset + limits::GAME_BYTES)]
    }

    fn read(&mut self, rule: Rule) -> Result<Node<'t>> {
        let start = self.offset;
        let rest = self.visible();
        let end = start + rest.len();
        let parsed = parse(rule, rest, start);
        let reached = match &parsed {
            Ok(node) => node.span().end,
            Err(error) => error.span().map_or(start, |span| span.end),
        };
        if end < self.text.len() && self.text[reached..end].trim_start().is_empty() {
            let error = Error::size_limit("this statement is too long", limits::GAME_BYTES);
            return Err(error.at((start..start).into()));
        }
        self.offset = reached;
        let node = parsed?;
        self.pieces.iter_mut().for_each(|pieces| pieces.push(Piece { rule, start }));
        self.has_ended_last =
            node.find(Rule::statement_end).is_none_or(|end| !end.text().is_empty());
        Ok(node)
    }
}

fn unclosed(opening: &Phrase) -> Error {
    let help = match opening.blocks.len() {
        0 => "each `do` needs one, after `;` or on a line of its own",
        _ => "each `do` needs one, so `else if` needs two",
    };
    Error::new(ErrorKind::Incomplete, "this block has no `end`")
        .at(opening.text.span)
        .with_help(help)
}

pub fn leading_word(text: &str) -> Option<&str> {
    let word = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    word.filter(|word| !word.is_empty() && !word.starts_with(char::is_numeric))
}

fn build(node: &Node) -> Result<Spanned<Statement>> {
    Ok(node.spanned(match node.rule() {
        Rule::fen | Rule::rows => Statement::Board(board::literal(node)?),
        Rule::epd_record => Statement::Record(pgn::epd(node)?),
        Rule::pgn_game => Statement::Game(pgn::game(node)),
        Rule::move_line => Statement::Moves(movetext::items(node, 0)),
        Rule::more_moves => Statement::MoreMoves(movetext::items(node, 0)),
        Rule::expression => Statement::Expression(expression::build(node)?),
        _ => Statement::Command(command::build(node)?),
    }))
}
