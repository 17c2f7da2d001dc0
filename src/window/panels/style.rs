//! The panels' fonts, signs and colours, which are the scene's.

use std::sync::Arc;

use egui::TextStyle::{Body, Button, Heading, Small};
use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, FontInsert, Stroke, Visuals, vec2};

use crate::model::{Severity, Verdict};
use crate::scene::{Colour, Palette};
use crate::text;
use crate::viewer::Theme;

/// In points.
pub const TEXT: f32 = 12.5;
pub const SMALL: f32 = 11.0;

impl From<Colour> for Color32 {
    fn from(Colour([red, green, blue, alpha]): Colour) -> Self {
        Self::from_rgba_unmultiplied(red, green, blue, alpha)
    }
}

/// Tells severities apart without their colour.
pub fn sign(severity: Severity) -> &'static str {
    match severity {
        Severity::Note => "○",
        Severity::Warning => "▲",
        Severity::Error => "✖",
    }
}

pub fn verdict_sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "●",
        Verdict::Warn => sign(Severity::Warning),
        Verdict::Fail => sign(Severity::Error),
    }
}

pub fn context(theme: Theme) -> Context {
    let context = Context::default();
    let font_data = [("DejaVu".into(), Arc::new(FontData::from_static(*text::FONT_FILE)))].into();
    let families = [FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["DejaVu".into()]));
    context.set_fonts(FontDefinitions { font_data, families: families.into() });
    context.add_font_provider(Arc::new(system_font));
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        let sizes = [(Body, TEXT), (Button, TEXT), (Small, SMALL), (Heading, 15.0)];
        style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
        style.visuals = visuals(theme);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.tooltip_width = 340.0;
        style.interaction.selectable_labels = false;
        style.interaction.resize_grab_radius_side = super::EDGE_REACH;
        (style.animation_time, style.scroll_animation) = (0.0, egui::style::ScrollAnimation::none());
    });
    context
}

/// For a character that the built-in font lacks, as in a Chinese file name.
fn system_font(request: &egui::FallbackRequest) -> Option<FontInsert> {
    let character = request.cluster.chars().next()?;
    let (file, index) = text::system_font_file(character)?;
    Some(FontInsert::new(&format!("for {character}"), FontData::from_blob(Arc::new(file), index), Vec::new()))
}

fn visuals(theme: Theme) -> Visuals {
    let mut visuals = if theme == Theme::Dark { Visuals::dark() } else { Visuals::light() };
    let &Palette { panel, ink, hairline, background, muted, accent, .. } = Palette::of(theme);
    let (raised, hairline) = (|share| panel.mix(ink, share).into(), Stroke::new(1.0, hairline));
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.08),
        (&mut widgets.hovered, 0.15),
        (&mut widgets.open, 0.15),
        (&mut widgets.active, 0.22),
    ];
    for (state, share) in states {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (raised(share + 0.05), raised(share), Stroke::NONE);
        (state.fg_stroke, state.corner_radius, state.expansion) = (Stroke::new(1.4, ink), 5.into(), 0.0);
    }
    widgets.noninteractive.bg_stroke = hairline;
    widgets.hovered.bg_stroke.color = Color32::TRANSPARENT;
    (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) = (panel.into(), raised(0.03), hairline);
    (visuals.extreme_bg_color, visuals.weak_text_color) = (background.into(), Some(muted.into()));
    visuals.selection.bg_fill = panel.mix(accent, 0.18).into();
    visuals.selection.stroke = Stroke::new(1.0, ink);
    // A blinking cursor would keep an idle window awake.
    visuals.text_cursor.blink = false;
    visuals
}
