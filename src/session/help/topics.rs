//! What `help` and the manual say of a command, a form or a clause.

use crate::session::commands::Command;

pub struct Topic {
    pub usage: &'static str,
    /// Words that people try for it, with spaces between. They lead to it, but do not run it.
    pub also: &'static str,
    pub summary: &'static str,
    /// A program, and what it prints in a new session. `None` where it needs a file or a screen.
    pub example: Option<(&'static str, &'static str)>,
}

impl Topic {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Command::all().map(|command| &command.topic).chain(Self::forms())
    }

    /// Those that are no commands.
    pub fn forms() -> impl Iterator<Item = &'static Self> {
        FORMS.iter().chain(CLAUSES)
    }

    /// The first word of the usage that is no placeholder.
    pub fn name(&self) -> &'static str {
        let is_literal = |word: &&str| word.starts_with(char::is_lowercase);
        self.usage.split([' ', '(']).find(is_literal).unwrap_or(&self.usage[..1])
    }
}

/// What is syntax, rather than a command or a name.
pub const FORMS: &[Topic] = &[
    Topic {
        usage: "any s in S: C",
        also: "exists",
        summary: "C holds for some square s of S. `any move: C` asks after each legal move.",
        example: Some(("any s in N: attacks(s) & f3", "true")),
    },
    Topic {
        usage: "every s in S: C",
        also: "forall",
        summary: "C holds for each square s of S. `every move: C` asks after each legal move.",
        example: Some(("every move: not check", "true")),
    },
    Topic {
        usage: "which s in S: C",
        also: "",
        summary: "The squares of S for which C holds. `which move: C` gives the moves.",
        example: Some(("f3 e5 g4; which move: mate", "Qh4#")),
    },
    Topic {
        usage: "sum s in S: E",
        also: "",
        summary: "The sum of E over the squares of S, passing over none. `sum move: E` asks after each legal move, and `min` and `max` go the same way.",
        example: Some(("sum s in N: count(attacks(s))", "6")),
    },
    Topic {
        usage: "none",
        also: "null nil missing",
        summary: "A value that is missing. `E == none` and `E != none` ask for that; any other comparison with it is false, and arithmetic passes it on.",
        example: Some(("print clock == none, clock < 5", "true false")),
    },
    Topic {
        usage: "branch",
        also: "",
        summary: "`any branch: C`, `every branch: C` and `which branch: C` ask after each recorded continuation, which keeps its own future.",
        example: Some(("e4 e5 (d5 exd5) (c5); goto 1; which branch: next(capture)", "d5")),
    },
    Topic {
        usage: "after MOVES: E",
        also: "",
        summary: "E once those moves are played, with the board untouched.",
        example: Some(("after f3 e5 g4 Qh4: mate", "true")),
    },
    Topic {
        usage: "without S: E",
        also: "economy",
        summary: "E with the men on S gone, and the board untouched.",
        example: Some(("without e2: count(moves)", "29")),
    },
    Topic {
        usage: "played MOVE",
        also: "",
        summary: "The move just played, by either side, fits all that is written.",
        example: Some(("e4 d5 exd5; played exd5", "true")),
    },
    Topic {
        usage: "if C: A else E",
        also: "",
        summary: "A if C holds, and otherwise E.",
        example: Some(("if check: 1 else 2", "2")),
    },
    Topic {
        usage: "A then C",
        also: "",
        summary: "A held one ply ago, and C holds now.",
        example: Some(("e4 e5; played e4 then played e5", "true")),
    },
    Topic {
        usage: "S in S",
        also: "",
        summary: "The first set is not empty, and lies within the second.",
        example: Some(("[b1 g1] in N", "true")),
    },
    Topic {
        usage: "T contains T",
        also: "like includes",
        summary: "The first text holds the second, in any letter case.",
        example: Some(("\"Carlsen\" contains \"carl\"", "true")),
    },
    Topic {
        usage: "T matches T",
        also: "regexp",
        summary: "The text fits a regular expression.",
        example: Some(("\"B90\" matches \"^B[2-9]\"", "true")),
    },
    Topic {
        usage: "@Name",
        also: "",
        summary: "A tag's text, or \"\". Where a number is wanted it is its leading number, unless it is a name or the result. One that ends in Date compares as a date with 2019-06-01, 2019-06 or 2019.",
        example: Some(("e4 1-0; @Result", "1-0")),
    },
    Topic {
        usage: "lone ROWS",
        also: "",
        summary: "Reads eight rows in which K is the black king and p r n b Q are White's. Black is to move.",
        example: Some((
            "lone K......./..Q...../......../......../......../......../......../........; verdict",
            "Stalemate",
        )),
    },
];

/// Words that have a meaning only in a search.
pub const CLAUSES: &[Topic] = &[
    Topic {
        usage: "all",
        also: "",
        summary: "Right after the command, takes every matching position rather than each game's first.",
        example: None,
    },
    Topic {
        usage: "where C",
        also: "having",
        summary: "The matches are the positions at which C holds. Without it, each game matches at its first position.",
        example: None,
    },
    Topic {
        usage: "sort by E [ascending], ...",
        also: "order ranking",
        summary: "Takes each game's matching ply with the highest E, and lists the highest first; or the lowest. Further keys break ties. What is missing comes last. Groups are sorted by their columns, or by aggregates.",
        example: None,
    },
    Topic {
        usage: "unique [by E, ...]",
        also: "duplicates doubles dedup",
        summary: "After `filter`, keeps the richest of the games with the same first position, main line and surnames. Under 20 plies, the date, round and result must agree too. `by` compares those values in place of all but the moves.",
        example: None,
    },
    Topic {
        usage: "limit N [per E]",
        also: "top",
        summary: "Gives the first N rows, even if they do not fit the screen; with `per`, the first N for each value of E. For groups, `min N` first leaves out those with fewer than N matches.",
        example: None,
    },
    Topic { usage: "E as NAME", also: "", summary: "Names a column.", example: None },
    Topic {
        usage: "sum(E)",
        also: "",
        summary: "In a column of `tally` or `stats`, the sum over the group. Every aggregate passes over none, and can be computed with, as in `sum(E) / count`.",
        example: None,
    },
    Topic {
        usage: "mean(E)",
        also: "avg average",
        summary: "The mean over a group. As a whole column it shows one decimal.",
        example: None,
    },
    Topic {
        usage: "median(E)",
        also: "",
        summary: "The middle value of a group, or the mean of the two in the middle.",
        example: None,
    },
    Topic {
        usage: "quantile(E, share)",
        also: "",
        summary: "The value that lies such a share, from 0 to 1, of the way through a group's sorted values. Between two, it is on the line from one to the other.",
        example: None,
    },
    Topic {
        usage: "distinct(E)",
        also: "nunique",
        summary: "How many different values a group has, missing ones aside.",
        example: None,
    },
    Topic {
        usage: "percent(C)",
        also: "percentage share",
        summary: "The share of a group's matches at which C holds. It passes over those at which C is undecided for want of a value.",
        example: None,
    },
    Topic {
        usage: "each(S)",
        also: "",
        summary: "As a column of `tally` or `stats`, puts the match into a group for each square of S. A terminal draws the counts on a board.",
        example: None,
    },
];
