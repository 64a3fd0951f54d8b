# expect: fixed
# why: The author's brackets before `.write` go, and the write must still take the whole chain.
import tempfile

from pyspark.sql import functions as F

loans = spark.createDataFrame([("a", 1), ("a", 1), ("b", None), ("c", 2)], "branch string, fee int")
with tempfile.TemporaryDirectory() as folder:
    (
        loans.distinct()
        .dropna()
        .groupBy("branch")
        .agg(F.sum("fee").alias("owed"))
        .orderBy("branch")
        .limit(1)
    ).write.json(folder, mode="overwrite")
    result = spark.read.json(folder).collect()
