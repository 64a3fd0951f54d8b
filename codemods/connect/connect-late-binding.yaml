summary: A view, a setting or a UDF's variable that changes before its frame runs.
why: |
  Classic Spark takes these when a frame is built. Connect takes them when it runs, and so sees the
  later value.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.sql import functions as F

      for rate in (2, 3):
          scaled = F.udf(lambda fare: fare * rate, "long")
          trips = trips.withColumn(f"fare_{rate}", scaled("fare"))
    after: |
      from pyspark.sql import functions as F

      for rate in (2, 3):
          scaled = F.udf(lambda fare, rate=rate: fare * rate, "long")
          trips = trips.withColumn(f"fare_{rate}", scaled("fare"))
  - about: A view that is replaced
    unsafe: true
    before: |
      spark.table("trips").createOrReplaceTempView("rides")
      every_ride = spark.sql("SELECT * FROM rides")
      spark.table("ferries").createOrReplaceTempView("rides")
      every_ride.show()
    after: |
      spark.table("trips").createOrReplaceTempView("rides_1")
      every_ride = spark.sql("SELECT * FROM rides_1")
      spark.table("ferries").createOrReplaceTempView("rides")
      every_ride.show()
leaves:
  - because: The first view is done with.
    code: |
      spark.table("trips").createOrReplaceTempView("rides")
      spark.sql("SELECT * FROM rides").show()
      spark.table("ferries").createOrReplaceTempView("rides")
