# select: long-chain
# Each function has one chain of six shared method names. It is split only if it is Spark's.
import pandas as pd
import pyspark.pandas as ps
from awsglue.context import GlueContext
from pyspark.sql import DataFrame
from transforms.api import Input, Output, transform_df


def annotated(loans: DataFrame, members):
    loans = loans.dropna().distinct()
    return loans.join(members).fillna(0).sample(0.1).limit(5)


def proved_by_a_later_use(loans, members):
    kept = loans.dropna().distinct()
    kept = kept.join(members).fillna(0).sample(0.1).limit(5)
    return kept.dropDuplicates()


def load_loans():
    return spark.table("loans")


def from_a_helper(members):
    df = load_loans().dropna().distinct()
    return df.join(members).fillna(0).sample(0.1).limit(5)


class Job:
    def __init__(self, spark):
        self.loans = spark.read.parquet("loans")

    def run(self, members):
        df = self.loans.dropna().distinct()
        return df.join(members).fillna(0).sample(0.1).limit(5)


@transform_df(Output("out"), loans=Input("loans"))
def foundry(loans, members):
    loans = loans.dropna().distinct()
    return loans.join(members).fillna(0).sample(0.1).limit(5)


def glue(context: GlueContext, members):
    dynamic = context.create_dynamic_frame.from_catalog("db", "loans")
    dynamic.filter(f).join(a).union(b).repartition(2).coalesce(1).filter(g)
    loans = dynamic.toDF()
    loans = loans.dropna().distinct()
    return loans.join(members).fillna(0).sample(0.1).limit(5)


def rebound_to_pandas(loans: DataFrame, members):
    loans = loans.toPandas()
    return loans.dropna().drop_duplicates().join(members).fillna(0).sample(5).drop("a")


def pandas_on_spark(members):
    return ps.read_csv("a").dropna().drop_duplicates().join(members).fillna(0).sample(5).drop("a")


def rdd(loans: DataFrame, members):
    return loans.rdd.filter(f).distinct().join(members).union(members).groupBy(g).count()


def either_library(loans, members):
    if isinstance(loans, pd.DataFrame):
        return loans.dropna().drop_duplicates().join(members).fillna(0).sample(5).drop("a")
    return loans.dropDuplicates()


def uses_a_udf_that_is_defined_below(loans):
    loans = loans.filter(is_late("due_on")).dropna().distinct()
    return loans.join(members).fillna(0).limit(5)


@F.udf("boolean")
def is_late(day):
    return day.year < 2000
