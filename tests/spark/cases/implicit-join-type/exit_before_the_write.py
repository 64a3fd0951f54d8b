# expect: same
# why: The pandas path exits before the use that only Spark has.
from pyspark.sql import DataFrame
import pandas as pd
left = pd.DataFrame({"k": ["a", "z"]})
right = pd.DataFrame({"m": [1]}, index=["a"])
import sys
def add(a, b, dry):
    both = a.join(b, "k")
    if dry:
        print(len(both))
        sys.exit(0)
    both.write.saveAsTable("t")
try:
    add(left, right, True)
except SystemExit:
    result = 1

