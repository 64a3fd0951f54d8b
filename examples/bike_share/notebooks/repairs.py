# Databricks notebook source
# MAGIC %md
# MAGIC # Bikes that are due for a repair

# COMMAND ----------

from pyspark.sql import functions as F

# COMMAND ----------

# DBTITLE 1,Worn bikes
worn = spark.table("fleet.bikes") \
    .filter(F.col("km_since_service") > 800) \
    .select("bike_id", "model", "km_since_service")

# COMMAND ----------

if worn.count() > 0:
    display(worn)
