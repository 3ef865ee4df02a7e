//! The path of one picture, cut into pieces. A click says which piece is the label.

use std::ops::Range;

use egui::{Sense, Ui};

use crate::format::pattern_for_piece;
use crate::gui::language::t;
use crate::gui::theme::palette;
use crate::gui::widgets;

/// `chosen` is the range of bytes that was clicked last. It shows as chosen while `pattern` is its own.
pub fn ui(ui: &mut Ui, path: &str, chosen: &mut Range<usize>, pattern: &mut String) {
    if pattern_for_piece(path, chosen.clone()).as_ref() != Some(pattern) {
        *chosen = 0..0;
    }
    ui.spacing_mut().item_spacing.x = 2.0;
    let colours = palette(ui);
    for piece in pieces(path) {
        let text = t!("{0}", &path[piece.clone()]);
        if !path[piece.clone()].starts_with(char::is_alphanumeric) {
            ui.weak(text);
            continue;
        }
        let is_chosen = chosen.contains(&piece.start);
        let ink_and_fill = if is_chosen {
            [colours.on_accent, colours.accent]
        } else {
            [colours.accent_text, colours.accent_tint]
        };
        let chip = widgets::chip(ui, text, ink_and_fill, Sense::click());
        if chip.on_hover_text(t!("Take this as the label. With Shift, add it.")).clicked() {
            let adds = ui.input(|input| input.modifiers.shift) && chosen.start < chosen.end;
            *chosen = if adds { chosen.start.min(piece.start)..chosen.end.max(piece.end) } else { piece };
            *pattern = pattern_for_piece(path, chosen.clone()).unwrap_or_default();
        }
    }
    ui.add_space(6.0);
    ui.weak(t!("Click the piece that is the label."));
}

/// `a/kanaKA3.jpg` as `a`, `/`, `kana`, `KA`, `3`, `.` and `jpg`.
fn pieces(path: &str) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut previous = None;
    for (start, character) in path.char_indices() {
        let end = start + character.len_utf8();
        match pieces.last_mut() {
            Some(last) if previous.is_some_and(|previous| belong_together(previous, character)) => {
                last.end = end
            }
            _ => pieces.push(start..end),
        }
        previous = Some(character);
    }
    pieces
}

fn belong_together(first: char, second: char) -> bool {
    let kind =
        |character: char| (character.is_alphanumeric(), character.is_ascii_digit(), character.is_ascii());
    kind(first) == kind(second) && !(first.is_lowercase() && second.is_uppercase())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_is_cut_where_the_kind_of_character_changes() {
        let path = "Greek/kanaKA3_w安完.jpg";
        let pieces: Vec<&str> = super::pieces(path).into_iter().map(|piece| &path[piece]).collect();
        assert_eq!(pieces, ["Greek", "/", "kana", "KA", "3", "_", "w", "安完", ".", "jpg"]);
    }
}
