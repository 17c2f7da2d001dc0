//! The `skelplay` program.

fn main() -> std::process::ExitCode {
    skelplay::run()
}
