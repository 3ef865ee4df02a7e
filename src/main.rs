fn main() -> std::process::ExitCode {
    glyphscope::cli::run(|_| Ok(()))
}
