from pyspark.sql import Window
from pyspark.sql import functions as F
rows = spark.createDataFrame([(1, 1, "1/2/2020 10:00"), (1, 2, "01/02/2020")], "id int, version int, day string")
newest = Window.partitionBy("id").orderBy(F.desc("version"))
result = (
    rows
    .withColumns(
        {
            "rn": F.row_number().over(newest),
            "on": F.to_date("day", "dd/MM/yyyy"),
            "source": F.lit("feed"),
        }
    )
    .filter("rn = 1")
)
