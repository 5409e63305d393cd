//! How other programs put things, and how tura does.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::syntax::{Lexeme, lexemes};

/// They apply in this order, in any letter case. Texts are hidden as `"0"`, `"1"` and so on meanwhile:
/// `<0>` brings one back without its quotes, and `"%0"` without SQL's wildcards. `NAME` is a word with
/// a capital, `MOVE` the start of a move, and `RESULT` a game's.
#[rustfmt::skip]
const IDIOMS: &[(&str, &str)] = &[
    // python-chess
    (r"^(\w+ *= *)?chess\.Board\( *\)$", "new"),
    (r#"^(\w+ *= *chess\.Board|(board\.)?(push|push_san|push_uci|set_fen))\("(\d+)"\)$"#, "<$4>"),
    (r"^(board\.)?push\w*\((MOVE)\)$", "$2"),
    (r"\bboard\.turn\b", "white_to_move"),
    (r"\b(board|chess|game)\.(is_)?|\bis_|\( *\)", ""),
    (r#"\bheaders\["(\d+)"\]"#, "@<$1>"),
    (r"^(var +)?([a-z_]\w*) *= *([^=].*)", "let $2 = $3"),
    (r"^for \w+ in (legal_)?moves *(do|:)$", "for move do print san; end"),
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
    (r"(^select|\bdistinct|\bby|,) *white\b( *,| +(from|where|order)\b|$)", "$1 @White$2"),
    (r"(^select|\bdistinct|\bby|,) *black\b( *,| +(from|where|order)\b|$)", "$1 @Black$2"),
    (r" +from +(games|\w+\.pgn)\b", ""),
    (r"^select +count\(\*\),?", "tally"),
    (r", *count\(\*\)", ""),
    (r"^select +((avg|sum|min|max)\()", "tally $1"),
    (r"^tally +(\w+\(.*?) +group +by +([\w@, ]+?)( +(having|order|limit)\b|$)", "tally $2, $1$3"),
    (r"^tally( +where .*?|) +group +by +([\w@, ]+?)( +(having|order|limit)\b|$)", "tally $2$1$3"),
    (r"^(select|tally)\b(.*?) +group +by +[\w@, ]+?( +(having|order|limit)\b|$)", "tally$2$3"),
    (r"^select +distinct\b", "tally"),
    (r"^select +\*", "list"),
    (r"\bhaving +count\(\*\) *>= *", "min "),
    (r"\bcount\(\*\)", "count"),
    (r"(\border +by +(.*, *)?[^ ,]+)( +limit\b|$)", "$1 asc$3"),
    (r"(\border +by +[^ ,]+),", "$1 asc,"),
    (r"\b(order|sorted) +by\b", "sort by"),
    (r" +desc(ending)?\b", ""),
    (r" +asc\b", " ascending"),
    (r"\btop +(\d+)$", "limit $1"),
    (r"<>", "!="),
    (r"\bis +not +null\b", "!= none"),
    (r"\bis +null\b", "== none"),
    (r"([\w@]+) +between +(\S+) +and +(\S+)", "$1 >= $2 and $1 <= $3"),
    (r"([\w@]+) +in +\(([^ ,]+), *([^ ,]+)\)", "($1 == $2 or $1 == $3)"),
    (r#"\blike +"(\d+)""#, r#"contains "%$1""#),
    // CQL
    (r"^cql *\( *input +(\S+?) *\)$", "open $1"),
    (r"^cql +", "find "),
    (r"\bflipcolor +([^ (]\S*)", "either($1)"),
    (r"(?-i)\bA (attack)", "white $1"),
    (r"(?-i)\ba (attack)", "black $1"),
    (r"(\w+) +attacks +(\w+)", "$1 & attackers($2)"),
    (r#"\bplayer +(white|black) +""#, r#"$1 ""#),
    // Search boxes
    (r"^(find|search) +games +(by|of|with|where) +", "find "),
    (r"^(list|stats) +(NAME)", "$1 where $2"),
    (r#"^(find|search|filter) +fen +"(\d+)""#, r#"$1 at("$2")"#),
    (r"\bwhite +(wins|won)\b|\bresult *=+ *white\b", "result 1-0"),
    (r"\bblack +(wins|won)\b|\bresult *=+ *black\b", "result 0-1"),
    (r"\bresult *=+ *draw\b", "drew"),
    (r"(NAME) +(RESULT)", "$1 and result $2"),
    (r"(^(find|search|filter) +|@?\bresult *=* *)(RESULT)", "$2 @Result == \"$3\""),
    (r#"\bwinner *=* *("|NAME)"#, "won and player contains $1"),
    (r#"@?\b(white|black) *!= *("|NAME)"#, "not $1 $2"),
    (r#"@?\bwhite *(==?|:|contains| ) *("|NAME)"#, "@White contains $2"),
    (r#"@?\bblack *(==?|:|contains| ) *("|NAME)"#, "@Black contains $2"),
    (r"\b(player|opponent|opening|event|site) *[=:] *([^= ])", "$1 contains $2"),
    (r#"\b(player|opponent|opening|event|site) +("|NAME)"#, "$1 contains $2"),
    (r"(NAME) +(vs\.?|-|against) +(NAME)", "$1 and opponent contains $3"),
    (r"^(find|search|filter) +(NAME)-(NAME)", r#"$1 $2 and text(@White, @Black) contains "$3""#),
    (r"(NAME) +(\d{4})\b", "$1 and year == $2"),
    (r"^(find|search|filter) +(\d{4})$", "$1 year == $2"),
    (r"\byear\b", "@Date"),
    (r"(?-i)(eco +)?\b([A-E]\d\d)-([A-E]\d\d)\b", r#"eco >= "$2" and eco <= "$3""#),
    (r"(?-i)(^(find|search|filter) +(eco +)?)([A-E]\d\d)\b", r#"$2 eco == "$4""#),
    (r"^(find|search|filter) +((\w+/){7}.*|(1\. *)?MOVE +.*MOVE)$", r#"$1 at("$2")"#),
    (r"^(find|search|filter) +(MOVE)$", "$1 played $2"),
    (r"^((find|search|filter) +)moves *([<>]=?) *(\d+)", "${1}length / 2 $3 $4"),
    (r"\bminiatures?\b", "length <= 50"),
    (r"\ben passant\b", "enpassant"),
    (r"\b(queen|rook|bishop|knight|pawn) +sac(rifice)?s?\b", "sacrifice and to & ${1}s"),
    (r"\b(queen|rook|bishop|knight|pawn) +end(game|ing)s?\b", "${1}s and occupied in kings | pawns | ${1}s"),
    (r"^((find|search|filter) +)end(game|ing)s?$", r#"${1}phase == "endgame""#),
    // Menus
    (r"^(fen|setup|set|position( fen)?|load|import|play|move|push) +((\w+/){7}.*|MOVE.*)", "$3"),
    (r"^((load|open|show) +(game +)?|games +)(\d+)$", "game $4"),
    (r"^(show|list) +(games|matches|all)$", "list"),
    (r"^count +games$", "tally"),
    (r"^legal +moves$", "moves"),
    (r"^(save|export) +(games|matches|results)( +(as|to))? +", "save matches "),
    (r"^(save|export)( +game)? +(as|to) +", "save "),
    (r"^(export|copy) +(pgn|fen)$", "$2"),
    (r"^(new|flip|show|clear|reset|annotate|view) +(game|board)$", "$1"),
    (r"^(start|home|rewind)$", "goto start"),
    (r"^end$", "goto end"),
    (r"^(goto|go to|go|jump) +move +(\d+)$", "goto $2."),
    (r"^(analy[sz]e|annotate|go) +(\d+)$", "$1 depth $2"),
    (r"^(solve +)?mate +in +(\d+)$", "solve #$2"),
    (r"\bmate +in +(\d+)", "mate_in($1)"),
    (r"^put +([wb]?[kqrbnp]) +(on +)?([a-h][1-8])$", "put $1$3"),
    (r"^twin +remove +", "clear "),
    (r"^twin +add +", "put "),
    (r"^(twin +\w+ +[a-h][1-8]) *(<-->|->|-|to) *", "$1 "),
    (r"^twin +rotate +-90$", "twin rotate 270"),
    (r"^sort( +by)?\b", "list sort by"),
    (r"^(explore|tree) +(MOVE.*)", "$2; explore"),
    (r"^(\?|h|--help)$", "help"),
    (r"^:q$", "quit"),
];

pub fn translated(statement: &str) -> String {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let spelled_out = |pattern: &str| {
            pattern
                .replace("NAME", r"(?-i:\b\p{Lu}\p{Ll}{2,})")
                .replace(
                    "MOVE",
                    r"(?-i:(?:[KQRBN]?[a-h]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?)",
                )
                .replace("RESULT", "(?:1-0|0-1|1/2-1/2)")
        };
        IDIOMS.iter().map(|(pattern, _)| regex(&format!("(?i){}", spelled_out(pattern)))).collect()
    });
    let (mut hidden, texts) = hide_texts(statement);
    for (pattern, (_, new)) in PATTERNS.iter().zip(IDIOMS) {
        hidden = pattern.replace_all(&hidden, *new).into_owned();
    }
    restore_texts(&hidden.replace("  ", " "), &texts)
}

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is sound")
}

fn hide_texts(statement: &str) -> (String, Vec<&str>) {
    let (mut hidden, mut texts, mut from) = (String::new(), Vec::new(), 0);
    for lexeme in lexemes(statement) {
        if let Lexeme::Text { is_closed: true } = lexeme.node {
            hidden += &format!("{}\"{}\"", &statement[from..lexeme.span.start], texts.len());
            texts.push(&statement[lexeme.span.range()]);
            from = lexeme.span.end;
        }
    }
    (hidden + &statement[from..], texts)
}

fn restore_texts(hidden: &str, texts: &[&str]) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| regex(r#"("%?|<)(\d+)[">]"#));
    let restore = |mark: &Captures| {
        let text = mark[2].parse().ok().and_then(|number: usize| texts.get(number));
        match (text, &mark[1]) {
            (Some(text), "<") => text[1..text.len() - 1].to_owned(),
            (Some(text), "\"%") => text.replace('%', ""),
            (Some(text), _) => (*text).to_owned(),
            (None, _) => mark[0].to_owned(),
        }
    };
    MARK.replace_all(hidden, restore).into_owned()
}
