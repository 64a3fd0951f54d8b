//! Spark's SQL and DDL, read by `sqlparser`.

use sqlparser::ast::{self, ArrayElemTypeDef, ExactNumberInfo};
use sqlparser::dialect::DatabricksDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{DataType, Field};

/// Runs `read` on `text`, which it must use up.
pub fn parse<T>(text: &str, read: impl FnOnce(&mut Parser) -> Result<T, ParserError>) -> Option<T> {
    let mut parser = Parser::new(&DatabricksDialect).try_with_sql(text).ok()?;
    let parsed = read(&mut parser).ok()?;
    matches!(parser.next_token().token, Token::EOF | Token::SemiColon).then_some(parsed)
}

/// The tokens of `text`, without spaces and comments.
pub fn tokens(text: &str) -> Option<Vec<Token>> {
    let mut tokens = Tokenizer::new(&DatabricksDialect, text).tokenize().ok()?;
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    Some(tokens)
}

pub(super) fn data_type(ddl: &str) -> Option<DataType> {
    if let Some(single) = parse(ddl, |parser| parser.parse_data_type()) {
        return Some(converted(&single));
    }
    let fields = parse(ddl, |parser| parser.parse_comma_separated(field))?;
    Some(DataType::Struct(fields.into()))
}

fn field(parser: &mut Parser) -> Result<Field, ParserError> {
    let name = parser.parse_identifier()?.value.as_str().into();
    let _is_optional = parser.consume_token(&Token::Colon);
    let data_type = converted(&parser.parse_data_type()?);
    let is_nullable = !parser.parse_keywords(&[Keyword::NOT, Keyword::NULL]);
    if parser.parse_keyword(Keyword::COMMENT) {
        parser.parse_literal_string()?;
    }
    Ok(Field { name, data_type, is_nullable })
}

pub fn converted(parsed: &ast::DataType) -> DataType {
    use ast::DataType::{Array, Dec, Decimal, Map, Numeric, Struct};
    let decimal = |precision: u64, scale: i64| {
        Some(DataType::Decimal(precision.try_into().ok()?, scale.try_into().ok()?))
    };
    let converted = match parsed {
        Decimal(digits) | Dec(digits) | Numeric(digits) => match *digits {
            ExactNumberInfo::None => decimal(10, 0),
            ExactNumberInfo::Precision(precision) => decimal(precision, 0),
            ExactNumberInfo::PrecisionAndScale(precision, scale) => decimal(precision, scale),
        },
        Array(ArrayElemTypeDef::AngleBracket(item)) => Some(DataType::array(converted(item))),
        Map(key, value, ..) => Some(DataType::Map(converted(key).into(), converted(value).into())),
        Struct(fields, _) => {
            let fields = fields.iter().map(|field| {
                let name = field.field_name.as_ref()?.value.as_str().into();
                Some(Field { name, data_type: converted(&field.field_type), is_nullable: true })
            });
            fields.collect::<Option<_>>().map(DataType::Struct)
        }
        simple => DataType::simple(&simple.to_string()),
    };
    converted.unwrap_or_default()
}
