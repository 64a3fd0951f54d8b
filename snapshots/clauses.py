# select: complex-condition
from pyspark.sql import functions as F


def bands(members, youngest, oldest, staff_roles):
    age_in_range = (F.col("age") >= youngest) & (F.col("age") <= oldest)
    has_card = ~F.col("card").isNull()
    is_staff_role = F.col("role").isin(staff_roles)
    return members.withColumn(
        "band",
        F.when(
            age_in_range & has_card & is_staff_role,
            "staff",
        )
        .when(has_card & F.col("is_local"), "local")
        .otherwise("guest"),
    )


def open_loans(loans):
    has_branch = F.col("branch").isNotNull() & (F.col("branch") != "")
    status_is_open_or_missing = (F.col("status") == "open") | F.col("status").isNull()
    return loans.filter(has_branch & status_is_open_or_missing)


def coin_tosses(loans):
    risk_above_threshold = F.col("risk") > F.rand()
    is_late = F.col("is_late")
    is_big = F.col("is_big")
    is_new = F.col("is_new")
    return loans.withColumn(
        "audit",
        F.when(risk_above_threshold & is_late & is_big & is_new, 1)
        .when(F.col("risk") > F.rand(), 2)
        .otherwise(0),
    )
