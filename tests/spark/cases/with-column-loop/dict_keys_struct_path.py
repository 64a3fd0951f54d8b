# expect: same
# why: The dict gains a path into a column that it already names.
from pyspark.sql import functions as F
people = spark.sql("select named_struct('age', '4') as s, '1' as id")
def cast_all(df, types):
    for name, kind in types.items():
        df = df.withColumn(name, F.col(name).cast(kind))
    return df
types = {"s": "struct<age:double>"}
types["s.age"] = "string"
result = cast_all(people, types)
