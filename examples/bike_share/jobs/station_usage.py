"""Nightly job: how much each docking station is used."""
import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F


def clean_trips(trips):
    for name in ["start_station", "end_station", "rider_type"]:
        trips = trips.withColumn(name, F.trim(F.col(name)))
    # Docks report a test ride after every repair.
    return trips.filter(trips.duration_seconds > 60) \
        .filter(F.col("rider_type").isin("member", "casual", "corporate")) \
        .dropDuplicates(["trip_id"])


def usage_by_station(trips, stations):
    return trips.filter(F.col("status") == "COMPLETED") \
        .filter(F.col("started_at") >= "2024-01-01") \
        .join(stations, trips.start_station == stations.station_id) \
        .withColumn("minutes", F.col("duration_seconds") / 60) \
        .withColumn("day", F.to_date("started_at")) \
        .groupBy("station_name", "day") \
        .agg(F.sum("minutes").alias("minutes"), F.count("*").alias("departures")) \
        .orderBy("day")


def with_running_total(usage):
    by_day = Window.partitionBy("station_name").orderBy("day")
    return usage.withColumn("departures_so_far", F.sum("departures").over(by_day))


if __name__ == "__main__":
    spark = SparkSession.builder \
        .appName("station usage") \
        .getOrCreate()
    trips = clean_trips(spark.read.parquet(sys.argv[1]))
    usage = with_running_total(usage_by_station(trips, spark.read.parquet(sys.argv[2])))
    usage.write.mode("overwrite") \
        .partitionBy("day") \
        .parquet(sys.argv[3])
