# expect: same
# why: count drops a sort, and isEmpty evaluates its key.
from pyspark.sql import functions as F, Window, DataFrame
w = Window.partitionBy("k").orderBy("id")
import tempfile
tmpd = tempfile.mkdtemp()
open(tmpd + "/a.csv", "w").write("2024-01-02\nunknown\n")
events = spark.read.schema("day string").csv(tmpd).orderBy(F.to_date("day"))
result = "empty" if events.count() == 0 else "has rows"
