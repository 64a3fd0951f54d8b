# select: style,correctness,performance
from pyspark.sql import functions as F

DAYS_LATE_THRESHOLD = 14


def weekly_fines(loans, members):
    overdue_loans = (
        loans
        .filter(F.col("status") == "OVERDUE")
        .filter(F.col("days_late") > DAYS_LATE_THRESHOLD)
    )

    loans_with_members = overdue_loans.join(members, "member_id", how="inner")

    return (
        loans_with_members
        .withColumn("fine", F.col("days_late") * F.col("daily_rate"))
        .withColumn("week", F.weekofyear("due_on"))
        .groupBy("week")
        .agg(F.sum("fine").alias("total_fine"))
        .orderBy("week")
    )


def aligned(loans):
    return loans.select("id", F.weekofyear(F.col("due_on")
                                           + 1).alias("week"))


def headers(loans, members):
    if members:
        top = loans.dropna().distinct().join(members, "id", "left").groupBy("a").count().limit(9)
    elif loans and members:
        pass


def remarked(loans, members):
    loans = loans.filter(F.col("fee") > 0)
    return loans.join(
        members,
        on="member_id",  # both sides are padded
        how="inner"
    )


def branch_totals(loans):
    from pyspark.sql import Window

    window = Window.partitionBy("branch").orderBy("branch")
    loans = loans.withColumn("place", F.row_number().over(window))
    return loans.withColumn(
        "total",
        F.sum("fee")
        .over(window.rangeBetween(Window.unboundedPreceding, Window.currentRow)),
    )
