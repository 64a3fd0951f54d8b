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
    return loans.withColumn(
        "audit",
        F.when(risk_above_threshold & F.col("is_late") & F.col("is_big") & F.col("is_new"), 1)
        .when(F.col("risk") > F.rand(), 2)
        .otherwise(0),
    )


def tickets(members):
    age_from_5_to_12 = (F.col("age") >= 5) & (F.col("age") <= 12)
    is_sat_or_sun = F.col("day").isin("sat", "sun")
    paid_is_binary = F.col("paid").isin(0, 1)
    return members.withColumn(
        "ticket",
        F.when(age_from_5_to_12 & is_sat_or_sun & paid_is_binary, "child")
        .when(F.col("age") > 64, "senior")
        .otherwise("full"),
    )


def due(loans, holds):
    has_owner = F.col("owner").isNotNull()
    fee_is_positive = F.col("fee") > 0
    lacks_paid_on = F.col("paid_on").isNull()
    loans = loans.filter(F.col("is_open") & has_owner & fee_is_positive & lacks_paid_on)
    holds = holds.filter(F.col("is_open") & has_owner & fee_is_positive & lacks_paid_on)
    return loans, holds


def graded(books):
    has_isbn = F.col("isbn").isNotNull()
    price_is_positive = F.col("price") > 0
    return books.filter(
        (F.col("grade") == 3) & F.col("is_bound") & has_isbn & price_is_positive
    ).select("isbn")
