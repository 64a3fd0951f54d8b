# select: magic-literal
"""Library loans."""
from pyspark.sql import functions as F

REGION = "north"
JUNIOR_AGE_THRESHOLD = 18
ADULT_AGE_THRESHOLD = 65
DUE_ON_CUTOFF = "2024-01-01"
MIN_RENEWALS = 2
MAX_RENEWALS = 5
DAYS_LATE_THRESHOLD = 14  # 14 days of grace
EXCLUDED_BRANCH_VALUES = ["depot", "van", "store"]
STATUS_OVERDUE = "OVERDUE"
MIN_HEIGHT = 120
WEIGHT_THRESHOLD = 30
MAX_VISITS = 90


def bands(members):
    return members.withColumn(
        "band", F.when(F.col("age") < JUNIOR_AGE_THRESHOLD, "junior").when(F.col("age") < ADULT_AGE_THRESHOLD, "adult").otherwise("senior")
    )


def recent(loans):
    loans = loans.filter(F.col("due_on") >= F.lit(DUE_ON_CUTOFF)).filter(F.col("renewals").between(MIN_RENEWALS, MAX_RENEWALS))
    loans = loans.filter(F.col("days_late") > DAYS_LATE_THRESHOLD)
    loans = loans.filter(~F.col("branch").isin(EXCLUDED_BRANCH_VALUES))
    return loans.filter(F.col("status") == STATUS_OVERDUE), loans.filter(F.col("status") != STATUS_OVERDUE)


def unnamed(loans):
    return loans.filter(F.col("a") + F.col("b") > 7)


def limits(members):
    members = (
        members
        .filter(F.col("height") >= MIN_HEIGHT)
        .filter(~(F.col("weight") <= WEIGHT_THRESHOLD))
    )
    members = members.withColumn("visits", F.when(F.col("visits") > MAX_VISITS, MAX_VISITS).otherwise(F.col("visits")))
    members = members.withColumn("kind", F.when((F.col("sex") == 2) & F.col("expecting"), "maternity").otherwise("other"))
    return members.filter(F.col("n") > 5)


def suppressed(counts):
    return counts.filter(F.col("n") >= 6).filter(F.col("total") - F.col("n") >= 6)
# left at 33: magic-literal Person(Some("no meaningful name can be derived for it"))
# left at 43: magic-literal Person(Some("no meaningful name can be derived for it"))
# left at 44: magic-literal Person(Some("no meaningful name can be derived for it"))
# left at 48: magic-literal Person(Some("no meaningful name can be derived for it"))
# left at 48: magic-literal Person(Some("no meaningful name can be derived for it"))
