fn main() -> std::process::ExitCode {
    tourcount::cli::main()
}
