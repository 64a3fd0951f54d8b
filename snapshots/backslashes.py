# select: backslash-continuation
from pyspark.sql.types import (
    ArrayType,
    BooleanType,
    DateType,
    DoubleType,
    IntegerType,
    StringType,
)
import os, sys

spark.range(1).show()  # a look at the data
trips = (
    spark.read.format("csv")
    .option("header", True)
    .option("mode", "FAILFAST")
    .load(path)
    .na.fill(0)
)

trips.select("trip_id",
             "rider_id") # inside brackets
first = second = trips.count()
(
    trips
    .repartition("a_long_partition_column")
    .write.mode("overwrite")
    .partitionBy("a_long_partition_column")
    .parquet(path)
)


def check(trips, stations_with_a_long_name):
    assert trips.count() == stations_with_a_long_name.count(), (
        "every trip must start at one of the known stations"
    )
    if (
        trips.count() > 0
        and stations_with_a_long_name.count() > 0
        and trips.columns == stations_with_a_long_name.columns
    ):
        raise ValueError(
            "the two frames must not have the same columns at all"
        ) from None
    elif trips or stations_with_a_long_name: return
    for row in (
        trips
        .select("a_rather_long_column_name")
        .distinct()
        .orderBy("a_rather_long_column_name")
        .collect()
    ):
        total += (
            row.a_rather_long_column_name * row.another_rather_long_column_name
            + row.a_third_column
        )
    with open(a) as source, open(b) as sink:
        del source, sink
    with open(the_first_of_two_rather_long_paths) as source, \
            open(the_second_of_two_rather_long_paths) as sink:
        pass
    return (
        stations_with_a_long_name.select("station_id").distinct(),
        trips.select("start_station").distinct(),
    )


assert trips.isStreaming, (
    "a message that is too long for one line, whether it stands beside its test or on a line below it"
)
ordered = trips.orderBy("started_at", ascending = False)
# left at 59: backslash-continuation Person(Some("the statement is too long for one line, and takes no parentheses on every Python that it may run on"))
