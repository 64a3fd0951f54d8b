# select: complex-condition
from pyspark.sql import functions as F


def bands(members, youngest, oldest, staff_roles):
    return members.withColumn(
        "band",
        F.when(
            (F.col("age") >= youngest) & (F.col("age") <= oldest) & ~F.col("card").isNull() & F.col("role").isin(staff_roles),
            "staff",
        )
        .when(~F.col("card").isNull() & F.col("is_local"), "local")
        .otherwise("guest"),
    )


def open_loans(loans):
    return loans.filter(
        (F.col("branch").isNotNull() & (F.col("branch") != ""))
        & ((F.col("status") == "open") | F.col("status").isNull())
    )


def coin_tosses(loans):
    return loans.withColumn(
        "audit",
        F.when((F.col("risk") > F.rand()) & F.col("is_late") & F.col("is_big") & F.col("is_new"), 1)
        .when(F.col("risk") > F.rand(), 2)
        .otherwise(0),
    )


def tickets(members):
    return members.withColumn(
        "ticket",
        F.when((F.col("age") >= 5) & (F.col("age") <= 12) & F.col("day").isin("sat", "sun") & F.col("paid").isin(0, 1), "child")
        .when(F.col("age") > 64, "senior")
        .otherwise("full"),
    )


def due(loans, holds):
    loans = loans.filter(F.col("is_open") & F.col("owner").isNotNull() & (F.col("fee") > 0) & F.col("paid_on").isNull())
    holds = holds.filter(F.col("is_open") & F.col("owner").isNotNull() & (F.col("fee") > 0) & F.col("paid_on").isNull())
    return loans, holds


def graded(books):
    return books.filter(
        (F.col("grade") == 3) & F.col("is_bound") & F.col("isbn").isNotNull() & (F.col("price") > 0)
    ).select("isbn")
# left at 9: complex-condition Name(["age_matches", "age_matches_2", "has_card", "role_matches"], None)
# left at 19: complex-condition Name(["has_branch", "is_open", "lacks_status"], None)
# left at 27: complex-condition Name(["risk_matches", "is_late", "is_big_matches", "is_new_matches"], None)
# left at 36: complex-condition Name(["age_matches", "age_matches_2", "day_matches", "paid_matches"], None)
# left at 43: complex-condition Name(["is_open", "has_owner", "fee_matches", "lacks_paid_on"], None)
# left at 44: complex-condition Name(["is_open", "has_owner", "fee_matches", "lacks_paid_on"], None)
# left at 50: complex-condition Name(["grade_matches", "is_bound", "has_isbn", "price_matches"], None)
