//! From a requirement to the oldest version that it allows.

use std::str::FromStr;

use itertools::Itertools;
use pep508_rs::pep440_rs::{self, Operator, VersionSpecifiers};
use pep508_rs::{PackageName, Requirement, VersionOrUrl};

use crate::settings::Version;

/// Releases of a platform, each with the Spark that ships from it on.
type Releases = [(Version, Version)];

const DATABRICKS: &Releases = &[
    (Version(0, 0), Version(2, 4)),
    (Version(7, 0), Version(3, 0)),
    (Version(8, 0), Version(3, 1)),
    (Version(10, 0), Version(3, 2)),
    (Version(11, 0), Version(3, 3)),
    (Version(13, 0), Version(3, 4)),
    (Version(14, 0), Version(3, 5)),
    (Version(17, 0), Version(4, 0)),
    (Version(18, 0), Version(4, 1)),
];

const GLUE: &Releases = &[
    (Version(0, 0), Version(2, 2)),
    (Version(1, 0), Version(2, 4)),
    (Version(3, 0), Version(3, 1)),
    (Version(4, 0), Version(3, 3)),
    (Version(5, 0), Version(3, 5)),
];

/// An upper bound alone counts only if it rules out the last of these, which is the usual target.
const OLDER_SPARKS: [(u8, u8); 8] =
    [(2, 3), (2, 4), (3, 0), (3, 1), (3, 2), (3, 3), (3, 4), (3, 5)];

/// The oldest version that one declaration allows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Spark(Version),
    Python(Version),
}

impl Bound {
    pub fn databricks(runtime: Version) -> Self {
        shipped(DATABRICKS, runtime)
    }

    pub fn glue(version: Version) -> Self {
        shipped(GLUE, version)
    }

    /// From text such as `pyspark[sql]>=3.1,<4`, or the path of an archive.
    pub fn requirement(text: &str) -> Option<Self> {
        if let Some((_, archive)) = text.rsplit_once("/pyspark-") {
            let (major, minor) = archive.split('.').next_tuple()?;
            return Some(Self::Spark(Version(major.parse().ok()?, minor.parse().ok()?)));
        }
        // Most requirements are of other packages, and not worth a parse.
        let start = text.trim_start().get(..7)?.to_lowercase();
        if start != "pyspark" && start != "databri" {
            return None;
        }
        let requirement: Requirement = text.trim().parse().ok()?;
        let VersionOrUrl::VersionSpecifier(specifiers) = requirement.version_or_url? else {
            return None;
        };
        Self::of(requirement.name.as_ref(), &specifiers)
    }

    /// From text such as `conda-forge::pyspark=3.1`.
    pub fn conda(text: &str) -> Option<Self> {
        let spec = text.rsplit("::").next()?;
        let (package, constraint) = spec.split_at(spec.find([' ', '=', '<', '>', '~'])?);
        Self::constraint(package, constraint)
    }

    /// From a constraint as Poetry, Pipenv or conda write it: `^3.1`, `3.1.*`, `=3.1 | 3.5`.
    pub fn constraint(package: &str, text: &str) -> Option<Self> {
        let package = PackageName::from_str(package).ok()?;
        let standard = |part: &str| {
            let bare = part.trim().trim_start_matches(['^', '~', '=']).trim_start();
            match bare.split(['=', ' ', '*']).next() {
                Some(version) if version.starts_with(|c: char| c.is_ascii_digit()) => {
                    format!(">={}", version.trim_end_matches('.'))
                }
                _ => part.to_string(),
            }
        };
        let alternatives = text.split('|').filter_map(|alternative| {
            let alternative = alternative.replace(" <", ",<");
            let parts = alternative.split(',').filter(|part| !part.trim().is_empty());
            Self::of(package.as_ref(), &parts.map(standard).join(",").parse().ok()?)
        });
        alternatives.min()
    }

    fn of(package: &str, specifiers: &VersionSpecifiers) -> Option<Self> {
        let lowest = lower_bound(specifiers);
        let allows = |&(major, minor): &(u8, u8)| {
            specifiers.contains(&pep440_rs::Version::new([major, minor].map(u64::from)))
        };
        match package {
            "python" => lowest.map(Self::Python),
            "pyspark" | "pyspark-client" | "pyspark-connect" => {
                let capped = || OLDER_SPARKS.into_iter().rfind(allows).filter(|it| *it != (3, 5));
                lowest
                    .or_else(|| capped().map(|(major, minor)| Version(major, minor)))
                    .map(Self::Spark)
            }
            "databricks-connect" => lowest.map(Self::databricks).or_else(|| {
                let (_, spark) = DATABRICKS.iter().rfind(|(it, _)| allows(&(it.0, it.1)))?;
                (*spark < Version(3, 5)).then_some(Self::Spark(*spark))
            }),
            _ => None,
        }
    }
}

fn shipped(releases: &Releases, release: Version) -> Bound {
    Bound::Spark(releases[releases.partition_point(|(since, _)| *since <= release) - 1].1)
}

fn lower_bound(specifiers: &VersionSpecifiers) -> Option<Version> {
    use Operator::{LessThan, LessThanEqual, NotEqual, NotEqualStar};
    let lower = specifiers.iter();
    let lower = lower
        .filter(|it| !matches!(it.operator(), LessThan | LessThanEqual | NotEqual | NotEqualStar));
    let versions = lower.filter_map(|specifier| {
        let part = |at| u8::try_from(*specifier.version().release().get(at).unwrap_or(&0)).ok();
        Some(Version(part(0)?, part(1)?))
    });
    versions.max()
}
