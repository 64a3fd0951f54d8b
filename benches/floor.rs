//! Walks, reads and parses every `.py` file, and does nothing else: the floor for any Python tool.

use ignore::{WalkBuilder, WalkState};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    WalkBuilder::new(".").build_parallel().run(|| {
        Box::new(|entry| {
            let script = entry.ok().filter(|it| it.path().extension().is_some_and(|it| it == "py"));
            if let Some(text) = script.and_then(|it| std::fs::read_to_string(it.path()).ok()) {
                let _ = std::hint::black_box(ruff_python_parser::parse_module(&text));
            }
            WalkState::Continue
        })
    });
}
