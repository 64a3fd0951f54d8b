# select: long-chain
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from library.tables import loans


def fines_by_town(branch_to_town):
    loans_with_town = (
        loans.filter(F.col("fine") > F.col("paid"))
        .join(branch_to_town, "branch")
        .dropna()
    )

    return (
        loans_with_town
        .groupBy("town", "genre", "year", "month")
        .agg(F.sum("fine").alias("n"))
        .filter(F.col("n") > 0)
        .orderBy("town")
    )


def flagged(members, fees):
    members_with_flags = (
        members
        .withColumn("is_adult", F.col("age") > 17)
        .withColumn("is_local", F.col("town") == F.col("branch"))
        .withColumn("has_card", F.col("card").isNotNull())
    )

    return (
        members_with_flags
        .join(fees, "member_id")
        .select("member_id", "fee")
        .distinct()
    )


def only_filters(members: DataFrame, a, b, c, d, e, f):
    return members.where(a).where(b).where(c).where(d).where(e).where(f).select("member_id")


def never_returned(loans, returns):
    loans_without_returns = (
        loans.alias("l")
        .join(returns.alias("r"), "loan_id", "left")
        .filter(F.col("r.day").isNull())
    )

    return loans_without_returns.groupBy("l.branch").count().orderBy("count")


class Report:
    def build(self, fees, members):
        # Everything that is owed.
        loans_with_members_and_fees = (
            # The ledger, as stored:
            self.read_loans()
            .join(members, "member_id")
            .join(fees, "fee_id")
        )

        return (
            loans_with_members_and_fees
            # One row for each branch:
            .groupBy("branch")
            .agg(F.sum("fee").alias("owed"))
            # Largest first:
            .orderBy(F.desc("owed"))
            .limit(10)
        )


def namesakes(members):
    member_pairs = members.alias("a").join(members.alias("b"), "surname")

    return (
        member_pairs
        .filter("a.member_id != b.member_id")
        .select("a.member_id", "surname")
        .distinct()
        .orderBy("surname")
    )


def reading_list(shelves_df, reviews):
    shelves_with_isbn = (
        shelves_df
        .filter(F.col("room") != F.col("store"))
        .withColumn("isbn", F.explode("isbns"))
    )

    # Join the reviews.
    return (
        shelves_with_isbn
        .join(reviews, "isbn")
        .drop("isbn")
        .distinct()
        .orderBy("stars")
    )


def lookups(loans_extract, members_extract, books_extract):
    loans_extract_with_members_and_books = (
        loans_extract
        .join(members_extract, "member_id")
        .join(books_extract, "isbn")
    )

    return (
        loans_extract_with_members_and_books
        .orderBy("due_on")
        .groupBy("branch")
        .agg(F.last("title").alias("title"))
        .limit(5)
    )


def only_joins(loans: DataFrame, a, b, c, d, e, f):
    return loans.join(a, "a").join(b, "b").join(c, "c").join(d, "d").join(e, "e").join(f, "f")


def after_a_summary(loans, branches):
    loan_counts = loans.groupBy("branch", "genre", "due_year", "due_month").count()

    counts_with_branches = loan_counts.join(branches, "branch")

    return (
        counts_with_branches
        .withColumn("share", F.col("count") / F.col("stock"))
        .groupBy("town")
        .agg(F.max("share"))
        .orderBy("town")
        .limit(3)
    )


def either_way(df, is_short):
    if is_short:
        non_null_df = df.distinct().dropna()
        return non_null_df.groupBy("branch").count().orderBy("count").limit(3)
    non_null_df = df.distinct().dropna()
    return non_null_df.groupBy("genre").count().orderBy("count").limit(30)


def scores(blocks, models, weights, score, path):
    blocks_with_models = blocks.join(models, "block_id")

    blocks_by_header = (
        blocks_with_models
        .groupBy("header")
        .applyInPandas(score, "header string, score double")
    )

    blocks_by_header.join(weights, "header").orderBy("score").limit(9).write.json(path)
# left at 41: long-chain Person(Some("no split gives stages with meaningful names; a list of columns reads best as one `select`"))
# left at 121: long-chain Person(Some("no split gives stages with meaningful names; a list of columns reads best as one `select`"))
