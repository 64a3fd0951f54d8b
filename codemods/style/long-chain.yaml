summary: A chain of more than five steps.
why: |
  A long chain has to be read from end to end before any of it makes sense, and none of its
  steps can be inspected alone. Stages give it paragraphs, and Spark builds the same plan.

  `alias`, `cache`, `hint` and a closing action count nothing. `groupBy` with its `agg` counts one, and so
  does a run of drops, renames, fills and deduplication. A cut goes only at a comment, around a run of joins,
  after a run of filters, or around an aggregation. A stage takes [a name that the code states](output.md#names),
  or else the author's own. A chain in a lambda, a comprehension, a class body or a conditional branch is
  reported but not split, because a variable above the statement would be evaluated differently.
phase: statements
safety: safe
options:
  max-calls: {default: 5, about: The most steps that one chain may have.}
examples:
  - before: |
      def daily_revenue(orders, refunds):
          return (
              orders
              .filter(F.col("status") == "PAID")
              .join(refunds, "order_id", how="left")
              .withColumn("net", F.col("amount") - F.coalesce("refunded", F.lit(0)))
              .withColumn("day", F.to_date("paid_at"))
              .groupBy("day")
              .agg(F.sum("net").alias("revenue"))
              .orderBy("day")
          )
    after: |
      def daily_revenue(orders, refunds):
          paid_orders = orders.filter(F.col("status") == "PAID")

          orders_with_refunds = paid_orders.join(refunds, "order_id", how="left")

          return (
              orders_with_refunds
              .withColumn("net", F.col("amount") - F.coalesce("refunded", F.lit(0)))
              .withColumn("day", F.to_date("paid_at"))
              .groupBy("day")
              .agg(F.sum("net").alias("revenue"))
              .orderBy("day")
          )
  - about: Where the code states no name, the author's own is bound again
    before: |
      fares = (
          bookings
          .withColumn("deck_m", F.ceil("length_m"))
          .withColumn("deck_fee", F.col("deck_m") * F.col("rate"))
          .withColumn("fare", F.col("deck_fee") + F.col("seat_fee"))
          # Islanders get part of it back.
          .withColumn("rebate", F.col("fare") * F.col("share"))
          .withColumn("payable", F.col("fare") - F.col("rebate"))
          .select("booking_id", "payable")
      )
    after: |
      fares = (
          bookings
          .withColumn("deck_m", F.ceil("length_m"))
          .withColumn("deck_fee", F.col("deck_m") * F.col("rate"))
          .withColumn("fare", F.col("deck_fee") + F.col("seat_fee"))
      )

      # Islanders get part of it back.
      fares = (
          fares
          .withColumn("rebate", F.col("fare") * F.col("share"))
          .withColumn("payable", F.col("fare") - F.col("rebate"))
          .select("booking_id", "payable")
      )
leaves:
  - because: Options of a reader, a writer or a session builder are not steps.
    code: |
      trips = spark.read.format("csv").option("a", 1).option("b", 2).option("c", 3).option("d", 4).load(path)
  - because: A chain of Column methods is one expression.
    code: |
      band = F.when(a, 1).when(b, 2).when(c, 3).when(d, 4).when(e, 5).otherwise(6).cast("int")
  - because: A run of like steps is a list, and has no place for a cut.
    code: |
      wide = a.crossJoin(b).crossJoin(c).crossJoin(d).crossJoin(e).crossJoin(g).crossJoin(h)
