//! What is known of a frame's columns, and which of them a name means.

use std::sync::Arc;

use itertools::Itertools;

use crate::python::Text;
use crate::spark::{ColumnName, DataType};

/// Most frames come from a table or a caller, so most schemas are partial.
#[derive(Clone, Default)]
pub struct Schema {
    /// Columns that are certainly there. Their order counts only if `extent` is exact.
    pub(super) attributes: Vec<Arc<Attribute>>,
    /// Names that are certainly not, although the list is open.
    pub(super) gone: Vec<ColumnName>,
    pub(super) extent: Extent,
    /// The aliases and tables by which a path can qualify a column.
    pub(super) qualifiers: Vec<ColumnName>,
    /// An identity for each frame that it started from, in order.
    pub(super) roots: Vec<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// There may be any other column.
    #[default]
    Open,
    /// The list is all that the program states, but the folders of partitioned files can add to it
    /// and reorder it. That is enough for a finding, and not for a fix.
    Stated,
    Exact,
}

#[derive(Clone)]
pub struct Attribute {
    /// It has a hole where a parameter holds the name.
    pub name: Text,
    pub data_type: DataType,
    pub(super) qualifier: Option<ColumnName>,
    /// Equal for two frames' attributes only if they are the same column, which is how `df.name`
    /// picks one.
    pub(super) identity: Option<u32>,
}

impl Attribute {
    pub(super) fn new(name: Text, data_type: DataType) -> Arc<Self> {
        Arc::new(Self { name, data_type, qualifier: None, identity: None })
    }

    pub(super) fn forget_type(self: &mut Arc<Self>) {
        let own = Arc::make_mut(self);
        (own.data_type, own.identity) = (DataType::Unknown, None);
    }
}

impl Schema {
    pub(super) fn exactly(attributes: Vec<Arc<Attribute>>) -> Self {
        Self { attributes, extent: Extent::Exact, ..Self::default() }
    }

    /// The columns of a struct type.
    pub(super) fn declared(data_type: &DataType) -> Option<Self> {
        let fields = data_type.fields()?.iter();
        Some(Self::exactly(
            fields
                .map(|field| Attribute::new((&field.name).into(), field.data_type.clone()))
                .collect(),
        ))
    }

    /// Itself, without what only has a meaning in the function or file that it came from.
    pub(super) fn detached(&self) -> Self {
        let named = self.attributes.iter().filter(|attribute| attribute.name.literal().is_some());
        let attributes = named
            .map(|own| Arc::new(Attribute { identity: None, ..Attribute::clone(own) }))
            .collect_vec();
        let extent =
            if attributes.len() == self.attributes.len() { self.extent } else { Extent::Open };
        Self { attributes, extent, roots: Vec::new(), ..self.clone() }
    }

    /// The columns that are certainly there.
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().map(|attribute| &**attribute)
    }

    /// Every column's name, in order, if a fix may rely on that.
    pub fn names(&self) -> Option<Vec<ColumnName>> {
        let names = self.attributes().map(|attribute| attribute.name.column_name());
        (self.extent == Extent::Exact).then(|| names.collect())?
    }

    pub(super) fn named(&self, name: &Text) -> impl Iterator<Item = &Arc<Attribute>> {
        self.attributes.iter().filter(move |attribute| attribute.name.is_same_column(name))
    }

    /// The one known column of this name.
    pub fn get(&self, name: &Text) -> Option<&Attribute> {
        self.named(name).exactly_one().ok().map(|attribute| &**attribute)
    }

    /// Whether there may be columns besides those that the program states.
    pub fn is_open(&self) -> bool {
        self.extent == Extent::Open
    }

    /// Whether the program shows that there is no such column.
    pub fn lacks(&self, name: &ColumnName) -> bool {
        let wanted = Text::from(name);
        self.gone.contains(name)
            || self.extent > Extent::Open
                && !self.attributes().any(|own| own.name.may_equal(&wanted))
    }

    /// Whether Spark would reject the bare name, because it fits two columns.
    pub fn is_ambiguous(&self, name: &Text) -> bool {
        let namesakes = self.named(name).collect_vec();
        // A column that is selected twice is still one.
        namesakes.len() > 1
            && !namesakes.iter().all(|own| {
                own.identity.is_some()
                    && own.identity == namesakes[0].identity
                    && own.qualifier == namesakes[0].qualifier
            })
    }

    /// The column that a path starts at and the fields that follow, as Spark finds them: a qualifier
    /// wins over a struct of the same name.
    pub(super) fn resolve(&self, path: &Text) -> Option<(&Attribute, Vec<ColumnName>)> {
        let path = path.column_name()?;
        let parts = path.parts()?;
        if let [qualifier, name, fields @ ..] = &parts[..]
            && self.qualifiers.contains(qualifier)
        {
            let name = name.into();
            let qualified =
                self.named(&name).filter(|own| own.qualifier.as_ref() == Some(qualifier));
            return Some((qualified.exactly_one().ok()?, fields.to_vec()));
        }
        // What came from a table that is out of view may have any qualifier.
        let is_sure = parts.len() == 1 || self.extent > Extent::Open;
        Some((self.get(&parts.first()?.into()).filter(|_| is_sure)?, parts[1..].to_vec()))
    }

    /// The type of what a name or a path refers to.
    pub fn type_of(&self, path: &Text) -> DataType {
        match self.resolve(path) {
            Some((start, fields)) => {
                fields.iter().fold(start.data_type.clone(), |outer, field| outer.part(field))
            }
            None if path.literal().is_none() => {
                self.get(path).map(|own| own.data_type.clone()).unwrap_or_default()
            }
            None => DataType::Unknown,
        }
    }
}

/// As `name: type` for each known column, with `...` where there may be more.
impl std::fmt::Display for Schema {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let known = self
            .attributes()
            .map(|own| format!("{}: {}", own.name.known_parts("{}"), own.data_type));
        let gone = self.gone.iter().map(|name| format!("no {name}"));
        let rest = match self.extent {
            Extent::Open => Some("..."),
            Extent::Stated => Some("...partitions"),
            Extent::Exact => None,
        };
        write!(f, "{}", known.chain(gone).chain(rest.map(String::from)).format("; "))
    }
}
