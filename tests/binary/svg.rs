//! Pictures are well-formed, need no font, and keep tags as text.

use crate::sandbox::Sandbox;

#[test]
fn a_picture_is_paths_and_squares_with_the_tags_as_its_title() {
    let sandbox = Sandbox::new();
    let program = "tag White \"<script>&\u{1B}\u{FFFF}\"; e4; save \"a.svg\", attacks(e4)";
    assert_eq!(sandbox.shell(&format!("tura -e '{program}'")), "");
    let svg = std::fs::read_to_string(sandbox.path("a.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let named = |name| document.descendants().filter(move |node| node.tag_name().name() == name);
    assert_eq!(named("title").next().unwrap().text(), Some("<script>&␛\u{FFFD} - ?"));
    assert_eq!(named("text").count() + named("script").count(), 0);
    assert_eq!(named("g").filter(|square| square.children().count() > 1).count(), 32);
    let fills: Vec<_> =
        named("g").map(|square| square.first_child().unwrap().attribute("fill")).collect();
    let is_special = |fill: &&Option<&str>| ![fills[0], fills[1]].contains(fill);
    assert_eq!(
        fills.iter().filter(is_special).count(),
        4,
        "two squares are marked, and two are the move's"
    );
}

#[test]
fn arrows_the_turn_and_a_caption_follow_the_side_at_the_bottom() {
    let sandbox = Sandbox::new();
    let program = r#"e4 {[%cal Ga1a3]}; flip; save "a.svg" caption "</text>&""#;
    assert_eq!(sandbox.shell(&format!("tura -e '{program}'")), "");
    let svg = std::fs::read_to_string(sandbox.path("a.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let last = |name| document.descendants().rfind(|node| node.has_tag_name(name)).unwrap();
    assert_eq!(last("text").text(), Some("</text>&"));
    assert_eq!(last("path").attribute("transform"), Some("translate(794 94) rotate(90.0)"));
    assert_eq!(
        ["cy", "fill"].map(|name| last("circle").attribute(name).unwrap()),
        ["829", "#1c1c1c"]
    );
}
