# expect: fixed
# why: The comma must go before the comment, or the new argument is a syntax error or lost in it.
loans = spark.createDataFrame([(1, 5), (2, 7)], "member_id int, fee int")
members = spark.createDataFrame([(1, "ann"), (3, "cy")], "member_id int, name string")
result = loans.join(
    members,
    on="member_id"  # unique, on this side
)
