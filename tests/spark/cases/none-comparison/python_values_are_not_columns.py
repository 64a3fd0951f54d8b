# expect: same --unsafe-fixes
# why: An optional Column and a field of a collected row are Python values, and None has no isNull.
from pyspark.sql import functions as F

def pending(tasks, only_owned):
    condition = F.col("owner").isNotNull() if only_owned else None
    return tasks if condition is None else tasks.filter(condition)


tasks = spark.createDataFrame([(1, "ana"), (2, None)], "id int, owner string")
unowned = [row.id for row in tasks.collect() if row["owner"] == None]
result = [pending(tasks, False), unowned, tasks.first().owner != None]
