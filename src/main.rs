#[global_allocator]
static ALLOCATOR: sparkfix::cli::Allocator = sparkfix::cli::Allocator;

fn main() -> std::process::ExitCode {
    sparkfix::cli::main()
}
