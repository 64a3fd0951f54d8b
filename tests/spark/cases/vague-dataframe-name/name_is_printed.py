# expect: same
# why: A formatted string with an equals sign prints the name.

def report(orders):
    df1 = orders.dropDuplicates()
    return f"{df1.count()=}"


result = report(spark.range(2))
