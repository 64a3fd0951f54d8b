//! The versions of Spark in which the APIs that fixes write appeared.

use crate::settings::Version;

pub const TRANSFORM: Version = Version(3, 0);
pub const TRANSFORM_WITH_ARGUMENTS: Version = Version(3, 3);
pub const WITH_COLUMNS: Version = Version(3, 3);
pub const WITH_COLUMNS_RENAMED: Version = Version(3, 4);
/// Before it, `withColumnsRenamed` ignores the order of its dict and rejects any repeated name.
pub const RENAMES_IN_ORDER: Version = Version(4, 0);
pub const ASSERT_FRAMES_EQUAL: Version = Version(3, 5);
pub const TRY_CAST: Version = Version(4, 0);
