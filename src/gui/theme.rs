//! Every colour, size and font, named by its role.

use std::ops::RangeInclusive;
use std::sync::Arc;

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle, Theme,
    Ui, vec2,
};

pub struct Palette {
    /// Bars, side panels and dialogs.
    pub chrome: Color32,
    /// Behind the tiles.
    pub canvas: Color32,
    /// Rows, cells, and tiles whose pixels have not come yet.
    pub card: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub control_line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub accent_text: Color32,
    pub accent_tint: Color32,
    pub on_accent: Color32,
    /// The one red. It is kept for damage, rejection and failure.
    pub damage: Color32,
    pub damage_tint: Color32,
    /// The stretches of a file that have no damage.
    pub sound: Color32,
    /// Rare classes and doubtful samples.
    pub caution: Color32,
    pub caution_tint: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const LIGHT: Palette = Palette {
    chrome: rgb(0xFFFFFF),
    canvas: rgb(0xF5F4F1),
    card: rgb(0xFFFFFF),
    hover: rgb(0xF0EFEC),
    line: rgb(0xE3E2DE),
    control_line: rgb(0xD2D2D0),
    text: rgb(0x1F2128),
    weak: rgb(0x6C707D),
    accent: rgb(0x2D5BD1),
    accent_text: rgb(0x2349B0),
    accent_tint: rgb(0xE3EAFC),
    on_accent: rgb(0xFFFFFF),
    damage: rgb(0xCF3535),
    damage_tint: rgb(0xFBE3E3),
    sound: rgb(0x9CC7A4),
    caution: rgb(0xB97700),
    caution_tint: rgb(0xFDEFD0),
};

const DARK: Palette = Palette {
    chrome: rgb(0x1F2025),
    canvas: rgb(0x16171A),
    card: rgb(0x27292F),
    hover: rgb(0x30323A),
    line: rgb(0x32343B),
    control_line: rgb(0x444751),
    text: rgb(0xE8E9ED),
    weak: rgb(0x9B9FAB),
    accent: rgb(0x4673E8),
    accent_text: rgb(0xA9C0FF),
    accent_tint: rgb(0x283456),
    on_accent: rgb(0xFFFFFF),
    damage: rgb(0xEC5F5F),
    damage_tint: rgb(0x47262A),
    sound: rgb(0x4E7F5A),
    caution: rgb(0xE5A93C),
    caution_tint: rgb(0x453A20),
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub const TEXT: f32 = 13.0;
pub const SMALL_TEXT: f32 = 11.0;
pub const TITLE_TEXT: f32 = 17.0;
/// Printed characters come in few sizes, so that the glyph atlas never fills.
pub const CAPTION_GLYPH: f32 = 14.0;
pub const CELL_GLYPH: f32 = 26.0;
pub const PANEL_GLYPH: f32 = 54.0;

pub const RADIUS: u8 = 6;
pub const TILE_RADIUS: u8 = 4;
pub const MENU_RADIUS: u8 = 8;
pub const DIALOG_RADIUS: u8 = 10;
pub const GAP: f32 = 6.0;
pub const SECTION_GAP: f32 = 10.0;
pub const MARGIN: i8 = 12;
pub const CONTROL_HEIGHT: f32 = 28.0;
pub const ROW_HEIGHT: f32 = 24.0;
pub const TOP_BAR_HEIGHT: f32 = 46.0;
pub const STATUS_BAR_HEIGHT: f32 = 28.0;
pub const FILES_WIDTH: RangeInclusive<f32> = 188.0..=232.0;
pub const DETAILS_WIDTH: RangeInclusive<f32> = 236.0..=300.0;
/// The fewest points that everything fits in.
pub const LEAST_ROOM: egui::Vec2 = vec2(800.0, 480.0);
pub const TILE_SIZES: RangeInclusive<f32> = 24.0..=256.0;

pub fn text(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

/// The CJK font first, so that punctuation and Latin letters look as they do in Chinese print.
pub fn printed(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("printed".into()))
}

pub fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let embedded: [(&str, &[u8]); 3] = [
        ("text", include_bytes!("../../assets/fonts/GlyphscopeText.otf")),
        ("strong", include_bytes!("../../assets/fonts/GlyphscopeStrong.otf")),
        ("cjk", crate::demo::CJK_FONT),
    ];
    for (name, data) in embedded {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(data)));
    }
    // Hack, which comes with egui, has the one GBK character that Noto lacks: ≒.
    let families = [
        (FontFamily::Proportional, ["text", "cjk", "Hack"]),
        (FontFamily::Monospace, ["Hack", "cjk", "text"]),
        (strong(TEXT).family, ["strong", "cjk", "Hack"]),
        (printed(TEXT).family, ["cjk", "text", "Hack"]),
    ];
    for (family, names) in families {
        let with_fallbacks = names.into_iter().chain(["Ubuntu-Light", "egui-icons"]);
        fonts.families.insert(family, with_fallbacks.map(String::from).collect());
    }
    fonts
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    // For systems that do not say which they prefer.
    ctx.options_mut(|options| options.fallback_theme = Theme::Light);
    for (theme, palette) in [(Theme::Light, &LIGHT), (Theme::Dark, &DARK)] {
        ctx.style_mut_of(theme, |style| {
            set_sizes(style);
            set_colours(&mut style.visuals, palette);
        });
    }
}

