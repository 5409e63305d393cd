//! Building the inputs of the three tasks.

use super::{board, movetext};
use crate::chess::BitBoard;
use crate::error::{Error, Result};
use crate::syntax::ast::{BoardLiteral, MoveItem, Movetext};
use crate::syntax::expression::square_set;
use crate::syntax::grammar::{Node, Rule, parse};
use crate::words::{counted, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Replay,
    Knights,
    Verdict,
}

#[derive(Clone, Debug)]
pub enum TaskInput {
    Records(Movetext),
    Knights(BitBoard),
    Board(BoardLiteral),
}

impl Task {
    pub fn parse(self, text: &str) -> Result<TaskInput> {
        let (rule, shape) = match self {
            Self::Replay => {
                (Rule::replay_task, "a count, then that many moves such as Pe2-e4 or 0-0")
            }
            Self::Knights => (Rule::knights_task, "a count, then that many squares such as a1"),
            Self::Verdict => (Rule::verdict_task, "8 rows of 8 squares"),
        };
        let with_shape = |error: Error| error.with_help(format!("the input is {shape}"));
        let node = parse(rule, text, 0).map_err(with_shape)?;
        if node.first().rule() == Rule::input_end {
            return Err(with_shape(Error::syntax("the input is empty")));
        }
        Ok(match self {
            Self::Replay => {
                check_count(&node, Rule::written_move, "move")?;
                let record = |mv: Node| mv.spanned(MoveItem::Move(movetext::move_text(&mv).node));
                TaskInput::Records(node.all(Rule::written_move).map(record).collect())
            }
            Self::Knights => {
                check_count(&node, Rule::listed_square, "square")?;
                TaskInput::Knights(square_set(&node))
            }
            Self::Verdict => TaskInput::Board(board::lone(&node)?),
        })
    }
}

fn check_count(task: &Node, item: Rule, noun: &str) -> Result<()> {
    let found = task.all(item).count();
    match task.find(Rule::task_count) {
        Some(count) if count.text().parse() != Ok(found) => {
            let (said, found) = (quoted(count.text()), counted(found, noun));
            Err(Error::syntax(format!("the count is {said}, but it is followed by {found}"))
                .at(count.span())
                .with_help("correct the count, or leave it out"))
        }
        _ => Ok(()),
    }
}
