//! What `help` says of each word.

pub(super) mod topics;

use std::cmp::Reverse;
use std::collections::HashSet;

use super::commands::{Command, SECTIONS};
use crate::chess::Piece;
use crate::error::{Error, ErrorKind, Result};
use crate::query::{BUILTINS, Builtin, Names, PRELUDE, PreludeName};
use crate::syntax::ast::Name;
use crate::words::{is_among, nearest, quoted, wrap};
use topics::{CLAUSES, FORMS, Topic};

const TOUR: &str = include_str!("tour.txt");

const OPERATORS: &str = "\
From loosest to tightest:  then   or   and   not   == != < <= > >= in contains matches
                           |   &   + -   * / // %   ~ - (before a value)
On sets, | is union, & is intersection, - is difference and ~ is complement.
/ is exact, and // drops the fraction.";

const PIECES: &str = "\
K Q R B N P and k q r b n p
  Where White's and Black's pieces of that kind stand. Nf3 is N & f3.";

/// Every word of the language that `help` can explain.
pub fn vocabulary() -> impl Iterator<Item = &'static str> {
    let builtins = Builtin::all().map(|builtin| builtin.name);
    Topic::all().map(Topic::name).chain(builtins).chain(PRELUDE.words())
}

/// The commands of a first visit, and those that few will ever need.
const EVERYDAY: &str =
    "open find list game load save view back forward analyse explore new undo help quit";
const RARE: &str = "notation encoding index map option diff seed perft divide";

/// With no word, a tour.
pub fn help(words: &[&Name], names: &Names) -> Result<String> {
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return Ok(TOUR.trim_end().into());
    };
    let words: Vec<_> = words.iter().map(|word| word.node.trim_matches('"')).collect();
    let asked = &words.join(" ");
    let page = || page_of(asked, names).or_else(|| command_page(asked));
    page().or_else(|| fitting_entries(&words)).ok_or_else(|| {
        let suggestion = nearest(asked, vocabulary()).map(|name| format!("did you mean `{name}`?"));
        Error::new(ErrorKind::Name, format!("there is no help on {}", quoted(asked)))
            .at(first.span.to(last.span))
            .with_any_help(suggestion)
            .with_help("`help commands` and `help names` list what there is")
    })
}

/// That of the user's name, or of a word of the language.
pub fn page_of(word: &str, names: &Names) -> Option<String> {
    let own = |definition: String| match names.comment(word) {
        Some(comment) => format!("{definition}\n  {}", comment.replace('\n', "\n  ")),
        None => definition,
    };
    names.describe(word).map(own).or_else(|| explain(word))
}

/// For one of several words, such as `save table`.
fn command_page(words: &str) -> Option<String> {
    let topic = Topic::all().find(|topic| topic.usage.starts_with(&format!("{words} ")))?;
    Some(page(topic.usage, topic.summary, topic.example))
}

/// Those that have the most of the words in their text. The ones that people call so come first.
fn fitting_entries(words: &[&str]) -> Option<String> {
    let topics = Topic::all().map(|it| (it.usage.to_owned(), it.also, it.summary));
    let builtins = Builtin::all().map(|it| (it.signature(), it.also, it.summary));
    let defined = PRELUDE
        .words()
        .map(|name| (name.into(), "", PRELUDE.names.comment(name).unwrap_or_default()));
    let has = |text: &str, word: &str| {
        let (text, word) = (text.to_lowercase(), word.to_lowercase());
        let stem = word.strip_suffix('s').unwrap_or(&word);
        stem.len() > 2
            && text.split(|it: char| !it.is_alphanumeric()).any(|own| own.starts_with(stem))
    };
    let mut entries: Vec<_> = (topics.chain(builtins).chain(defined))
        .map(|(usage, also, summary)| {
            let text = format!("{usage} {summary}");
            let is_called = |word: &&&str| is_among(word, also);
            let fitting = words.iter().filter(|word| is_called(word) || has(&text, word)).count();
            (fitting, words.iter().filter(is_called).count(), page(&usage, summary, None))
        })
        .collect();
    let most = entries.iter().map(|entry| entry.0).max().filter(|&most| most > 0)?;
    entries.retain(|entry| entry.0 == most);
    entries.sort_by_key(|entry| Reverse(entry.1));
    Some(entries.into_iter().map(|entry| entry.2).collect::<Vec<_>>().join("\n\n"))
}

