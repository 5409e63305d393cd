//! The `tura` program.

fn main() -> std::process::ExitCode {
    tura::main(std::env::args_os()).into()
}
