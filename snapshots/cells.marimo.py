import marimo

__generated_with = "0.26.1"
app = marimo.App()

with app.setup:
    from pyspark.sql import SparkSession


@app.cell
def _(F, people):
    _AGE_THRESHOLD = 65

    retired = (
        people
        .filter(F.col("age") > _AGE_THRESHOLD)
        .select("id", F.upper(F.trim(F.lower("region"))).alias("region"))
    )
    print(sorted(retired.collect()))
    return


@app.cell
def _():
    from pyspark.sql import functions as F
    from pyspark.sql.functions import col

    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    people = spark.createDataFrame([(1, 70, "north"), (2, 30, "south")], "id int, age int, region string")
    regions = spark.createDataFrame([("north", 7)], "region string, stores int")
    return F, col, people, regions


@app.cell
def _(col, people, regions):
    _AGE_THRESHOLD = 65

    totals = people.dropna().distinct().filter(col("age") > _AGE_THRESHOLD).join(regions, "region", how="inner").groupBy("region").count().limit(5)
    print(totals.collect())
    return


@app.cell
def _(F, people):
    flagged = people.withColumns(
        {
            "a": F.lit(1),
            "b": F.lit(2),
            "c": F.lit(3),
        }
    )
    print(sorted(flagged.collect()))
    return


if __name__ == "__main__":
    app.run()
