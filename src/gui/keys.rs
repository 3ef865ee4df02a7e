//! Turns key presses into commands, and leaves to a focused control the keys that it needs.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, PointerButton};

use super::action::{Pick, ViewId};
use super::command::{Command, CommandGroup};
use super::tab::Tab;

/// What a shortcut asks for.
#[derive(Clone, Copy)]
pub enum KeyPress {
    /// With how it changes the selection, if it is a movement.
    Run(Command, Pick),
    Show(ViewId),
}

#[derive(Clone, Copy)]
enum Focus {
    Nothing,
    Control,
    TextField,
}

/// Takes this frame's shortcuts out of the input.
pub fn take_presses(ctx: &Context, tabs: &[Tab]) -> Vec<KeyPress> {
    let focus = if ctx.text_edit_focused() {
        Focus::TextField
    } else if ctx.memory(|memory| memory.focused().is_some()) {
        Focus::Control
    } else {
        Focus::Nothing
    };
    let mut presses = Vec::new();
    ctx.input_mut(|input| {
        let mut events = std::mem::take(&mut input.events).into_iter().peekable();
        while let Some(event) = events.next() {
            let Some(press) = press_for(&event, focus, tabs) else {
                input.events.push(event);
                continue;
            };
            presses.push(press);
            // A key that types a character is followed by that character.
            events.next_if(|next| matches!(next, Event::Text(_)));
            // What follows the key that opens a text field is text, even within this frame.
            if opens_text_field(press) {
                input.events.extend(&mut events);
            }
        }
    });
    presses
}

fn press_for(event: &Event, focus: Focus, tabs: &[Tab]) -> Option<KeyPress> {
    let (key, modifiers) = as_key(event)?;
    let is_pressed = |shortcut: &KeyboardShortcut| {
        shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers)
    };
    if let Some(tab) = tabs.iter().find(|tab| tab.shortcut.as_ref().is_some_and(is_pressed)) {
        return Some(KeyPress::Show(tab.view));
    }
    // Ctrl+Shift+Z also matches Ctrl+Z. The shortcut that names more keys wins.
    let (command, shortcut) = bindings()
        .filter(|(_, shortcut)| is_pressed(shortcut))
        .max_by_key(|(_, shortcut)| u8::from(shortcut.modifiers.shift) + u8::from(shortcut.modifiers.alt))?;
    if is_needed_by(focus, command, shortcut) {
        return None;
    }
    Some(KeyPress::Run(command, if modifiers.shift { Pick::Range } else { Pick::Only }))
}

fn bindings() -> impl Iterator<Item = (Command, &'static KeyboardShortcut)> {
    Command::ALL
        .iter()
        .flat_map(|&command| command.shortcuts().iter().map(move |shortcut| (command, shortcut)))
}

/// The key that an event stands for. A mouse's side buttons go back and forward.
fn as_key(event: &Event) -> Option<(Key, Modifiers)> {
    match *event {
        Event::Key { key, modifiers, pressed: true, .. } => Some((key, modifiers)),
        Event::Copy => Some((Key::C, Modifiers::COMMAND)),
        Event::PointerButton { button: PointerButton::Extra1, pressed: true, .. } => {
            Some((Key::ArrowLeft, Modifiers::ALT))
        }
        Event::PointerButton { button: PointerButton::Extra2, pressed: true, .. } => {
            Some((Key::ArrowRight, Modifiers::ALT))
        }
        _ => None,
    }
}

/// A focused control keeps the keys that work it, and a text field all that type or edit.
fn is_needed_by(focus: Focus, command: Command, shortcut: &KeyboardShortcut) -> bool {
    use Command::{Back, Copy, Enlarge, Forward, Redo, SelectAll, SelectNone, Undo};
    let is_single_key = shortcut.modifiers == Modifiers::NONE;
    match focus {
        Focus::Nothing => false,
        Focus::Control => is_single_key && (command.group() == CommandGroup::Move || command == Enlarge),
        Focus::TextField if is_single_key => !matches!(shortcut.logical_key, Key::F1 | Key::F5),
        Focus::TextField => matches!(command, SelectAll | SelectNone | Copy | Undo | Redo | Back | Forward),
    }
}

fn opens_text_field(press: KeyPress) -> bool {
    use Command::{GoToRecord, OpenTyped, Relabel, Search};
    matches!(press, KeyPress::Run(Search | Relabel | GoToRecord | OpenTyped, _))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let of_tabs =
            (0..9).filter_map(|position| Tab::new(ViewId::SAMPLES, String::new(), position).shortcut);
        let keys: Vec<_> = bindings().map(|(_, shortcut)| *shortcut).chain(of_tabs).collect();
        assert_eq!(keys.iter().collect::<HashSet<_>>().len(), keys.len());
    }
}
