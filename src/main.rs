//! The `tura` program.

fn main() -> std::process::ExitCode {
    tura::main()
}
