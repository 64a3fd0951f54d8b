# expect: same
# why: Sorting makes isEmpty parse a column that count does not.
# needs: classic
from pyspark.sql import functions as F, Window, DataFrame
w = Window.partitionBy("k").orderBy("id")
import tempfile
tmpd = tempfile.mkdtemp()
open(tmpd + "/a.csv", "w").write("x,y\n")
result = spark.read.schema("a int, b int").option("mode", "DROPMALFORMED").csv(tmpd).orderBy("a").count() == 0
