# expect: same
# why: The program redefines a name that the import gave it.
from pyspark.sql.types import StringType

first = spark.range(1).select(spark.range(1).id.cast(StringType()) if False else "id")


class StringType:
    pass


result = [first, StringType().__module__]
