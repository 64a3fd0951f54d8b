# expect: changed --unsafe-fixes
# why: The assertion still tells equal rows from unequal ones, but now ignores their order and compares types.
def agrees(rows, schema):
    actual = spark.createDataFrame([(1,), (2,)], "fee int")
    expected = spark.createDataFrame(rows, schema)
    try:
        assert actual.collect() == expected.collect()
    except AssertionError:
        return False
    return True


result = {
    "equal": agrees([(1,), (2,)], "fee int"),
    "another value": agrees([(1,), (3,)], "fee int"),
    "another order": agrees([(2,), (1,)], "fee int"),
    "another type": agrees([(1,), (2,)], "fee long"),
}
