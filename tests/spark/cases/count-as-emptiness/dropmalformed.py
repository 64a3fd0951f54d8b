# expect: same
# why: rdd.isEmpty parses every column and isEmpty parses none.
# needs: classic
import tempfile, os
p = os.path.join(tempfile.mkdtemp(), "a.csv")
open(p, "w").write("x,y\n")
df = spark.read.schema("a int, b int").option("mode", "DROPMALFORMED").csv(p)
result = df.rdd.isEmpty()
