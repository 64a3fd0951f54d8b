//! Files as they really are: their encodings, owners and links, and the limits around a run.

use std::fs;

use crate::command::{TIDY, UNTIDY};
use crate::harness::Project;

const BINARY: &str = env!("CARGO_BIN_EXE_sparkfix");

#[test]
fn a_declared_encoding_is_read_written_and_patched() {
    let file =
        |code: &str| [b"# -*- coding: cp1252 -*-\n# \x80 caf\xe9\n", code.as_bytes()].concat();
    for script in
        ["\"$0\" --write", "\"$0\" --diff | git apply", "\"$0\" --write - <a.py >b && mv b a.py"]
    {
        let project = Project::with(&[]);
        project.write("a.py", file(UNTIDY));
        assert_eq!(project.execute("sh", &["-c", script, BINARY], "").code, 0);
        assert_eq!(fs::read(project.0.path().join("a.py")).unwrap(), file(TIDY), "{script}");
    }
}

#[test]
fn a_fix_adds_no_character_that_the_encoding_may_lack() {
    let text = "# coding: ascii\n\nx = df.filter(F.col(\"gr\\xf6\\xdfe\") > 65)\n";
    assert!(Project::with(&[("a.py", text)]).left("a.py").contains("declared encoding"));
}

#[test]
fn a_file_without_spark_never_fails_a_run() {
    let project =
        Project::with(&[("old.py", "print f.read.x\n"), ("a.ipynb", "{"), ("job.py", TIDY)]);
    project.write("latin.py", b"# caf\xe9\n");
    for paths in [&[][..], &["old.py", "latin.py", "a.ipynb"]] {
        let output = project.run(paths);
        assert_eq!((output.code, &*output.stderr), (0, ""));
    }
    let utf16 =
        format!("\u{feff}{TIDY}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    project.write("job.py", utf16);
    assert_eq!(project.run(&[]).stdout, "No findings in 3 files; 1 file skipped.\n");
}

#[cfg(target_os = "linux")]
#[test]
fn writing_keeps_hard_links_and_attributes() {
    let project = Project::with(&[("a.py", UNTIDY), ("c.py", UNTIDY)]);
    let path = |name| project.0.path().join(name);
    fs::hard_link(path("a.py"), path("b.py")).unwrap();
    fs::hard_link(path("a.py"), path("other.txt")).unwrap();
    let has_attribute = xattr::set(path("c.py"), "user.team", b"data").is_ok();
    assert_eq!(project.run(&["--write"]).code, 0);
    assert_eq!(["a.py", "b.py", "other.txt", "c.py"].map(|it| project.read(it)), [TIDY; 4]);
    let kept = xattr::get(path("c.py"), "user.team").ok().flatten();
    assert_eq!(kept, has_attribute.then(|| b"data".to_vec()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_teammate_leaves_a_file_its_owner_and_passes_over_a_locked_folder() {
    use std::os::unix::fs::MetadataExt;
    let project = Project::with(&[("a.py", UNTIDY), ("locked/b.py", UNTIDY)]);
    let share = "cp \"$0\" tool && chown 999:2345 . a.py locked/b.py && chmod 775 . && chmod 660 a.py locked/b.py";
    if project.execute("sh", &["-c", share, BINARY], "").code != 0 {
        return eprintln!("only root can set this up");
    }
    let teammate = "--reuid 1234 --regid 1234 --groups 2345 ./tool --write --verify true";
    let output = project.execute("setpriv", &teammate.split(' ').collect::<Vec<_>>(), "");
    assert!(output.stderr.contains("error: locked/b.py: cannot write it"), "{}", output.stderr);
    let metadata = fs::metadata(project.0.path().join("a.py")).unwrap();
    assert_eq!((metadata.uid(), metadata.gid(), &*project.read("a.py")), (999, 2345, TIDY));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_whole_files_and_no_others() {
    let project = Project::with(&[]);
    let names: Vec<_> = (0..2000).map(|index| format!("j{index:04}.py")).collect();
    names.iter().for_each(|name| project.write(name, UNTIDY));
    let script = "\"$0\" --write & while grep -q '\\\\' j0000.py; do :; done; kill $!; wait $!";
    let output = project.execute("sh", &["-c", script, BINARY], "");
    assert!(output.code == 0 || output.stderr.contains("interrupted"), "{}", output.stderr);
    assert!(names.iter().all(|name| [TIDY, UNTIDY].contains(&&*project.read(name))));
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), names.len() + 1);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_a_run_ends_with_its_result_or_a_message() {
    let project = Project::with(&[("a.py", UNTIDY), ("b.py", UNTIDY)]);
    let codes: Vec<_> = (500..1200)
        .step_by(10)
        .map(|megabytes| {
            let script = format!("ulimit -v {megabytes}000; RAYON_NUM_THREADS=2 timeout 60 \"$0\"");
            let output = project.execute("sh", &["-c", &script, BINARY], "");
            assert!(
                output.code == 1 || output.code == 2 && output.stderr.contains("ulimit"),
                "{megabytes}: {}",
                output.stderr
            );
            output.code
        })
        .collect();
    assert!(codes.contains(&1) && codes.contains(&2));
}
