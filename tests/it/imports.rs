//! What one file knows of the names that it imports from another.

use crate::harness::Project;

const FUNCTIONS: &str = "from pyspark.sql import functions as F\n";
const NAMES: &str = "NAMES = (\"net\", \"tax\")\n";

/// A loop whose fix is safe only if no name of the list repeats.
fn doubling(import: &str, names: &str) -> String {
    let body = "df = df.withColumn(name, F.col(name) * 2)";
    format!(
        "{FUNCTIONS}{import}\n\n\ndef double(df):\n    for name in {names}:\n        {body}\n    return df\n"
    )
}

fn is_merged(files: &[(&str, &str)], job: &str, import: &str, names: &str) -> bool {
    let project = Project::with(files);
    project.write(job, doubling(import, names));
    project.fix(job, &["--select", "with-column-loop"]).contains("withColumns")
}

fn findings(project: &Project, rule: &str) -> Vec<serde_json::Value> {
    let output = project.run(&["--select", rule, "--output-format", "json", "job.py"]);
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn a_loop_over_an_imported_tuple_is_as_safe_as_one_over_a_local_tuple() {
    let import = "from config import NAMES";
    for (names, is_safe) in [(NAMES, true), ("NAMES = (\"net\", \"net\")\n", false)] {
        assert_eq!(is_merged(&[], "job.py", names, "NAMES"), is_safe);
        assert_eq!(is_merged(&[("config.py", names)], "job.py", import, "NAMES"), is_safe);
    }
    assert!(!is_merged(&[], "job.py", import, "NAMES"));
}

#[test]
fn a_module_is_found_however_it_is_imported() {
    let files = [
        ("src/etl/__init__.py", "from .config import NAMES\n"),
        ("src/etl/config.py", NAMES),
        ("other/config.py", "NAMES = (\"net\", \"net\")\n"),
    ];
    for (job, import, names) in [
        ("src/etl/job.py", "from .config import NAMES", "NAMES"),
        ("src/etl/job.py", "from . import config", "config.NAMES"),
        ("src/etl/daily/job.py", "from ..config import NAMES as MONEY", "MONEY"),
        ("scripts/job.py", "import etl.config", "etl.config.NAMES"),
        ("scripts/job.py", "from etl import NAMES", "NAMES"),
        ("scripts/job.py", "from etl.config import *", "NAMES"),
    ] {
        assert!(is_merged(&files, job, import, names), "{import}");
    }
    assert!(!is_merged(&files, "other/job.py", "from config import NAMES", "NAMES"));
}

#[cfg(unix)]
#[test]
fn a_module_is_found_through_a_link() {
    let job = doubling("from common.config import NAMES", "NAMES");
    let project = Project::with(&[("lib/shared/config.py", NAMES), ("jobs/job.py", &job)]);
    std::os::unix::fs::symlink("../lib/shared", project.0.path().join("jobs/common")).unwrap();
    assert!(project.fix("jobs/job.py", &[]).contains("withColumns"));
}

#[test]
fn classes_enums_and_dataclasses_hold_constants() {
    for (module, names) in [
        ("class Money:\n    net = 'net'\n    tax = TAX\n", "(Money.net, Money.tax)"),
        (
            "class Money(Enum):\n    NET = 'net'\n    DUE = TAX\n",
            "(Money.NET.value, Money.DUE.value)",
        ),
        (
            "@dataclass\nclass Money:\n    net: str = 'net'\n    tax: str = TAX\n",
            "(Money.net, Money().tax)",
        ),
    ] {
        for (tax, is_safe) in [("tax", true), ("net", false)] {
            let head = "from dataclasses import dataclass\nfrom enum import Enum";
            let files = [("config.py", &*format!("{head}\nTAX = '{tax}'\n{module}"))];
            assert_eq!(
                is_merged(&files, "job.py", "from config import Money", names),
                is_safe,
                "{files:?}"
            );
        }
    }
}

#[test]
fn a_constant_that_a_third_file_may_change_is_not_trusted() {
    for (third, is_safe) in [
        ("import config\nprint(len(config.NAMES))\n", true),
        ("import config\nconfig.NAMES = ['net', 'net']\n", false),
        ("import config\nsetattr(config, key, value)\n", false),
        ("from config import NAMES\nNAMES.append('net')\n", false),
        ("from config import NAMES as wanted\nextend(wanted)\n", false),
        ("import config\nvars(config).update(overrides)\n", false),
        ("import config as wanted\noverride(\n    wanted,\n)\n", false),
        ("from config import *\nNAMES += ['net']\n", false),
        ("import sys\nfound = sys.modules['config']\nsetattr(found, key, value)\n", false),
        ("from unittest import mock\nmock.patch('config.NAMES', ['net', 'net'])\n", false),
    ] {
        let files = [("config.py", "NAMES = ['net', 'tax']\n"), ("third.py", third)];
        assert_eq!(
            is_merged(&files, "job.py", "import config", "config.NAMES"),
            is_safe,
            "{third}"
        );
    }
}

#[test]
fn modules_that_import_each_other_settle() {
    let files = [("a.py", "from b import NAMES\n"), ("b.py", "from a import NAMES\n")];
    assert!(!is_merged(&files, "job.py", "from a import NAMES", "NAMES"));
}

#[test]
fn an_imported_schema_shows_a_drop_that_does_nothing() {
    let schemas = "from pyspark.sql import types as T\nSALES = T.StructType([T.StructField('n', T.LongType())])\n";
    let job =
        "from schemas import SALES\nout = spark.read.schema(SALES).csv(path).drop('n', 'zz')\n";
    let project = Project::with(&[("schemas.py", schemas), ("job.py", job)]);
    let [finding] = &findings(&project, "drop-unknown-column")[..] else { panic!("not one") };
    assert!(finding["message"].as_str().unwrap().contains("`zz`"));
}

#[test]
fn a_join_of_imported_frames_is_recognised() {
    let job = "from tables import load, shops\n\na = shops.join(other, 'id')\nb = load().join(other, 'id')\n";
    for (reader, expected) in [("spark.read.parquet", 2), ("pd.read_parquet", 0)] {
        let head = "import pandas as pd\nfrom pyspark.sql import SparkSession\nspark = SparkSession.active()";
        let tables =
            format!("{head}\nshops = {reader}('s')\ndef load():\n    return {reader}('t')\n");
        let project = Project::with(&[("tables.py", &tables), ("job.py", job)]);
        assert_eq!(findings(&project, "implicit-join-type").len(), expected, "{reader}");
    }
}

#[test]
fn a_loop_sees_what_an_imported_helper_reads() {
    let job = "from helpers import tidy\n\n\ndef clean(df):\n    for name in ('a', 'b'):\n        df = df.withColumn(name, tidy(name))\n    return df\n";
    for (body, is_safe) in [("F.trim(name)", true), ("F.concat(name, 'a')", false)] {
        let helpers = format!("{FUNCTIONS}def tidy(name):\n    return {body}\n");
        let project = Project::with(&[("helpers.py", &helpers), ("job.py", job)]);
        assert_eq!(project.fix("job.py", &[]).contains("withColumns"), is_safe, "{body}");
    }
}

#[test]
fn a_udf_sees_imported_constants_functions_and_schemas() {
    let rules = "LIMIT = 17\nPEOPLE = 'age int'\n\n\ndef is_adult(age):\n    return age is not None and age > LIMIT\n";
    for udf in ["is_adult", "lambda age: age is not None and age > LIMIT"] {
        let job = format!(
            "{FUNCTIONS}from rules import LIMIT, PEOPLE, is_adult\n\ncheck = F.udf({udf}, 'boolean')\n\
             out = spark.createDataFrame(rows, PEOPLE).withColumn('adult', check('age'))\n"
        );
        let project = Project::with(&[("rules.py", rules), ("job.py", &job)]);
        let fixed = project.fix("job.py", &["--select", "python-udf", "--unsafe-fixes"]);
        assert!(!fixed.contains("F.udf") && fixed.contains("isNotNull"), "{fixed}");
    }
}

#[test]
fn a_class_that_is_passed_on_is_not_trusted() {
    let config = "class Money:\n    names = ('net', 'tax')\n";
    for (third, is_safe) in [
        ("from config import (\n    Money,\n)\nclass Cash(Money):\n    pass\n", true),
        ("from config import Money as M\noverride(M, values)\n", false),
        ("import config\noverride(config.Money, values)\n", false),
        ("def override(target):\n    target.names = ('net', 'net')\n", false),
    ] {
        let files = [("config.py", config), ("third.py", third)];
        let is_merged = is_merged(&files, "job.py", "from config import Money", "Money.names");
        assert_eq!(is_merged, is_safe, "{third}");
    }
}

#[test]
fn an_import_that_may_mean_something_else_is_not_trusted() {
    for (package, is_safe) in [
        ("from .base import *\n", true),
        ("from .other import *\nif is_local:\n    from .base import *\n", false),
    ] {
        let files = [("etl/__init__.py", package), ("etl/base.py", NAMES)];
        assert_eq!(
            is_merged(&files, "job.py", "from etl import NAMES", "NAMES"),
            is_safe,
            "{package}"
        );
    }
    for (package, is_safe) in
        [("", true), ("from .base import base\n", false), ("base = load()\n", false)]
    {
        let files = [("etl/__init__.py", package), ("etl/base.py", NAMES)];
        assert_eq!(
            is_merged(&files, "job.py", "from etl import base", "base.NAMES"),
            is_safe,
            "{package}"
        );
    }
    for (setup, is_safe) in [("", true), ("import sys\nsys.path.insert(0, 'prod')\n", false)] {
        let files = [("setup.py", setup), ("config.py", NAMES), ("prod/config.py", NAMES)];
        let import = "import setup\nfrom config import NAMES";
        assert_eq!(is_merged(&files, "job.py", import, "NAMES"), is_safe, "{setup}");
    }
}

#[test]
fn an_attribute_of_self_is_trusted_only_in_a_class_with_no_relatives() {
    let body = "    NAMES = ('net', 'tax')\n\n    def double(self, df):\n        for name in self.NAMES:\n            df = df.withColumn(name, F.col(name) * 2)\n        return df\n";
    for (bases, rest, is_safe) in
        [("", "", true), ("(Base)", "", false), ("", "class Wide(Base, Job):\n    pass\n", false)]
    {
        let job = format!("{FUNCTIONS}from base import Base\nclass Job{bases}:\n{body}{rest}");
        let project = Project::with(&[("base.py", "class Base:\n    pass\n"), ("job.py", &job)]);
        assert_eq!(project.fix("job.py", &[]).contains("withColumns"), is_safe, "{job}");
    }
}
