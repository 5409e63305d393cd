//! The words of Popeye's input that follow its keywords.

use crate::chess::{Color, Square, Twinning};
use crate::syntax::Rule;

/// Each with its word in Popeye's input, and its tag.
pub const CAPTIONS: [(Rule, &str, &str); 3] = [
    (Rule::popeye_author, "Author", "Author"),
    (Rule::popeye_origin, "Origin", "Source"),
    (Rule::popeye_title, "Title", "id"),
];

/// Meanings with their words in English, German and French.
pub type Vocabulary<T> = &'static [(T, [&'static str; 3])];

pub const COLORS: Vocabulary<Option<Color>> = &[
    (Some(Color::White), ["white", "weiss", "blanc"]),
    (Some(Color::Black), ["black", "schwarz", "noir"]),
    (None, ["neutral", "neutral", "neutre"]),
];

#[derive(Clone, Copy)]
pub enum Change {
    Continued,
    Add,
    Remove,
    Substitute,
    SwapColors,
    Rotate,
    Mirror,
    OfSquares(fn(Square, Square) -> Twinning),
}

pub const CHANGES: Vocabulary<Change> = &[
    (Change::Continued, ["continued", "ferner", "enplus"]),
    (Change::Add, ["add", "hinzufuegen", "ajoute"]),
    (Change::Remove, ["remove", "entferne", "ote"]),
    (Change::Substitute, ["substitute", "ersetze", "remplace"]),
    (Change::SwapColors, ["polishtype", "farbwechsel", "couleurechange"]),
    (Change::Rotate, ["rotate", "drehung", "rotation"]),
    (Change::Mirror, ["mirror", "spiegelung", "miroir"]),
    (Change::OfSquares(Twinning::Move), ["move", "versetze", "deplacement"]),
    (Change::OfSquares(Twinning::Exchange), ["exchange", "tausche", "echange"]),
    (Change::OfSquares(Twinning::Shift), ["shift", "verschiebung", "translation"]),
];

#[derive(Clone, Copy)]
pub enum Setting {
    SetPlay,
    WhiteToPlay,
    Duplex,
    HalfDuplex,
    NoCastling,
    EnPassant,
    /// It only shapes Popeye's output, or cuts its search short.
    Idle,
    /// It would change what counts as a solution.
    Refused,
}

pub const OPTIONS: Vocabulary<Setting> = &[
    (Setting::SetPlay, ["setplay", "satzspiel", "apparent"]),
    (Setting::WhiteToPlay, ["whitetoplay", "weissbeginnt", "apparentseul"]),
    (Setting::Duplex, ["duplex", "duplex", "duplex"]),
    (Setting::HalfDuplex, ["halfduplex", "halbduplex", "demiduplex"]),
    (Setting::NoCastling, ["nocastling", "keinerochade", "sansroquer"]),
    (Setting::EnPassant, ["enpassant", "enpassant", "enpassant"]),
    (Setting::Idle, ["try", "verfuehrung", "essais"]),
    (Setting::Idle, ["defence", "widerlegung", "defense"]),
    (Setting::Idle, ["variations", "varianten", "variantes"]),
    (Setting::Idle, ["movenumbers", "zugnummern", "trace"]),
    (Setting::Idle, ["startmovenumber", "startzugnummer", "enroute"]),
    (Setting::Idle, ["nowk", "ohnewk", "sansrb"]),
    (Setting::Idle, ["nobk", "ohnesk", "sansrn"]),
    (Setting::Idle, ["threat", "drohung", "menace"]),
    (Setting::Idle, ["nothreat", "ohnedrohung", "sansmenace"]),
    (Setting::Idle, ["maxsolutions", "maxloesungen", "maxsolutions"]),
    (Setting::Idle, ["maxflightsquares", "maxfluchtfelder", "maxcasesfuites"]),
    (Setting::Idle, ["maxtime", "maxzeit", "maxtemps"]),
    (Setting::Idle, ["nontrivial", "nichttrivial", "nontrivial"]),
    (Setting::Idle, ["keepmatingpiece", "haltemattsetzendenstein", "retienspiecematante"]),
    (Setting::Idle, ["noboard", "ohnebrett", "sansechiquier"]),
    (Setting::Idle, ["noshortvariations", "ohnekurzvarianten", "sansvariantescourtes"]),
    (Setting::Idle, ["intelligent", "intelligent", "intelligent"]),
    (Setting::Idle, ["stoponshortsolutions", "stopnachkurzloesungen", "finapressolutionscourtes"]),
    (Setting::Idle, ["beep", "pieps", "bip"]),
    (Setting::Refused, ["postkeyplay", "nachschluessel", "aprescle"]),
    (Setting::Refused, ["quodlibet", "quodlibet", "quodlibet"]),
    (
        Setting::Refused,
        [
            "castlingmutuallyexclusive",
            "rochadengegenseitigausschliessend",
            "roquesmutuellementexclusifs",
        ],
    ),
];
