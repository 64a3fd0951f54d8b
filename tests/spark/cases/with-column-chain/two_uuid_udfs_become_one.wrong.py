from pyspark.sql import Window
from pyspark.sql import functions as F
import uuid
token = F.udf(lambda x: str(uuid.uuid4()))
d = spark.createDataFrame([(3,), (1,), (2,)], "x int")
out = d.withColumns(
    {
        "a": token("x"),
        "n": F.row_number().over(Window.orderBy("x")),
        "b": token("x"),
    }
)
result = [r.a == r.b for r in out.collect()]
