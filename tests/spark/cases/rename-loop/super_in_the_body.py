# expect: same --spark-version 4.0
# why: Before Python 3.12, `super()` does not work inside a comprehension.

class Plain:
    def name(self, column):
        return column.lower()


class Renamer(Plain):
    def run(self, df, names):
        for old, new in names.items():
            df = df.withColumnRenamed(old, super().name(new))
        return df


result = Renamer().run(spark.range(1), {"id": "KEY"})