fn explain(word: &str) -> Option<String> {
    let word = match word {
        "commands" => return Some(command_list()),
        "patterns" => {
            return Some(listing("Patterns", PRELUDE.patterns.iter().map(PreludeName::word)));
        }
        "names" => return Some(name_list()),
        "and" | "or" | "not" | "operators" => return Some(OPERATORS.into()),
        "else" => "if",
        "do" | "end" | "blocks" | "match" | "loop" => "for",
        "fails" => "assert",
        "by" | "ascending" => "sort",
        "date" | "dates" => "days",
        "per" => "limit",
        "games" | "wins" | "draws" | "losses" | "points" | "performance" => "stats",
        "off" => "filter",
        "move" => "which",
        "pin" | "pins" => "pinned",
        _ if word.starts_with('@') => "@",
        _ if !word.is_empty() && word.chars().all(|letter| "=!<>|&+-*/%~".contains(letter)) => {
            return Some(OPERATORS.into());
        }
        _ if Piece::is_letter(word) => return Some(PIECES.into()),
        other => other,
    };
    let topic_page = |topic: &Topic| page(topic.usage, topic.summary, topic.example);
    let pages = |topics: &mut dyn Iterator<Item = &Topic>| {
        let pages: Vec<_> = topics.map(topic_page).collect();
        (!pages.is_empty()).then(|| pages.join("\n\n"))
    };
    let builtin = || {
        Builtin::named(word)
            .map(|found| page(&found.signature(), found.summary, Some(found.example)))
    };
    let owners = || Command::all().filter(|command| command.has_word(word));
    pages(&mut Topic::all().filter(|topic| topic.name() == word))
        .or_else(builtin)
        .or_else(|| prelude_page(word))
        .or_else(|| pages(&mut Command::named(word).map(|command| &command.topic)))
        .or_else(|| pages(&mut owners().map(|command| &command.topic)))
}

fn prelude_page(word: &str) -> Option<String> {
    let definition = PRELUDE.names.describe(word)?;
    let mut page = page(&definition, PRELUDE.names.comment(word)?, None);
    if PRELUDE.has_helper_in(&definition) {
        page += "\n  `help` shows the names that begin with _ too.";
    }
    if let Some(tested) = PRELUDE.all().find(|it| it.name == word) {
        page += &format!("\n\n  > {}", tested.test.join("\n  > "));
    }
    Some(page)
}

fn page(signature: &str, summary: &str, example: Option<(&str, &str)>) -> String {
    let mut page = format!("{signature}\n  {}", wrap(summary, 76).join("\n  "));
    if let Some((program, printed)) = example {
        page += &format!("\n\n  > {program}");
        page.extend(printed.lines().map(|line| format!("\n  {line}")));
    }
    page
}

fn command_list() -> String {
    let section = |(heading, tables): &(&str, &[&[Command]])| {
        let mut names: Vec<_> = tables.iter().copied().flatten().map(Command::name).collect();
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        listing(
            heading,
            names.into_iter().filter(|name| !is_among(name, EVERYDAY) && !is_among(name, RARE)),
        )
    };
    let [first, last] = [("Everyday", EVERYDAY), ("For specialists", RARE)]
        .map(|(heading, words)| listing(heading, words.split(' ')));
    [first]
        .into_iter()
        .chain(SECTIONS.iter().map(section))
        .chain([last])
        .collect::<Vec<_>>()
        .join("\n")
}

fn name_list() -> String {
    let builtins = BUILTINS
        .iter()
        .map(|(heading, table)| listing(heading, table.iter().map(|found| found.name)));
    let rest = [
        listing("Everyday", PRELUDE.everyday.iter().map(PreludeName::word)),
        listing("Forms", FORMS.iter().map(Topic::name)),
        listing("In searches", CLAUSES.iter().map(Topic::name)),
        listing("Patterns", PRELUDE.patterns.iter().map(PreludeName::word)),
    ];
    builtins.chain(rest).collect::<Vec<_>>().join("\n")
}

fn listing<'w>(heading: &str, words: impl Iterator<Item = &'w str>) -> String {
    let lines = wrap(&words.collect::<Vec<_>>().join(" "), 76);
    format!("{heading}\n  {}", lines.join("\n  "))
}
