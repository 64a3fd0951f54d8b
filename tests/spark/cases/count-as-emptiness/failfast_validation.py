# expect: same
# why: The count validates every row, and its error is caught.
import tempfile
folder = tempfile.mkdtemp()
with open(folder + "/a.json", "w") as out:
    out.write('{"id": 1}\n' * 5 + '{oops\n')
try:
    result = spark.read.schema("id int").option("mode", "FAILFAST").json(folder).count() > 0
except Exception:
    result = "quarantine"
