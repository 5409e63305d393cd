//! Columns of text that stay aligned, and fit the width of a screen.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::render::Theme;

/// The narrowest that text is cut to, when nothing else helps.
const NARROWEST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    pub columns: usize,
    pub rows: usize,
    pub theme: Theme,
}

#[derive(Clone, Copy)]
pub struct Field {
    is_right_aligned: bool,
    /// The width down to which it is still of use. `None` if it is never cut.
    least: Option<usize>,
    is_optional: bool,
    style: Style,
}

impl Field {
    pub const WHOLE: Self =
        Self { is_right_aligned: false, least: None, is_optional: false, style: Style::new() };
    pub const NUMBER: Self = Self { is_right_aligned: true, ..Self::WHOLE };

    pub const fn text(least: usize) -> Self {
        Self { least: Some(least), ..Self::WHOLE }
    }

    /// Left out where there is no room, from the right.
    #[must_use]
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    #[must_use]
    pub const fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }
}

pub struct Layout {
    /// Each with its width, which is 0 if it is left out.
    fields: Vec<(Field, usize)>,
    gap: usize,
    screen: Screen,
}

impl Layout {
    pub fn fitting(fields: &[Field], rows: &[Vec<String>], screen: Screen) -> Self {
        let sized = |(index, &field): (usize, &Field)| {
            let widest = rows.iter().map(|row| row[index].width()).max().unwrap_or(0);
            (field, widest.min(screen.columns))
        };
        let mut layout =
            Self { fields: fields.iter().enumerate().map(sized).collect(), gap: 2, screen };
        if !layout.fits() {
            layout.gap = 1;
        }
        loop {
            let uncut = layout.fields.clone();
            layout.cut(|least| least);
            let spare = uncut.iter().rposition(|&(field, width)| field.is_optional && width > 0);
            let (Some(spare), false) = (spare, layout.fits()) else { break };
            layout.fields = uncut;
            layout.fields[spare].1 = 0;
        }
        layout.cut(|_| NARROWEST);
        layout
    }

    fn fits(&self) -> bool {
        let widths = self.fields.iter().filter(|(_, width)| *width > 0);
        widths.map(|(_, width)| width + self.gap).sum::<usize>() <= self.screen.columns + self.gap
    }

    /// Takes from the text that has most to spare, until all fits or none has any.
    fn cut(&mut self, floor: impl Fn(usize) -> usize) {
        let spare = |&(field, width): &(Field, usize)| {
            field.least.map_or(0, |least| width.saturating_sub(floor(least)))
        };
        while !self.fits() {
            match self.fields.iter_mut().max_by_key(|field| spare(field)) {
                Some(widest) if spare(widest) > 0 => widest.1 -= 1,
                _ => return,
            }
        }
    }

    /// The cells are on one line, and safe to print.
    pub fn line(&self, row: &[String]) -> String {
        self.styled_line(row, |field| field.style)
    }

    pub fn header(&self, names: &[String]) -> String {
        self.styled_line(names, |_| Style::new().bold())
    }

    fn styled_line(&self, row: &[String], style: impl Fn(Field) -> Style) -> String {
        let mut line = String::new();
        let mut room = self.screen.columns;
        let mut blanks = 0;
        for (&(field, width), text) in
            self.fields.iter().zip(row).filter(|((_, width), _)| *width > 0)
        {
            let text = if field.least.is_some() { clipped(text, width) } else { text.clone() };
            let padding = width.saturating_sub(text.width());
            if field.is_right_aligned {
                blanks += padding;
            }
            let left = room.saturating_sub(blanks);
            // Part of a number would read as another number.
            let is_cut_number = field.is_right_aligned && text.width() > left;
            let text = clipped(if is_cut_number { "…" } else { &text }, left);
            if !text.is_empty() {
                line += &" ".repeat(blanks);
                line += &self.screen.theme.paint(style(field), &text);
                room -= blanks + text.width();
                blanks = 0;
            }
            blanks += self.gap + if field.is_right_aligned { 0 } else { padding };
        }
        line
    }
}

pub fn clipped(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut room = width;
    let fits = |letter: &char| {
        room = room.saturating_sub(letter.width().unwrap_or(0));
        room > 0
    };
    let mut kept: String = text.chars().take_while(fits).collect();
    // Some sequences are wider than their characters.
    while kept.width() >= width && kept.pop().is_some() {}
    if width == 0 { kept } else { kept + "…" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(columns: usize) -> Vec<String> {
        let fields = [Field::NUMBER, Field::text(6), Field::text(5).optional(), Field::WHOLE];
        let rows = [["1", "丁立人 Ding Liren", "Astana", "1-0"], ["10", "Réti", "Vienna", "*"]];
        let rows = rows.map(|row| row.map(String::from).to_vec());
        let layout =
            Layout::fitting(&fields, &rows, Screen { columns, rows: 24, theme: Theme::PLAIN });
        rows.iter().map(|row| layout.line(row)).collect()
    }

    #[test]
    fn text_is_cut_and_then_what_is_optional_is_left_out() {
        assert_eq!(
            lines(80),
            [" 1  丁立人 Ding Liren  Astana  1-0", "10  Réti               Vienna  *"]
        );
        assert_eq!(lines(19), [" 1 丁立…  Asta… 1-0", "10 Réti   Vien… *"]);
        assert_eq!(lines(18), [" 1 丁立人 Din… 1-0", "10 Réti        *"]);
    }

    #[test]
    fn no_line_is_wider_than_the_screen() {
        for columns in 0..40 {
            assert!(lines(columns).iter().all(|line| line.width() <= columns), "{columns}");
        }
    }
}
