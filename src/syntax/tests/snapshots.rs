//! The AST of sample statements. `INSTA_UPDATE=always cargo test` accepts a change.

use crate::syntax::Statements;

const STATEMENTS: &[&str] = &[
    "Pe2-e4",
    "pe2-e1q",
    "bxc3",
    "Bxc3+",
    "nf3",
    "e7e8q",
    "0-0-0 O-O# --",
    "1. ♘f3!? {flexible} (1. e4 $14) N 1/2-1/2",
    "[White \"A \\\"B\\\"\"] 1-0",
    "k7/8/8/8/8/8/8/K6R b Hq e3 4 20",
    "lone K....... ........ ........ ........ ........ ........ ........ .......p",
    "1 + 2 * -3",
    "not mate and check or true",
    "N | n & ~light - e4 in white",
    "check then capture and mate then last",
    "any s in N: s & light and check",
    "if check: 1 else 2 + 3",
    "after e4: let x = Nf3: @Event matches \"a\\n\\d\"",
    "def f(a, c) = up(a, c)",
    "put N a1 C2",
    "for i in 1..3 do if check do break; else goto end; end; end",
    "tally all to as square where capture sort by count ascending limit 3",
];

#[test]
fn statements_build_these_trees() {
    let tree = |text: &&str| {
        let statement = Statements::new(text).next(|_| false).unwrap().unwrap();
        format!("{text}\n    {statement:?}\n")
    };
    insta::assert_snapshot!(STATEMENTS.iter().map(tree).collect::<String>());
}
