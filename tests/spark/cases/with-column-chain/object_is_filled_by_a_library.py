# expect: same
# why: `argparse` replaces the class's default on the instance.
from pyspark.sql import functions as F

import argparse
class Options:
    source = "a"
opts = Options()
parser = argparse.ArgumentParser()
parser.add_argument("--source")
parser.parse_args(["--source", "b"], namespace=opts)
df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
result = df.withColumn("b", F.col("b") + 10).withColumn("y", F.col(opts.source) * 2).withColumn("z", F.lit(1))
