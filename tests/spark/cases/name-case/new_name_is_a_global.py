# expect: same
# why: The snake_case spelling is already a global that the function reads.
open_loans = 7


def sizes():
    openLoans = spark.range(3)
    return openLoans.count() + open_loans


result = sizes()
