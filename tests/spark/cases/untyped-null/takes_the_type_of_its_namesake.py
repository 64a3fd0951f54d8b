# expect: changed --unsafe-fixes
# why: The void column gets the type that the file gives the same name elsewhere, and stays null.
from pyspark.sql import functions as F

letters = spark.createDataFrame([(1, "2024-02-29")], "id int, sent_at string")
drafts = letters.withColumn("sent_on", F.lit(None))
sent = letters.withColumn("sent_on", F.to_date("sent_at"))
result = [drafts, sent]
