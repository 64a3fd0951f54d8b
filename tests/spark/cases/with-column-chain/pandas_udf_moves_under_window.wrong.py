from pyspark.sql import Window
from pyspark.sql import functions as F
import pandas as pd
@F.pandas_udf("double")
def filled(s: pd.Series) -> pd.Series:
    return s.ffill()
rows = spark.createDataFrame([(2, None), (1, 5.0)], "day int, x double").coalesce(1)
result = rows.withColumns(
    {
        "n": F.row_number().over(Window.orderBy("day")),
        "y": filled("x"),
        "one": F.lit(1),
    }
)
