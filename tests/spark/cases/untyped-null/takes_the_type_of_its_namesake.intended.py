from datetime import date

schema = "id int, sent_at string, sent_on date"
result = [
    spark.createDataFrame([(1, "2024-02-29", None)], schema),
    spark.createDataFrame([(1, "2024-02-29", date(2024, 2, 29))], schema),
]
