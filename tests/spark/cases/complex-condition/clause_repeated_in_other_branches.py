# expect: fixed
# why: A name replaces its clause in every branch, but not where a comprehension rebinds a variable.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(5, 1, None), (50, None, 2), (None, 3, 3)], "age int, card int, pass int")
proof_column = "card"
result = rows.select(
    F.when((F.col("age") >= 1) & (F.col("age") <= 9) & ~F.col(proof_column).isNull() & F.col("pass").isNull(), "child")
    .when(~F.col(proof_column).isNull(), "holder")
    .otherwise("guest")
    .alias("kind"),
    ~F.col(proof_column).isNull(),
    *[(~F.col(proof_column).isNull()).alias("has_pass") for proof_column in ["pass"]],
)
