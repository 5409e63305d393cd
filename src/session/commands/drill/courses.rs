//! Which questions a drill asks, and in what order.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::quiz::{Identity, Question, Quiz, RULES, Reply, tell};
use crate::chess::{Color, Game, NodeId, Position, Visit, color_name};
use crate::error::{Error, Result};
use crate::ops::{DrillLog, Fetched, Puzzle};
use crate::session::commands::searching::{latest_matches, load_match};
use crate::session::run::{Executor, Purpose};
use crate::session::state::open_games::LatestSearch;
use crate::words::counted;

pub trait Course: Send {
    /// It says what leads up to the question.
    fn next(&mut self, quiz: &Quiz, executor: &mut Executor) -> Result<Option<Question>>;

    /// The reply to the latest question.
    fn take(&mut self, reply: Reply);

    fn finish(&self, quiz: &Quiz, executor: &mut Executor) -> Result<()>;
}

/// Has the quiz consult the book and keep its log.
fn repertoire(quiz: &mut Quiz, executor: &Executor) -> Result<Arc<Game>> {
    quiz.book = executor.state.settings.book.as_ref().map(|open| Arc::clone(&open.book));
    let path =
        executor.state.editor.homes.repertoire().filter(|_| executor.purpose == Purpose::Real);
    quiz.log = path.map(|path| DrillLog::beside(path, executor.interrupt)).transpose()?;
    Ok(Arc::new(executor.state.game().clone()))
}

fn heading(quiz: &Quiz, game: &Game, node: NodeId) -> String {
    quiz.recalled(game, node)
        .map_or("\nFrom the start:".into(), |moves| format!("\nAfter {moves}:"))
}

fn say_played(quiz: &Quiz, game: &Game, node: NodeId, executor: &mut Executor) -> Result<()> {
    let position = *game.line_to(game.parent(node)).last();
    let played = quiz.explained(game, node, &position);
    tell(&format!("{} plays {played}", color_name(position.turn())), executor.out)
}

fn finish_repertoire(game: &Game, quiz: &Quiz, executor: &mut Executor) -> Result<()> {
    let next_visit =
        quiz.log.as_ref().map(|log| next_visit(game, log)).filter(|text| !text.is_empty());
    [quiz.score()].into_iter().chain(next_visit).try_for_each(|text| executor.say(text))
}

/// A line is known by its first move that no earlier line has, and is drilled from there.
pub struct Lines {
    game: Arc<Game>,
    side: Color,
    pending: VecDeque<NodeId>,
    present: Option<Line>,
}

struct Line {
    first: NodeId,
    next: Option<NodeId>,
    is_missed: bool,
}

impl Lines {
    pub fn begin(side: Color, quiz: &mut Quiz, executor: &mut Executor) -> Result<Self> {
        let (game, cursor) = (repertoire(quiz, executor)?, executor.state.editor.cursor());
        if game.puzzle_start().is_some() && game.start().turn() == side {
            let message = format!("{} only sets this puzzle", color_name(side));
            let solver = color_name(!side).to_lowercase();
            return Err(Error::value(message).with_retry(format!("drill {solver}")));
        }
        let pending: VecDeque<_> = game.lines_to_learn(side, cursor).into();
        if pending.is_empty() {
            let message = format!("{} has no move to find from here on", color_name(side));
            return Err(Error::value(message).with_help("`goto start` goes back to the beginning"));
        }
        executor.say(format!("{}. {RULES}", counted(pending.len(), "line")))?;
        // A study's task is often told there.
        let introduction = game.notes(cursor).prose();
        if !introduction.is_empty() {
            tell(&introduction, executor.out)?;
        }
        Ok(Self { game, side, pending, present: None })
    }

    /// The person may choose an alternative whose line is still to come.
    fn question(&self, wanted: NodeId) -> Question {
        let siblings = self.game.children(self.game.parent(wanted)).iter().copied();
        let is_open =
            |&node: &NodeId| self.pending.contains(&node) && self.game.is_asked_of(self.side, node);
        Question::new(&self.game, wanted, siblings.filter(is_open).collect(), None)
    }
}

