from pyspark.sql import Window
from pyspark.sql import functions as F
rows = spark.createDataFrame([(1, 1, "n/a"), (1, 2, "7")], "id int, version int, qty string")
newest = Window.partitionBy("id").orderBy(F.desc("version"))
result = (
    rows
    .withColumns(
        {
            "rn": F.row_number().over(newest),
            "units": F.col("qty").cast("int"),
            "source": F.lit("feed"),
        }
    )
    .filter(F.col("rn") == 1)
)
