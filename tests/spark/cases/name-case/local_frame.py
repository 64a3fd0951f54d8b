# expect: fixed
# why: A rename reaches closures and formatted strings.

def sizes():
    openLoans = spark.range(3)
    return (lambda: openLoans.count())(), f"{openLoans.count()}"


result = sizes()
