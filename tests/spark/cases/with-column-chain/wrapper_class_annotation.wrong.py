from pyspark.sql import functions as F
class Series:
    def __init__(self, df): self.df = df
    def withColumn(self, name, column): return Series(self.df.withColumn(name, column))
def enrich(series: Series) -> Series:
    return series.withColumns(
        {
            "a": F.lit(1),
            "b": F.lit(2),
            "c": F.lit(3),
        }
    )
result = enrich(Series(spark.range(1))).df