impl Course for Lines {
    fn next(&mut self, quiz: &Quiz, executor: &mut Executor) -> Result<Option<Question>> {
        let game = &*self.game;
        loop {
            match &mut self.present {
                None => {
                    let Some(first) = self.pending.pop_front() else { return Ok(None) };
                    executor.say(heading(quiz, game, game.parent(first)))?;
                    self.present = Some(Line { first, next: Some(first), is_missed: false });
                }
                &mut Some(Line { next: Some(node), .. }) if game.is_asked_of(self.side, node) => {
                    return Ok(Some(self.question(node)));
                }
                Some(line) if let Some(node) = line.next => {
                    say_played(quiz, game, node, executor)?;
                    line.next = game.children(node).first().copied();
                }
                &mut Some(Line { first, is_missed, .. }) => {
                    self.pending.extend(is_missed.then_some(first));
                    let again = if is_missed { " It will come round again." } else { "" };
                    executor.say(format!("End of the line.{again}"))?;
                    self.present = None;
                }
            }
        }
    }

    fn take(&mut self, reply: Reply) {
        let Some(line) = &mut self.present else { return };
        line.is_missed |= !reply.is_clean;
        if reply.node != reply.wanted {
            // The two change places. The alternative is the line to repeat, unless a miss before it must be too.
            if let Some(waiting) = self.pending.iter_mut().find(|first| **first == reply.node) {
                *waiting = reply.wanted;
            }
            if reply.wanted == line.first || !line.is_missed {
                line.first = reply.node;
            }
        }
        line.next = self.game.children(reply.node).first().copied();
    }

    fn finish(&self, quiz: &Quiz, executor: &mut Executor) -> Result<()> {
        finish_repertoire(&self.game, quiz, executor)
    }
}

pub struct DueMoves {
    game: Arc<Game>,
    pending: VecDeque<NodeId>,
}

impl DueMoves {
    /// `None` if nothing is due.
    pub fn begin(quiz: &mut Quiz, executor: &mut Executor) -> Result<Option<Self>> {
        let game = repertoire(quiz, executor)?;
        let log = quiz.log.as_ref().ok_or_else(|| {
            Error::value(
                "progress is kept beside a repertoire, and this game has not come from a file",
            )
            .with_help("`load` or `merge` the repertoire first")
        })?;
        let cards = cards(&game, log);
        if cards.is_empty() {
            return Err(Error::value("no side of this repertoire has been drilled yet")
                .with_help("begin with `goto start; drill white`, or `drill black`"));
        }
        let due = cards.iter().filter(|card| card.days_left(&game, log) == 0);
        let pending: VecDeque<_> = due.map(|card| card.nodes[0]).collect();
        if pending.is_empty() {
            return executor
                .say(format!("Nothing is due. {}", next_visit(&game, log)))
                .map(|()| None);
        }
        executor.say(format!("{} due. {RULES}", counted(pending.len(), "move")))?;
        Ok(Some(Self { game, pending }))
    }
}

impl Course for DueMoves {
    fn next(&mut self, quiz: &Quiz, executor: &mut Executor) -> Result<Option<Question>> {
        let Some(wanted) = self.pending.pop_front() else { return Ok(None) };
        executor.say(heading(quiz, &self.game, self.game.parent(wanted)))?;
        Ok(Some(Question::new(&self.game, wanted, Vec::new(), None)))
    }

    fn take(&mut self, reply: Reply) {
        self.pending.extend((!reply.is_clean).then_some(reply.wanted));
    }

    fn finish(&self, quiz: &Quiz, executor: &mut Executor) -> Result<()> {
        finish_repertoire(&self.game, quiz, executor)
    }
}

/// A position in which there is a move to find, by however many move orders.
struct Card {
    position: Position,
    nodes: Vec<NodeId>,
}

impl Card {
    fn days_left(&self, game: &Game, log: &DrillLog) -> i64 {
        let moves: Vec<_> = self.nodes.iter().map(|&node| game.move_to(node)).collect();
        (log.due(&self.position, &moves) - log.today).num_days()
    }
}