fn set_sizes(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, text(SMALL_TEXT)),
        (TextStyle::Body, text(TEXT)),
        (TextStyle::Button, text(TEXT)),
        (TextStyle::Heading, strong(TITLE_TEXT)),
        (TextStyle::Monospace, FontId::monospace(SMALL_TEXT)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, GAP);
    spacing.button_padding = vec2(10.0, 5.0);
    spacing.interact_size = vec2(CONTROL_HEIGHT, 18.0);
    spacing.slider_width = 84.0;
    spacing.slider_rail_height = 3.0;
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 380.0;
}

fn set_colours(visuals: &mut egui::Visuals, palette: &Palette) {
    let line = |colour| Stroke::new(1.0, colour);
    visuals.panel_fill = palette.chrome;
    visuals.window_fill = palette.chrome;
    visuals.extreme_bg_color = palette.chrome;
    visuals.faint_bg_color = palette.canvas;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent_text;
    visuals.error_fg_color = palette.damage;
    visuals.warn_fg_color = palette.caution;
    visuals.window_stroke = line(palette.line);
    visuals.window_corner_radius = CornerRadius::same(DIALOG_RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(MENU_RADIUS);
    visuals.popup_shadow =
        egui::Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(36) };
    visuals.selection.bg_fill = palette.accent_tint;
    visuals.selection.stroke = line(palette.accent_text);
    // A blinking cursor would keep an idle window painting.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = palette.accent;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    let widgets = &mut visuals.widgets;
    for (state, fill, edge) in [
        (&mut widgets.noninteractive, palette.chrome, palette.line),
        (&mut widgets.inactive, palette.card, palette.control_line),
        (&mut widgets.hovered, palette.hover, palette.control_line),
        (&mut widgets.active, palette.accent_tint, palette.accent),
        (&mut widgets.open, palette.hover, palette.control_line),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = line(edge);
        state.fg_stroke = line(palette.text);
        state.corner_radius = CornerRadius::same(RADIUS);
        state.expansion = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use skrifa::MetadataProvider;

    use super::*;

    #[test]
    fn the_embedded_fonts_have_every_gbk_character_and_kana() {
        let tags = (0..=u16::MAX).filter_map(|tag| crate::model::gbk::character(tag.to_be_bytes()));
        let wanted: Vec<char> = tags.chain('ぁ'..='ゖ').chain('ァ'..='ヺ').collect();
        assert!(wanted.len() > 21_900, "only {} characters", wanted.len());
        let fonts = fonts();
        for (family, names) in &fonts.families {
            let faces: Vec<_> = names
                .iter()
                .map(|name| skrifa::FontRef::new((*fonts.font_data[name].font).as_ref()).unwrap().charmap())
                .collect();
            let missing: String =
                wanted.iter().filter(|&&c| faces.iter().all(|face| face.map(c).is_none())).collect();
            assert_eq!(missing, "", "in {family:?}");
        }
    }
}
