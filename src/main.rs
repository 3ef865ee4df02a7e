fn main() -> std::process::ExitCode {
    glyphscope::cli::run(glyphscope::gui::open_window)
}
