//! The one list of commands. Menus, tooltips, keys and the shortcut sheet all come from it.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::language::t;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Open,
    Go,
    Move,
    Select,
    Mark,
    View,
    Help,
}

impl Group {
    pub fn name(self) -> String {
        match self {
            Self::Open => t!("Open"),
            Self::Go => t!("Go"),
            Self::Move => t!("Move (with Shift: select)"),
            Self::Select => t!("Edit"),
            Self::Mark => t!("Marks"),
            Self::View => t!("View"),
            Self::Help => t!("Help"),
        }
    }

    pub fn commands(self) -> impl Iterator<Item = Command> {
        Command::ALL.iter().copied().filter(move |command| command.group() == self)
    }
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const ALT: Modifiers = Modifiers::ALT;

macro_rules! commands {
    ($($group:ident { $($command:ident $name:expr $(, $modifiers:ident + $key:ident)*;)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Command { $($($command,)+)+ }

        impl Command {
            pub const ALL: &[Self] = &[$($(Self::$command,)+)+];

            pub fn name(self) -> String {
                match self { $($(Self::$command => $name,)+)+ }
            }

            pub fn group(self) -> Group {
                match self { $($(Self::$command)|+ => Group::$group,)+ }
            }

            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $($(Self::$command => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)+)+ }
            }
        }
    };
}

commands! {
    Open {
        OpenFiles t!("Open files…"), CTRL + O;
        OpenFolder t!("Open folder…"), CTRL_SHIFT + O;
        OpenTyped t!("Open a path or URL…"), CTRL + L;
        OpenDemo t!("Open the synthetic demo");
        Reopen t!("Open again"), PLAIN + F5;
        PickClassNames t!("Use a class-name file…");
        Export t!("Export…"), CTRL + E;
        Close t!("Close"), CTRL + W;
        Quit t!("Quit"), CTRL + Q;
    }
    Go {
        ShowSamples t!("Samples"), CTRL + Num1;
        ShowCharset t!("Charset"), CTRL + Num2;
        ShowHealth t!("Health"), CTRL + Num3;
        ShowReview t!("Review"), CTRL + Num4;
        Search t!("Filter…"), CTRL + F, PLAIN + Slash;
        ClearFilter t!("Clear the filter"), PLAIN + Escape;
        GoToRecord t!("Go to record…"), CTRL + G;
        ShowInFile t!("Show in file"), PLAIN + F;
        ShowClass t!("Show its class"), PLAIN + C;
        PreviousFile t!("Previous file"), PLAIN + OpenBracket;
        NextFile t!("Next file"), PLAIN + CloseBracket;
        Back t!("Back"), ALT + ArrowLeft;
        Forward t!("Forward"), ALT + ArrowRight;
    }
    Move {
        Left t!("Previous"), PLAIN + ArrowLeft;
        Right t!("Next"), PLAIN + ArrowRight;
        Up t!("Row up"), PLAIN + ArrowUp;
        Down t!("Row down"), PLAIN + ArrowDown;
        PageUp t!("Page up"), PLAIN + PageUp;
        PageDown t!("Page down"), PLAIN + PageDown;
        First t!("First"), PLAIN + Home;
        Last t!("Last"), PLAIN + End;
    }
    Select {
        SelectAll t!("Select all"), CTRL + A;
        SelectNone t!("Select none"), CTRL_SHIFT + A;
        Copy t!("Copy"), CTRL + C;
        SavePng t!("Save as PNG…"), CTRL + S;
    }
    Mark {
        Reject t!("Reject"), PLAIN + X, PLAIN + Delete;
        Relabel t!("Relabel…"), PLAIN + L;
        Keep t!("Keep"), PLAIN + K;
        TakeSuggestion t!("Take the suggestion"), PLAIN + S;
        Unmark t!("Remove the mark"), PLAIN + U;
        Undo t!("Undo"), CTRL + Z;
        Redo t!("Redo"), CTRL + Y, CTRL_SHIFT + Z;
        SaveReview t!("Save the review as…");
        LoadReview t!("Load a review…");
    }
    View {
        Enlarge t!("Show one large"), PLAIN + Space, PLAIN + Enter;
        LargerTiles t!("Larger tiles"), PLAIN + Plus, PLAIN + Equals;
        SmallerTiles t!("Smaller tiles"), PLAIN + Minus;
        Invert t!("Invert"), PLAIN + I;
        Transpose t!("Transpose"), PLAIN + T;
        TrueScale t!("True relative scale"), PLAIN + R;
    }
    Help {
        Shortcuts t!("Keyboard shortcuts"), PLAIN + F1, PLAIN + Questionmark;
        About t!("About Glyphscope");
    }
}

impl Command {
    pub fn keys(self, ctx: &Context) -> Vec<String> {
        let spelled = |shortcut: &KeyboardShortcut| {
            let key = match shortcut.logical_key {
                Key::ArrowLeft => "←",
                Key::ArrowRight => "→",
                Key::ArrowUp => "↑",
                Key::ArrowDown => "↓",
                key => key.symbol_or_name(),
            };
            let modifiers = ctx.format_modifiers(shortcut.modifiers);
            if modifiers.is_empty() { key.to_owned() } else { format!("{modifiers}+{key}") }
        };
        self.shortcuts().iter().map(spelled).collect()
    }

