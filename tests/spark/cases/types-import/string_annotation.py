# expect: same
# why: A string annotation looks the bare name up later, so its import must stay.
from typing import get_type_hints, Optional
from pyspark.sql.types import StructType, StringType
def f(s: "Optional[StructType]" = None) -> "StructType":
    return StructType().add("a", StringType())
result = str(get_type_hints(f))
