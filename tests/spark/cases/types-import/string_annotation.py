# expect: same
# why: x
from typing import get_type_hints, Optional
from pyspark.sql.types import StructType, StringType
def f(s: "Optional[StructType]" = None) -> "StructType":
    return StructType().add("a", StringType())
result = str(get_type_hints(f))
