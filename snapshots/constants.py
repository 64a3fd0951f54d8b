# select: magic-literal
"""Library loans."""
from pyspark.sql import functions as F

REGION = "north"
DUE_ON_CUTOFF = "2024-01-01"
MIN_RENEWALS = 2
MAX_RENEWALS = 5
DAYS_LATE_THRESHOLD = 14  # 14 days of grace
EXCLUDED_BRANCHES = ["depot", "van", "store"]
STATUS_OVERDUE = "OVERDUE"
MIN_HEIGHT = 120
WEIGHT_THRESHOLD = 30
MAX_VISITS = 90
YEARS_THRESHOLD = 65
WEEKS_OUT_THRESHOLD = 12


def bands(members):
    return members.withColumn(
        "band", F.when(F.col("age") < 18, "junior").when(F.col("age") < 65, "adult").otherwise("senior")
    )


def recent(loans):
    loans = loans.filter(F.col("due_on") >= F.lit(DUE_ON_CUTOFF)).filter(F.col("renewals").between(MIN_RENEWALS, MAX_RENEWALS))
    loans = loans.filter(F.col("days_late") > DAYS_LATE_THRESHOLD)
    loans = loans.filter(~F.col("branch").isin(EXCLUDED_BRANCHES))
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


def flags(members):
    members = members.withColumn("is_senior", F.col("years") >= YEARS_THRESHOLD)
    return members.filter(
        (
            F.col("card_type").isin(
                "paper",
                "plastic", "phone",
            )
        )
        & F.col("is_senior")
    )


def clean_postcode(area_column):
    return F.when(F.col(area_column).isin("AB", "DD", "EH"), F.col(area_column)).otherwise(None)


def bands(members):
    members = members.withColumn("size", F.when(F.col("children") >= 4, "4+").otherwise("few"))
    return members.withColumn("use", F.when(F.col("holds") <= 2, "low").when(F.col("holds").between(2, 9), "high").otherwise("top"))


def named_by_their_condition(loans):
    recall_condition = F.col("weeks_out") > WEEKS_OUT_THRESHOLD
    return loans.filter(recall_condition).filter(F.col("shelf_id").isin(4, 8, 15))


class Cover:
    HARD = "hardback"


def by_cover(books):
    return books.filter(F.col("cover") == "hardback"), books.filter(F.col("cover") != "hardback")
# left at 33: magic-literal Name(["VALUE_THRESHOLD"], None)
# left at 43: magic-literal Name(["SEX_VALUE"], None)
# left at 44: magic-literal Name(["N_THRESHOLD"], None)
# left at 48: magic-literal Name(["MIN_N"], None)
# left at 48: magic-literal Name(["MIN_VALUE"], None)
# left at 65: magic-literal Name(["AREA_VALUES"], None)
# left at 69: magic-literal Name(["CHILDREN_THRESHOLD"], None)
# left at 75: magic-literal Name(["SHELF_ID_VALUES"], None)
