//! Prints the schemas that sparkfix infers for the program on standard input, one variable a line.

use std::path::Path;

use sparkfix::project::{Surroundings, View};
use sparkfix::settings::Settings;

fn main() -> anyhow::Result<()> {
    let program = std::io::read_to_string(std::io::stdin())?;
    let (settings, alone) = (Settings::default(), View::default());
    let around = Surroundings::new(&settings, &alone, Path::new("job.py"));
    for (variable, schema) in sparkfix::engine::inferred_schemas(&program, around)? {
        println!("{variable} = {schema}");
    }
    Ok(())
}