    /// The name with its first key.
    pub fn tooltip(self, ctx: &Context) -> String {
        self.keys(ctx)
            .first()
            .map_or_else(|| self.name(), |key| format!("{} ({key})", self.name().trim_end_matches('…')))
    }

    fn starts_typing(self) -> bool {
        matches!(self, Self::Search | Self::Relabel | Self::GoToRecord | Self::OpenTyped)
    }

    /// Takes this frame's shortcuts out of the input, each with whether Shift was down.
    pub fn pressed(ctx: &Context) -> Vec<(Self, bool)> {
        // A focused control keeps the keys that work it, and a text field all that type or edit.
        let (has_focus, is_typing) =
            (ctx.memory(|memory| memory.focused().is_some()), ctx.text_edit_focused());
        let is_awake = |command: Self, shortcut: &KeyboardShortcut| match shortcut.modifiers {
            PLAIN if is_typing => matches!(shortcut.logical_key, Key::F1 | Key::F5),
            PLAIN => !has_focus || command.group() != Group::Move && command != Self::Enlarge,
            _ => {
                !is_typing
                    || !matches!(
                        command,
                        Self::SelectAll
                            | Self::SelectNone
                            | Self::Copy
                            | Self::Undo
                            | Self::Redo
                            | Self::Back
                            | Self::Forward
                    )
            }
        };
        let (mut pressed, mut was_taken) = (Vec::new(), false);
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                // What follows the key that opens a text field is text, even within this frame.
                let is_text_field_open =
                    pressed.last().is_some_and(|(command, _): &(Self, bool)| command.starts_typing());
                let is_echo = std::mem::take(&mut was_taken) && matches!(event, Event::Text(_));
                let (key, modifiers) = match *event {
                    _ if is_echo => return false,
                    _ if is_text_field_open => return true,
                    Event::Key { key, modifiers, pressed: true, .. } => (key, modifiers),
                    Event::Copy => (Key::C, CTRL),
                    Event::PointerButton { button: egui::PointerButton::Extra1, pressed: true, .. } => {
                        (Key::ArrowLeft, ALT)
                    }
                    Event::PointerButton { button: egui::PointerButton::Extra2, pressed: true, .. } => {
                        (Key::ArrowRight, ALT)
                    }
                    _ => return true,
                };
                let bindings = Self::ALL
                    .iter()
                    .flat_map(|&command| command.shortcuts().iter().map(move |shortcut| (command, shortcut)));
                let matching = bindings.filter(|(_, shortcut)| {
                    shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers)
                });
                // Ctrl+Shift+Z also matches Ctrl+Z; the binding that names more keys wins.
                let best = matching.max_by_key(|(_, shortcut)| {
                    u8::from(shortcut.modifiers.shift) + u8::from(shortcut.modifiers.alt)
                });
                let command = best
                    .filter(|(command, shortcut)| is_awake(*command, shortcut))
                    .map(|(command, _)| (command, modifiers.shift));
                pressed.extend(command);
                was_taken = command.is_some();
                !was_taken
            });
        });
        pressed
    }
}

#[cfg(test)]
mod tests {
    use super::Command;

    #[test]
    fn no_key_has_two_commands() {
        let keys: Vec<_> = Command::ALL.iter().flat_map(|command| command.shortcuts()).collect();
        assert_eq!(keys.iter().collect::<std::collections::HashSet<_>>().len(), keys.len());
    }
}
