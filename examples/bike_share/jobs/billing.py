"""Monthly invoices for riders who kept a bike too long."""
from pyspark.sql.functions import col, lit, udf, when


@udf
def plan_label(plan):
    if plan is None:
        return "UNKNOWN"
    return plan.upper()


def conform(invoices, types: dict):
    for name, dtype in types.items():
        invoices = invoices.withColumn(name, col(name).cast(dtype))
    return invoices


def to_cents(invoices, amounts):
    for name in amounts:
        invoices = invoices.withColumn(name, col(name) * 100)
    return invoices


def late_fees(trips, riders):
    late = trips.filter(
        (col("duration_seconds") > 2700) & col("ended_at").isNotNull() & (col("rider_type") == "casual") & ~col("is_waived")
    )
    df2 = late.join(riders, "rider_id", "left").distinct()
    df2 = df2.withColumn("plan", plan_label("plan"))
    df2 = df2.withColumn("fee", when(col("is_electric"), col("overtime") * 2).otherwise(col("overtime")))
    df2 = df2.withColumn("voucher", lit(""))
    return df2.select("rider_id", "plan", "fee", "voucher").withColumnRenamed("fee", "late_fee")
