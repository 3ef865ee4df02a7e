//! The one list of commands. Menus, tooltips, keys and the shortcut sheet all come from it.
//! Showing a view is no command: each view has a `Tab`, which serves in the same places.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::language::t;

/// A menu, and a heading of the shortcut sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommandGroup {
    Open,
    Go,
    Move,
    Edit,
    Mark,
    View,
    Help,
}

impl CommandGroup {
    pub fn name(self) -> String {
        match self {
            Self::Open => t!("Open"),
            Self::Go => t!("Go"),
            Self::Move => t!("Move (with Shift: select)"),
            Self::Edit => t!("Edit"),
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

/// Makes the enum from a table, in which a line is a variant, its name, and any number of shortcuts.
macro_rules! commands {
    ($($group:ident { $($command:ident $name:expr $(, $modifiers:ident + $key:ident)*;)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Command { $($($command,)+)+ }

        impl Command {
            pub const ALL: &[Self] = &[$($(Self::$command,)+)+];

            pub fn name(self) -> String {
                match self { $($(Self::$command => $name,)+)+ }
            }

            pub fn group(self) -> CommandGroup {
                match self { $($(Self::$command)|+ => CommandGroup::$group,)+ }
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
        Reading t!("How the files are read…");
        PickClassNames t!("Use a class-name file…");
        Export t!("Export…"), CTRL + E;
        Close t!("Close"), CTRL + W;
        Quit t!("Quit"), CTRL + Q;
    }
    Go {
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
    Edit {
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
    /// The name without the dots that announce a dialog.
    pub fn short_name(self) -> String {
        self.name().trim_end_matches('…').to_owned()
    }

    /// Its shortcuts as the user reads them.
    pub fn keys(self, ctx: &Context) -> Vec<String> {
        self.shortcuts().iter().map(|shortcut| shortcut_text(ctx, shortcut)).collect()
    }

    /// The shortcut that menus and buttons show, if it has any.
    pub fn first_key(self, ctx: &Context) -> Option<String> {
        self.shortcuts().first().map(|shortcut| shortcut_text(ctx, shortcut))
    }

    /// The name with its first key.
    pub fn tooltip(self, ctx: &Context) -> String {
        match self.first_key(ctx) {
            Some(key) => format!("{} ({key})", self.short_name()),
            None => self.name(),
        }
    }

    /// Whether it opens a dataset, and so needs none.
    pub fn opens_data(self) -> bool {
        matches!(self, Self::OpenFiles | Self::OpenFolder | Self::OpenTyped | Self::OpenDemo)
    }
}

/// `Ctrl+F`, or `Alt+←`.
pub fn shortcut_text(ctx: &Context, shortcut: &KeyboardShortcut) -> String {
    let key = match shortcut.logical_key {
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        Key::ArrowUp => "↑",
        Key::ArrowDown => "↓",
        key => key.symbol_or_name(),
    };
    let modifiers = ctx.format_modifiers(shortcut.modifiers);
    if modifiers.is_empty() { key.to_owned() } else { format!("{modifiers}+{key}") }
}
