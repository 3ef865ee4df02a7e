//! The window. This is the only module that names egui or rfd, and no frame in it waits for the disk.

mod action;
mod app;
mod command;
mod errands;
mod language;
mod scene;
mod settings;
mod status;
mod task;
mod theme;
mod thumbnails;
mod views;
mod widgets;
mod workspace;

use std::sync::Arc;

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup};
use eframe::wgpu::{DeviceDescriptor, MemoryHints};

pub use app::{App, Launch};
pub use status::Status;

use crate::cli::Input;
use crate::error::Result;
use crate::message::msg;
use crate::platform::Folders;

const ICON: &[u8] = include_bytes!("../../assets/glyphscope.png");
const SMALLEST_WINDOW: [f32; 2] = [900.0, 600.0];

/// Opens the window, and returns when it is closed.
pub fn open_window(input: Input) -> Result<()> {
    let launch = Launch {
        paths: input.paths,
        demo: input.demo,
        class_names: input.class_names,
        rescan: input.rescan,
        system_dialogs: true,
    };
    // This fails only if the pool is running already, and then it runs as it is.
    _ = rayon::ThreadPoolBuilder::new()
        .start_handler(|_| crate::platform::work_in_background())
        .build_global();
    // Made before the window, so that indexing starts while the graphics driver loads.
    let ctx = egui::Context::default();
    let app = App::new(&ctx, Folders::of_user(), launch);
    let settings = app.settings();
    let viewport = egui::ViewportBuilder::default()
        .with_title("Glyphscope")
        .with_app_id("glyphscope")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size(settings.window_size)
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_maximized(settings.maximized);
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        wgpu_options: thrifty_graphics(),
        ..Default::default()
    };
    let shown = eframe::run_native_ext("Glyphscope", options, Some(ctx), Box::new(|_| Ok(Box::new(app))));
    shown.map_err(|error| {
        // winit puts its own source position before the cause.
        let cause = error.to_string();
        let cause = cause
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(cause.as_str(), |(_, cause)| cause);
        msg!(
            "No window can be opened ({0}). The command line needs none: see `glyphscope --help`.",
            cause.trim_end_matches('.')
        )
        .into()
    })
}

/// By default wgpu reserves memory in blocks that suit a game.
fn thrifty_graphics() -> WgpuConfiguration {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        let usual = setup.device_descriptor.clone();
        setup.device_descriptor = Arc::new(move |adapter| DeviceDescriptor {
            memory_hints: MemoryHints::MemoryUsage,
            ..usual(adapter)
        });
    }
    configuration
}
