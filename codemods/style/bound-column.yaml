summary: "`df.x` or `df[\"x\"]` where the binding serves no purpose."
why: |
  A column that is bound to a variable breaks when the variable is renamed or the expression is
  reused, and after an overwrite it silently means the old column. A name always means the current
  one.
safety: safe
examples:
  - before: |
      from pyspark.sql import functions as F

      trees = spark.table("trees")
      tall = trees.filter(trees.height > limit).select(trees.species, trees["height"])
    after: |
      from pyspark.sql import functions as F

      trees = spark.table("trees")
      tall = trees.filter(F.col("height") > limit).select("species", "height")
leaves:
  - because: In and after a join, the binding tells two frames apart.
    code: |
      both = trees.join(parks, trees.park_id == parks.id).orderBy(trees.id)
  - because: After the column is overwritten, the binding means the old value.
    code: |
      tall = trees.withColumn("height", F.lit(0)).filter(trees.height > 1)
