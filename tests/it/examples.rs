use std::path::Path;

use crate::harness::{Project, ROOT, assert_current};

#[test]
fn the_examples_diff_and_report_are_current() {
    let project = Project::with(&[]);
    let source = Path::new(ROOT).join("examples/bike_share");
    for file in ignore::Walk::new(&source).flatten().filter(|it| it.path().is_file()) {
        let inside = file.path().strip_prefix(&source).unwrap().display();
        project.write(&format!("bike_share/{inside}"), std::fs::read(file.path()).unwrap());
    }
    let output = project.run(&["--diff", "--report", "bike_share"]);
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert_current("examples/bike_share.diff", &output.stdout);
    assert_current("examples/IMPROVEMENTS.md", &project.read("IMPROVEMENTS.md"));
}

#[test]
fn the_readme_shows_what_a_default_run_writes() {
    let readme = std::fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let mut blocks = readme.split("```python\n").skip(1).filter_map(|it| it.split("```").next());
    let (before, after) = (blocks.next().unwrap(), blocks.next().unwrap());
    assert_eq!(Project::with(&[]).pipe(&["--write", "-"], before).stdout, after);
}
