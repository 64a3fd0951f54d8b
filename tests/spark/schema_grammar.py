"""The pieces of the pipelines that `generated_schemas.py` makes. DF is the frame before a step."""

PRELUDE = """
from pyspark.sql import Window
from pyspark.sql import functions as F
from pyspark.sql import types as T

DDL = (
    "id int, Name string, n long, rate double, f float, small smallint, price decimal(8,2), "
    "day date, at timestamp, ok boolean, raw binary, tags array<string>, "
    "geo struct<lat:double,zone:int>, m map<string,int>"
)
SHAPE = T.StructType([
    T.StructField("id", T.LongType()),
    T.StructField("parts", T.ArrayType(T.StructType().add("k", "long").add("v", T.StringType()))),
    T.StructField("price", T.DecimalType(12, 3), False),
])
KEYS = ["id", "Name"]
wide = spark.createDataFrame([], DDL)
shops = spark.createDataFrame([(1, "n", 2.5)], ["ID", "region", "rate"])
by_id = Window.partitionBy("id").orderBy("id")
measure = F.udf(len, "int")
shout = F.udf(lambda text: text)


def scaled(name, factor=2):
    return (F.col(name) * factor).alias(name + "_scaled")


def stamped(df, name="stamp"):
    return df.withColumn(name, F.current_date()).drop("raw")


"""
SOURCES = [
    *["wide"] * 5,
    *("shops", "spark.range(3)", "spark.table('sales')", "spark.createDataFrame([], SHAPE)"),
    "spark.createDataFrame([(1, None, True), (2, 'a', False)], ['id', 'Name'])",
    *("spark.read.schema(DDL).parquet(folder)", "spark.read.json(folder, schema=SHAPE)"),
    "spark.read.format('csv').schema('id INT NOT NULL, `a b` STRING').load(folder)",
    "spark.sql('select id, n as k, cast(n as int) c, upper(name) Name, geo.lat from sales')",
    "spark.sql('select s.*, 1 as one from sales s')",
    "spark.sql('select 1 as id, 2.5 as d, 3L l, 1e3 e union all select 1.5, 2, 3, 4')",
    "spark.sql('with t as (select * from stores) select region, count(*) n from t group by 1')",
]
WORDS = {
    "TYPE": ["'int'", "'string'", "'long'", "'decimal(6,1)'", "'date'", "T.FloatType()"],
    "HOW": ["inner", "left", "right", "full", "left_semi", "anti", "outer"],
    "SIGN": ["+", "-", "*", "/", "%", ">", "=="],
    "LITERAL": ["1", "3000000000", "1.5", "'s'", "None", "True", "-2"],
    "UNARY": [
        *("abs", "round", "bround", "ceil", "floor", "sqrt", "upper", "trim", "length"),
        *("reverse", "size", "year", "to_date", "md5", "hash", "to_timestamp", "isnan", "array"),
        *("struct", "concat", "sort_array", "array_distinct", "last_day", "dayofweek"),
        *("unix_timestamp", "to_json", "base64", "hex", "signum", "negate", "bitwise_not"),
        *("explode", "explode_outer"),
    ],
    "BINARY": [
        *("coalesce", "greatest", "least", "concat", "array", "struct", "nanvl", "datediff"),
        *("pow", "create_map", "nvl", "pmod"),
    ],
    "FOLD": [
        *("sum", "avg", "mean", "min", "max", "count", "countDistinct", "first", "last"),
        *("collect_list", "collect_set", "stddev", "approx_count_distinct", "median"),
    ],
    "RIGHT": ["shops", "shops.alias('s')", "EARLIER", "spark.table('stores')", "F.broadcast(wide)"],
}
VALUES = [
    *("F.col('$')", "DF['$']", "F.lit(LITERAL)", "(-F.col('$'))", "(~F.col('$'))"),
    *("(VALUE SIGN LITERAL)", "(F.col('$') SIGN VALUE)", "(F.col('$') ** 2)"),
    *("VALUE.cast(TYPE)", "F.col('$').astype(TYPE)", "DF['$'].cast(TYPE)"),
    *["F.UNARY('$')", "F.UNARY(VALUE)", "F.BINARY('$', '$')", "F.BINARY('$', F.lit(LITERAL))"] * 2,
    *("F.when(F.lit(True), VALUE)", "F.when(F.lit(True), LITERAL).otherwise(VALUE)"),
    *("F.FOLD('$').over(by_id)", "F.lag('$', 1, LITERAL).over(by_id)", "F.rank().over(by_id)"),
    *("F.col('geo.lat')", "F.col('geo')['ZONE']", "F.col('$')[0]", "F.col('m.k')", "DF.geo.zone"),
    *("F.col('parts.k')", "F.col('l.$')", "F.col('s.rate')", "F.col('$').getItem('lat')"),
    *("F.col('$').isNull()", "F.col('$').substr(1, 2)", "F.substring('$', 1, 2)"),
    *("F.lpad('$', 3, '0')", "F.round('$', -1)", "F.split('$', ',')", "F.date_add('$', 1)"),
    *("F.expr('`$` SIGN 2')", "F.expr('`$` SIGN 2.5')", "F.expr('UNARY(`$`)')", "F.expr('$')"),
    *("F.expr('case when true then `$` else 0 end')", "F.expr('cast(`$` as bigint)')"),
    *("F.expr('`$` div 2')", "F.expr('`$` || `$`')", "F.expr('`$` & 1')", "F.expr('~`$`')"),
    *("measure('$')", "shout('$')", "scaled('$')"),
]
STEPS = [
    *["DF.withColumn('@', VALUE)"] * 8,
    *["DF.select('*', VALUE.alias('@'))", "DF.select('$', '$', VALUE, VALUE.alias('@'))"] * 2,
    *("DF.withColumns({'@': VALUE, '@': VALUE})", "DF.select(KEYS)", "DF[['$', '$']]"),
    *("DF.select('geo.*', '$')", "DF.select('l.*')", "DF.select(DF['*'], F.col('$').name('@'))"),
    *("DF.select([F.col(c).alias(c + '_') for c in KEYS])", "DF.select(*DF.columns)"),
    *("DF.select('$', F.posexplode('$').alias('i', 'v'))", "DF.select('$', F.explode('$'))"),
    *("DF.selectExpr('$', '`$` + 1 as @', 'cast($ as string)')", "DF.selectExpr('*', '1 `@`')"),
    *("DF.selectExpr('geo.lat', 'UNARY($) @')", "DF.selectExpr('FOLD($)', 'count(*)')"),
    *("DF.withColumnRenamed('$', '@')", "DF.withColumnRenamed('@', '@')", "DF.toDF('a', 'b', 'c')"),
    *("DF.withColumnsRenamed({'$': '@', '@': '@'})", "DF.drop('$', '@')", "DF.drop(F.col('$'))"),
    *("DF.drop(DF['$'])", "DF.drop(shops.rate)", "DF.drop('geo.lat')", "DF.drop(F.col('s.rate'))"),
    *("DF.groupBy('$').agg(F.FOLD('$'), F.FOLD(VALUE).alias('@'))", "DF.groupBy('$').count()"),
    *("DF.groupBy(VALUE, '$').agg(F.count('*'))", "DF.groupBy('$').sum('$')", "DF.groupBy().max()"),
    *("DF.rollup('$').agg({'$': 'max'})", "DF.agg(F.FOLD('$'))", "DF.cube('$').avg('$')"),
    "DF.groupBy('$').pivot('$', [1]).agg(F.max('$').alias('@'))",
    *["DF.join(RIGHT, '$', 'HOW')", "DF.join(RIGHT, ['id'], how='HOW')"] * 2,
    *("DF.join(shops, DF['$'] == shops['ID'], 'HOW')", "DF.crossJoin(RIGHT)", "DF.alias('l')"),
    "DF.alias('l').join(shops.alias('s'), F.col('l.id') == F.col('s.id'), 'HOW')",
    *("DF.union(EARLIER)", "DF.unionByName(EARLIER)", "DF.unionByName(RIGHT, True)"),
    *("DF.intersect(EARLIER)", "DF.exceptAll(EARLIER)", "DF.select('$').union(wide.select('$'))"),
    *("DF.fillna(LITERAL)", "DF.na.fill({'$': LITERAL})", "DF.replace(1, 2.5)", "DF.dropna()"),
    *("DF.filter(VALUE)", "DF.orderBy('$').limit(3)", "DF.dropDuplicates(['$'])", "DF[VALUE]"),
    *("DF.transform(stamped)", "stamped(DF, '@')", "DF.repartition(2).hint('merge').distinct()"),
    *("DF.unpivot('$', ['$'], 'k', 'v')", "DF.to(SHAPE)", "DF.withMetadata('$', {})"),
]
