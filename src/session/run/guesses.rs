//! A whole statement that would work, for one that was a guess at the language. Each candidate is
//! checked, so what is offered has no fault that checking can find.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::inspection::Inspection;
use super::testing::Silence;
use super::{Executor, Purpose};
use crate::chess::Tags;
use crate::error::{Error, ErrorKind};
use crate::lookup::Opening;
use crate::query::Builtin;
use crate::session::commands::Argument;
use crate::session::{Command, Script, Session, Topic, vocabulary};
use crate::source::{Source, Span, Spanned};
use crate::syntax::{Lexeme, Statements, leading_word, lexemes, text_literal};
use crate::words::{is_among, nearest};

const LONGEST_STATEMENT: usize = 300;
const MOST_CHANGES: usize = 6;
const MOST_CHECKS: usize = 100;

/// How other programs put things, applied in this order and in any letter case. Texts are hidden as
/// `"0"`, `"1"` and so on meanwhile, and `<0>` brings one back without its quotes.
const IDIOMS: &[(&str, &str)] = &[
    // python-chess
    (r"^(\w+ *= *)?chess\.Board\( *\)$", "new"),
    (r#"^(\w+ *= *chess\.Board|(board\.)?(push|push_san|push_uci|set_fen))\("(\d+)"\)$"#, "<$4>"),
    (r"\b(board|chess|game)\.(is_)?|\bis_|\( *\)", ""),
    (r#"\bheaders\["(\d+)"\]"#, "@<$1>"),
    (r"^(var +)?([a-z_]\w*) *= *([^=].*)", "let $2 = $3"),
    (r"^for (\w+) in (legal_)?moves *(do|:)$", "for move do print san; end"),
    (r"^for (\w+ in )?matches do\b", "for match do"),
    (r"^for move in moves do\b", "for move do"),
    (r"^(if|while) matches do\b", "$1 count(matches) > 0 do"),
    (r"\brange\((\d+), *(\d+)\)", "$1..$2 - 1"),
    (r"\brange\((\d+)\)", "0..$1 - 1"),
    (r"^((for|while) [^:]*): *(.+)", "$1 do $3; end"),
    (r" *&& *", " and "),
    (r" *\|\| *", " or "),
    (r"(^|[ (])!([a-z(])", "${1}not $2"),
    // SQL
    (r"\bwhere\b", "where"),
    (r"\blimit\b", "limit"),
    (r" +from +(games|\w+\.pgn)\b", ""),
    (r"^select +count\(\*\),?", "tally"),
    (r", *count\(\*\)", ""),
    (
        r"^(select|tally) +(\w+\(.*?) +group +by +([\w@, ]+?)( +(having|order|limit)\b|$)",
        "tally $3, $2$4",
    ),
    (r"^tally( +where .*?|) +group +by +([\w@, ]+?)( +(having|order|limit)\b|$)", "tally $2$1$3"),
    (r"^(select|tally)\b(.*?) +group +by +[\w@, ]+?( +(having|order|limit)\b|$)", "tally$2$3"),
    (r"^select +distinct\b", "tally"),
    (r"^select +\*", "list"),
    (r"\bhaving +count\(\*\) *>= *", "min "),
    (r"\bcount\(\*\)", "count"),
    (r"\b(order|sorted) +by\b", "sort by"),
    (r" +desc(ending)?\b", ""),
    (r" +asc\b", " ascending"),
    (r"\btop +(\d+)$", "limit $1"),
    (r"<>", "!="),
    (r"\bis +not +null\b", "!= none"),
    (r"\bis +null\b", "== none"),
    (r"([\w@]+) +between +(\S+) +and +(\S+)", "$1 >= $2 and $1 <= $3"),
    (r#"\blike +"(\d+)""#, r#"contains "%$1""#),
    // CQL
    (r"^cql *\( *input +(\S+?) *\)$", "open $1"),
    (r"^cql +", "find "),
    (r"\bresult +(1-0|0-1|1/2-1/2)", "@Result == $1"),
    // Search boxes and menus
    (r#"\bwhite *(==?|:|contains| ) *("|(?-i:[A-Z])\p{L}{2})"#, "@White contains $2"),
    (r#"\bblack *(==?|:|contains| ) *("|(?-i:[A-Z])\p{L}{2})"#, "@Black contains $2"),
    (r"\b(player|opponent|opening|event|site) *[=:] *([^= ])", "$1 contains $2"),
    (r#"\b(player|opponent|opening|event|site) +("|(?-i:[A-Z])\p{L}{2})"#, "$1 contains $2"),
    (r"\bwhite (wins|won)\b", "@Result == 1-0"),
    (r"\bblack (wins|won)\b", "@Result == 0-1"),
    (r"= *(1-0|0-1|1/2-1/2)", r#"= "'$1""#),
    (r"\byear\b", "@Date"),
    (r"^(find|search) +games +(by|of|with|where) +", "find "),
    (
        r"^(fen|setup|set|position( fen)?|load|import|play|move|push) +((\w+/){7}.*|(?-i:[KQRBN]?[a-h]?x?[a-h][1-8]|O-O).*)",
        "$3",
    ),
    (r"^(load|open|show) +(game +)?(\d+)$", "game $3"),
    (r"^(show|list) +(games|matches|all)$", "list"),
    (r"^(new|flip|show|clear|reset|annotate|view) +(game|board)$", "$1"),
    (r"^(goto|go to|go|jump) +(move +)(\d+)$", "goto $3."),
    (r"^(analy[sz]e|annotate|go) +(\d+)$", "$1 depth $2"),
    (r"^(solve +)?mate +in +(\d+)$", "solve #$2"),
    (r"\bmate +in +(\d+)", "mate_in($1)"),
    (r"^put +([wb]?[kqrbnp]) +(on +)?([a-h][1-8])$", "put $1$3"),
    (r"^(\?|h|--help)$", "help"),
    (r"^sort by\b", "list sort by"),
    (r"^(explore|tree) +((?-i:[KQRBN]?[a-h]?x?[a-h][1-8]).*)", "$2; explore"),
    (r"^:q$", "quit"),
];

/// A statement that is yet to be checked.
struct Candidate {
    text: String,
    /// Whether all that has changed is spelling.
    is_respelled: bool,
}

impl Session {
    /// The same for a search's condition, as the command line gives it.
    pub(crate) fn condition_meant(&mut self, condition: &str) -> Option<String> {
        let script = &Script::inline(Source::new("find", ""));
        let meant = self.executor(script, &mut Silence).meant(&format!("find {condition}"))?;
        meant.text.strip_prefix("find ").map(String::from)
    }
}

impl Executor<'_> {
    /// For an error of the statement that has last been read.
    pub(super) fn with_retry(&mut self, error: Error, statements: &Statements) -> Error {
        let is_own = error.source_name() == Some(self.script.source.name());
        if self.purpose != Purpose::Real || statements.is_in_block() || error.is_stop() || !is_own {
            return error;
        }
        let rest = &self.script.source.text()[statements.start()..];
        let Some(Ok(statement)) = Statements::new(rest).for_tools().next(|_| false) else {
            return error;
        };
        match self.meant(rest[statement.span.range()].trim_end()) {
            Some(Candidate { text, is_respelled: true }) => error.with_retry(text),
            Some(Candidate { text, .. }) => error.without_guess().with_retry(text),
            None => error,
        }
    }

    fn meant(&mut self, text: &str) -> Option<Candidate> {
        if text.len() > LONGEST_STATEMENT || text.contains('\n') {
            return None;
        }
        let fault = self.first_fault(text).filter(|it| it.kind() != ErrorKind::Limit)?;
        let (translated, mut checks) = (translated(text), 0);
        let first =
            (translated != text).then_some(Candidate { text: translated, is_respelled: false });
        let mut candidates = first.into_iter().chain(self.candidates(text, &fault));
        candidates.find_map(|candidate| self.mended(candidate, MOST_CHANGES, &mut checks))
    }

    fn mended(
        &mut self,
        candidate: Candidate,
        changes: usize,
        checks: &mut usize,
    ) -> Option<Candidate> {
        *checks += 1;
        if changes == 0 || *checks > MOST_CHECKS || candidate.text.trim().is_empty() {
            return None;
        }
        let Some(fault) = self.first_fault(&candidate.text) else { return Some(candidate) };
        self.candidates(&candidate.text, &fault).into_iter().find_map(|mut next| {
            next.is_respelled &= candidate.is_respelled;
            self.mended(next, changes - 1, checks)
        })
    }

    fn first_fault(&mut self, text: &str) -> Option<Error> {
        let (script, mut inspection) =
            (self.script.with_source(Source::new("guess", text)), Inspection::of_input());
        let (checkpoint, flow) = (self.state.checkpoint(), self.flow);
        let outcome = self.within(&script, Some(&mut Silence), |inner| {
            inner.purpose = Purpose::Preview;
            inspection.program(inner, &mut Statements::new(text).for_tools(), drop)
        });
        self.state.roll_back(checkpoint);
        self.flow = flow;
        // The state of the board is no fault of wording.
        let is_of_wording = |fault: &Error| fault.kind() != ErrorKind::Value;
        outcome.err().or(inspection.faults.into_iter().find(is_of_wording))
    }

    /// One change each, the likeliest first.
    fn candidates(&self, text: &str, fault: &Error) -> Vec<Candidate> {
        let span =
            fault.span().filter(|_| fault.source_name() == Some("guess")).unwrap_or_default();
        let word = leading_word(&text[span.start..]).unwrap_or(&text[span.range()]);
        let at = Span::from(span.start..span.start + word.len());
        let first = leading_word(text).unwrap_or_default();
        let rest = text[first.len()..].trim();
        let is_plain_word = leading_word(word).is_some() && !self.state.names.contains(word);
        let replaced =
            |span: Span, new: &str| format!("{}{new}{}", &text[..span.start], &text[span.end..]);

        let mut by_meaning = Vec::new();
        let is_call = rest.starts_with('(') && Builtin::named(first).is_some();
        if !is_call && !self.state.names.contains(first) && Command::named(first).next().is_none() {
            by_meaning.extend(
                commands_for(first).map(|command| format!("{command} {rest}").trim_end().into()),
            );
        }
        if is_plain_word && fault.help().is_some_and(|help| help.contains(&text_literal(word))) {
            by_meaning.push(replaced(at, &text_literal(word)));
        }
        if is_plain_word && nearest(word, self.state.names.iter()).is_none() {
            by_meaning.extend(words_for(word).into_iter().map(|new| replaced(at, &new)));
        }
        if word == "=" || word.starts_with('=') && !word.starts_with("==") {
            by_meaning.push(replaced((at.start..at.start + 1).into(), "=="));
        }
        if Command::named(first).any(|it| it.argument(0) == Argument::Path)
            && rest.contains('.')
            && !rest.contains(['"', '\''])
        {
            by_meaning.push(format!("{first} {}", text_literal(rest)));
        }
        by_meaning
            .extend(text_span(text).map(|span| replaced(span, &text_literal(&text[span.range()]))));

        let is_unknown = is_plain_word && fault.kind() == ErrorKind::Name;
        let misspelled = [(Span::from(0..first.len()), first)]
            .into_iter()
            .filter(|_| !is_unknown && fault.kind() == ErrorKind::Syntax);
        let misspelled = misspelled.chain(is_unknown.then_some((at, word)));
        let respelled = misspelled.filter_map(|(span, word)| {
            Some(replaced(span, self.name_like(word).filter(|&it| it != word)?))
        });
        let respelled = respelled.map(|text| Candidate { text, is_respelled: true });

        let searches = ["find", "filter"].contains(&first).then(|| conditions_for(rest));
        let searches =
            searches.into_iter().flatten().map(|condition| format!("{first} {condition}"));
        let is_proper = rest.starts_with(|letter: char| !letter.is_lowercase());
        let (early, mut late): (Vec<_>, Vec<_>) = searches.partition(|_| is_proper);
        if fault.kind() == ErrorKind::Syntax && is_plain_word && at.start > first.len() {
            let gap = Span::from(text[..at.start].trim_end().len()..at.start);
            let joints: &[_] =
                if Command::named(first).any(|it| it.name() == "find" || it.name() == "filter") {
                    &[" and "]
                } else {
                    &[", ", " and "]
                };
            late.extend(joints.iter().map(|joint| replaced(gap, joint)));
        }
        let meant = |text| Candidate { text, is_respelled: false };
        let candidates = by_meaning
            .into_iter()
            .chain(early)
            .map(meant)
            .chain(respelled)
            .chain(late.into_iter().map(meant));
        candidates.filter(|candidate| candidate.text != text).collect()
    }
}

fn translated(statement: &str) -> String {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        IDIOMS.iter().map(|(pattern, _)| regex(&format!("(?i){pattern}"))).collect()
    });
    static HIDDEN: LazyLock<Regex> = LazyLock::new(|| regex(r#""(%?)(\d+)"|<(\d+)>|"'"#));
    let (mut hidden, mut texts, mut from) = (String::new(), Vec::new(), 0);
    for lexeme in lexemes(statement) {
        if let Lexeme::Text { is_closed: true } = lexeme.node {
            hidden += &format!("{}\"{}\"", &statement[from..lexeme.span.start], texts.len());
            texts.push(&statement[lexeme.span.range()]);
            from = lexeme.span.end;
        }
    }
    hidden += &statement[from..];
    let apply = |text: String, (pattern, (_, new)): (&Regex, &(_, &str))| {
        pattern.replace_all(&text, *new).into_owned()
    };
    let hidden = PATTERNS.iter().zip(IDIOMS).fold(hidden, apply);
    let restore = |found: &Captures| {
        let number = found.get(2).or(found.get(3)).and_then(|it| it.as_str().parse::<usize>().ok());
        match number.and_then(|number| texts.get(number)) {
            Some(text) if found.get(3).is_some() => text[1..text.len() - 1].to_owned(),
            Some(text) if &found[1] == "%" => text.replace('%', ""),
            Some(text) => (*text).to_owned(),
            None => found[0].replace('\'', ""),
        }
    };
    HIDDEN.replace_all(&hidden, restore).into_owned()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is sound")
}

/// How a statement might begin instead.
fn commands_for(word: &str) -> impl Iterator<Item = String> {
    let small = word.to_lowercase();
    let named =
        Command::named(&small).next().or(Command::meant_by(word)).map(|it| it.name().into());
    let place = match small.as_str() {
        "start" | "home" | "beginning" | "rewind" => Some("goto start".into()),
        "end" => Some("goto end".into()),
        _ => None,
    };
    named.into_iter().chain(place)
}

/// What a word in an expression might be instead.
fn words_for(word: &str) -> Vec<String> {
    let is_tag = |tag: &&&str| tag.eq_ignore_ascii_case(&word.replace('_', ""));
    let builtin = Builtin::meant_by(word).map(|it| it.name.to_owned());
    let topic = Topic::forms().find(|it| is_among(word, it.also)).map(|it| it.name().to_owned());
    let tag = Tags::USUAL.iter().find(is_tag).map(|tag| format!("@{tag}"));
    let small = (word.len() > 1 && word.contains(char::is_uppercase)).then(|| word.to_lowercase());
    // Only a word of the language is worth having in small letters.
    let is_known = |small: &String| {
        let is_name = matches!(lexemes(small)[..], [Spanned { node: Lexeme::Name, .. }]);
        !is_name || vocabulary().any(|known| known == small)
    };
    builtin.into_iter().chain(topic).chain(tag).chain(small.filter(is_known)).collect()
}

/// Words after a comparison that may be a text without its quotes.
fn text_span(statement: &str) -> Option<Span> {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?:==|!=|contains) *(\p{Lu}[\p{L}\d'-]+(?:,? \p{Lu}[\p{L}'-]*\p{Ll})*)")
    });
    Some(WORDS.captures(statement)?.get(1)?.range().into())
}

/// What a search box would make of some words.
fn conditions_for(words: &str) -> Vec<String> {
    static KINDS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
        [
            r"^[A-Ea-e]\d\d$",
            r"^\d{4}$",
            r"^(1-0|0-1|1/2-1/2)$",
            r"^(\w+/){7}|^(1\. *)?\S+[1-8] .*[1-8]$",
            r"^\S*[1-8O](=.)?[+#]?$",
            r"^[\p{L}', .-]+$",
        ]
        .map(regex)
    });
    let words = words.trim_matches('"');
    let each = |name: &str, words: &str| {
        let words = words.split([' ', ',']).filter(|word| !word.is_empty());
        words
            .map(|word| format!("{name} contains {}", text_literal(word)))
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let is_prose = || !words.split(' ').any(|word| vocabulary().any(|known| known == word));
    let condition = |kind| match kind {
        0 => Some(format!("eco == \"{}\"", words.to_uppercase())),
        1 => Some(format!("@Date == {words}")),
        2 => Some(format!("@Result == \"{words}\"")),
        3 => Some(format!("at({})", text_literal(words))),
        4 => Some(format!("played {words}")),
        _ if !is_prose() => None,
        _ if Opening::is_family(words) => Some(format!("family contains {}", text_literal(words))),
        _ => Some(match [" vs ", " vs. ", " - "].iter().find_map(|it| words.split_once(it)) {
            Some((one, other)) => {
                format!("{} and {}", each("player", one), each("opponent", other))
            }
            None => each("player", words),
        }),
    };
    (0..KINDS.len()).filter(|&kind| KINDS[kind].is_match(words)).filter_map(condition).collect()
}
