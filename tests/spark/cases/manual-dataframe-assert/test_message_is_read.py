# expect: reported --unsafe-fixes
# why: assertDataFrameEqual takes no message, so the one that the test gives would be lost.
actual = spark.createDataFrame([(1,)], "fee int")
expected = spark.createDataFrame([(2,)], "fee int")
try:
    assert actual.collect() == expected.collect(), "the fees differ"
except AssertionError as error:
    result = str(error)
