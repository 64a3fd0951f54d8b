# select: all
import os

import pandas as pd
import polars as pl
import sqlalchemy as sa
from django.db.models import F
from pyspark.sql import SparkSession

from shop.models import Order


def report(frame, other, session):
    path = os.path.join("a", \
        "b")
    table = pd.read_csv(path).dropna().drop_duplicates().join(other).fillna(0).sample(5).groupby("a").count()
    lazy = pl.scan_csv(path).filter(pl.col("age") > 65).select("a").join(other, on="a").sort("a").drop("b").limit(3)
    rows = session.query(Order).filter(sa.column("age") > 65).join(other).distinct().offset(2).limit(5).count()
    cheap = Order.objects.filter(price__lt=F("cost") * 2).distinct().union(other).first()
    for name in frame.columns:
        frame = frame.drop(name).join(other)
    return table, lazy, rows.collect(), cheap, ", ".join(other), frame[frame.age > 65]
