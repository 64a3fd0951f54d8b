# expect: same
# why: A context manager can swallow the error without naming it.
# needs: classic
from pyspark.sql import functions as F, Window
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
class Optional_:
    def __enter__(self):
        return self
    def __exit__(self, kind, value, tb):
        return True
public = df.drop("n")
with Optional_():
    public = public.filter(public.n > 0)
result = public
