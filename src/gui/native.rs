//! Puts the app in a window of the system.

use std::sync::Arc;

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup};
use eframe::wgpu::{DeviceDescriptor, MemoryHints};

use super::app::{App, Launch};
use crate::model::{Result, refuse};
use crate::system::{Folders, platform};

const ICON: &[u8] = include_bytes!("../../assets/glyphscope.png");
const SMALLEST_WINDOW: [f32; 2] = [900.0, 600.0];

/// Opens the window, and returns when it is closed.
pub fn open_window(launch: Launch) -> Result<()> {
    // This fails only if the pool is running already, and then it runs as it is.
    _ = rayon::ThreadPoolBuilder::new().start_handler(|_| platform::work_in_background()).build_global();
    // Made before the window, so that indexing starts while the graphics driver loads.
    let ctx = egui::Context::default();
    let app = App::new(&ctx, Folders::of_user(), launch);
    let viewport = egui::ViewportBuilder::default()
        .with_title("Glyphscope")
        .with_app_id("glyphscope")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size(app.settings().window_size)
        .with_min_inner_size(SMALLEST_WINDOW)
        .with_maximized(app.settings().maximized);
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        wgpu_options: low_memory_graphics(),
        ..Default::default()
    };
    let shown = eframe::run_native_ext("Glyphscope", options, Some(ctx), Box::new(|_| Ok(Box::new(app))));
    if let Err(error) = shown {
        refuse!(
            "No window can be opened ({0}). The command line needs none: see `glyphscope --help`.",
            without_source_position(&error.to_string()).trim_end_matches('.')
        );
    }
    Ok(())
}

/// winit writes its errors as `os error at src/mod.rs:765: the cause`.
fn without_source_position(error: &str) -> &str {
    let Some((_, after_file)) = error.split_once(".rs:") else { return error };
    after_file.split_once(": ").map_or(error, |(_, cause)| cause)
}

/// By default wgpu reserves memory in blocks that suit a game.
fn low_memory_graphics() -> WgpuConfiguration {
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
