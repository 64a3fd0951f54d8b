//! Turns the YAML cards into one JSON list, which loads many times faster at start-up, and the
//! tables of PySpark's API into Rust.

#[path = "src/spark/generate.rs"]
mod generate;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=codemods");
    println!("cargo::rerun-if-changed=src/spark");
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("functions.rs"), generate::functions())?;
    fs::write(Path::new(&out).join("members.rs"), generate::members())?;

    let mut cards = Vec::new();
    for category in fs::read_dir("codemods")? {
        let category = category?.path();
        for card in fs::read_dir(&category)? {
            let path = card?.path();
            let card: serde_json::Value = serde_yaml::from_str(&fs::read_to_string(&path)?)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            cards.push((stem(&path), stem(&category), card));
        }
    }
    cards.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(fs::write(Path::new(&out).join("cards.json"), serde_json::to_vec(&cards)?)?)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
