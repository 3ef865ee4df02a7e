//! Workers that panic. No file makes one do so, and so these tests reach inside the app.

use egui::{Key, Modifiers, ViewportCommand, ViewportId};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::contents::{App, Launch};
use crate::dataset::{Change, Mark};
use crate::demo;
use crate::gui::language::Language;
use crate::gui::task::{Derived, wait_until};
use crate::model::SampleId;
use crate::system::Folders;

const BUG_REPORT: &str = "Glyphscope met a bug of its own";

fn launch(home: &TempDir, launch: Launch) -> Harness<'static, App> {
    let folders = Folders::under(home.path());
    Harness::builder().with_size([1440.0, 860.0]).build_eframe(|window| {
        let mut app = App::new(&window.egui_ctx, folders, launch);
        app.settings.language = Language::English;
        app
    })
}

fn open_one_sample(home: &TempDir) -> Harness<'static, App> {
    let path = home.path().join("1.gnt");
    std::fs::write(&path, demo::writer_file(1, "安".chars())).unwrap();
    let mut window = launch(home, Launch { paths: vec![path], ..Launch::default() });
    run_until(&mut window, |window| window.state().workspace.as_ref().unwrap().session.marking.is_loaded());
    window
}

fn run_until(window: &mut Harness<'static, App>, is_reached: impl Fn(&Harness<'static, App>) -> bool) {
    wait_until(|| {
        window.step();
        is_reached(window)
    });
}

fn run_until_shown(window: &mut Harness<'static, App>, text: &str) {
    run_until(window, |window| window.query_all_by_label_contains(text).next().is_some());
}

fn is_told_to_close(window: &Harness<'static, App>) -> bool {
    window.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::Close)
}

fn panic_in_a_worker(window: &Harness<'static, App>) {
    let mut derived = Derived::<(), ()>::default();
    wait_until(|| {
        derived.update(&window.ctx, (), || || panic!("a bug"));
        derived.is_current()
    });
}

#[test]
fn a_panic_in_a_worker_is_a_notice_above_the_view() {
    let home = TempDir::new().unwrap();
    let mut window = open_one_sample(&home);
    panic_in_a_worker(&window);
    run_until_shown(&mut window, BUG_REPORT);
    assert!(window.query_by_label("Dismiss").is_some());
}

#[test]
fn with_nothing_open_a_panic_is_a_dialog() {
    let home = TempDir::new().unwrap();
    let mut window = launch(&home, Launch::default());
    panic_in_a_worker(&window);
    run_until_shown(&mut window, BUG_REPORT);
    assert!(window.query_by_label("Something went wrong").is_some());
}

#[test]
fn a_panic_while_saving_marks_leaves_them_unsaved_and_lets_the_window_quit() {
    let home = TempDir::new().unwrap();
    let mut window = open_one_sample(&home);
    // Saving looks the sample up, and there is no such sample.
    let change = Change { samples: SampleId::new(1_000_000).into(), mark: Some(Mark::Reject) };
    window.state_mut().workspace.as_mut().unwrap().session.change_marks(vec![change]);
    run_until_shown(&mut window, &format!("Marks could not be saved. {BUG_REPORT}"));
    assert!(window.query_by_label("not saved").is_some());

    window.key_press_modifiers(Modifiers::COMMAND, Key::Q);
    run_until_shown(&mut window, "Some marks are not saved");
    window.run_steps(4);
    window.get_by_label("Lose them").click();
    run_until(&mut window, is_told_to_close);
    assert!(window.state().workspace.is_none());
}
