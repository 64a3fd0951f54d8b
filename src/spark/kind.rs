/// What a Python value is, as far as that matters to Spark code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Unknown,
    /// Different things on different paths. Only a use at one spot can tell which.
    Mixed,
    /// A string, a number, or other data that holds no Column.
    Plain,
    /// A list, tuple, set or dict, of anything.
    Collection,
    /// An object of a class that is not Spark's, whatever its methods are called.
    Instance,
    /// pandas, polars, sqlframe and the like, with all that is derived from them.
    Foreign,
    /// Snowpark copies PySpark's names, so nothing derived from it is ever Spark's.
    Snowpark,
    /// An import that says nothing about Spark.
    Module,
    /// The `SparkContext`.
    Context,
    Rdd,
    Row,
    /// What `collect` gives.
    Rows,
    Pipelines,
    Pyspark,
    Functions,
    Types,
    /// A function of `pyspark.sql.functions`.
    Function,
    Udf,
    DataFrameClass,
    ColumnClass,
    Session,
    Builder,
    Reader,
    StreamReader,
    DataFrame,
    Grouped,
    /// `df.na` or `df.stat`.
    Helpers,
    Writer,
    StreamWriter,
    Column,
    Window,
}

impl Kind {
    /// Whether it belongs to the DataFrame API, so that using it makes a file a Spark file.
    pub fn is_spark(self) -> bool {
        self as u8 >= Kind::Function as u8
    }

    /// Whether it is data on the driver, which holds no Column.
    pub fn is_data(self) -> bool {
        matches!(self, Kind::Plain | Kind::Row | Kind::Rows)
    }

    /// Whether it has methods that are named like a DataFrame's, and is none.
    pub fn is_look_alike(self) -> bool {
        matches!(self, Kind::Foreign | Kind::Snowpark | Kind::Rdd | Kind::Context)
    }
}
