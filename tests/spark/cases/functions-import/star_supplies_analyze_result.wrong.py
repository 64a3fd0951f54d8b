from pyspark.sql import functions as F
from pyspark.sql.types import StructType
@F.udtf
class Echo:
    @staticmethod
    def analyze(a):
        return AnalyzeResult(StructType().add("a", a.dataType))
    def eval(self, a):
        yield (a,)
result = Echo(F.lit(1))