/// Those of the sides that have been drilled, in the order of the game's PGN.
fn cards(game: &Game, log: &DrillLog) -> Vec<Card> {
    let (mut cards, mut places) = (Vec::new(), HashMap::new());
    for visit in game.walk() {
        if let Visit::Move(node, position) = visit
            && log.has_drilled(position.turn())
            && game.is_worth_finding(node)
        {
            let place = *places.entry(position.key()).or_insert(cards.len());
            if place == cards.len() {
                cards.push(Card { position, nodes: Vec::new() });
            }
            cards[place].nodes.push(node);
        }
    }
    cards
}

fn next_visit(game: &Game, log: &DrillLog) -> String {
    let days: Vec<_> = cards(game, log).iter().map(|card| card.days_left(game, log)).collect();
    let Some(&soonest) = days.iter().min() else { return String::new() };
    let moves = counted(days.iter().filter(|&&days| days == soonest).count(), "move");
    match soonest {
        0 => format!("Still due: {moves}. drill due goes on."),
        1 => format!("Come back tomorrow for {moves}, with drill due."),
        _ => format!("Come back in {soonest} days for {moves}, with drill due."),
    }
}

pub struct Matches {
    search: Arc<LatestSearch>,
    /// The first is the one that is being asked.
    pending: VecDeque<usize>,
    passed_over: usize,
    /// One of Lichess's puzzles, which is asked to its end.
    present: Option<(Arc<Game>, Line)>,
}

impl Matches {
    pub fn begin(executor: &mut Executor) -> Result<Self> {
        let search = latest_matches(executor)?;
        executor.say(format!("{}. {RULES}", counted(search.matches.len(), "match")))?;
        Ok(Self {
            pending: (0..search.matches.len()).collect(),
            search,
            passed_over: 0,
            present: None,
        })
    }
}

impl Course for Matches {
    fn next(&mut self, quiz: &Quiz, executor: &mut Executor) -> Result<Option<Question>> {
        if let Some((game, Line { next: Some(reply), .. })) = &self.present {
            say_played(quiz, game, *reply, executor)?;
            let wanted = game.children(*reply)[0];
            let identity = Identity::Match(self.pending[0], wanted);
            return Ok(Some(Question::new(game, wanted, Vec::new(), Some(identity))));
        }
        while let Some(&index) = self.pending.front() {
            executor.interrupt.check()?;
            let (Fetched { loaded, .. }, node) = load_match(executor, self.search.matches[index])?;
            let Puzzle { game, answers, .. } = Puzzle::of(loaded.game, node);
            if let Some(&wanted) = answers.first() {
                let count = self.search.matches.len();
                executor.say(format!(
                    "\nMatch {} of {count}: {}",
                    index + 1,
                    game.tags().headline()
                ))?;
                let (game, line) =
                    (Arc::new(game), Line { first: wanted, next: None, is_missed: false });
                self.present = game.puzzle_start().map(|_| (Arc::clone(&game), line));
                return Ok(Some(Question::new(
                    &game,
                    wanted,
                    answers,
                    Some(Identity::Match(index, wanted)),
                )));
            }
            self.pending.pop_front();
            self.passed_over += 1;
        }
        Ok(None)
    }

    fn take(&mut self, reply: Reply) {
        let mut is_missed = !reply.is_clean;
        if let Some((game, line)) = &mut self.present {
            line.is_missed |= is_missed;
            is_missed = line.is_missed;
            let goes_on = |&next: &NodeId| !game.children(next).is_empty();
            line.next = game.children(reply.node).first().copied().filter(goes_on);
            if line.next.is_some() {
                return;
            }
        }
        let asked = self.pending.pop_front();
        self.pending.extend(asked.filter(|_| is_missed));
    }

    fn finish(&self, quiz: &Quiz, executor: &mut Executor) -> Result<()> {
        if self.passed_over > 0 {
            let matches = counted(self.passed_over, "match");
            executor.say(format!(
                "No good move follows {matches}. `find next(C)` stops a move sooner."
            ))?;
        }
        executor.say(quiz.score())
    }
}
