//! Spark's SQL and DDL, read by `sqlparser`.

use sqlparser::ast::{self, ArrayElemTypeDef, ExactNumberInfo};
use sqlparser::dialect::DatabricksDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{DataType, Field};

/// Runs `read` on `text`, which it must use up.
pub fn parse<T>(text: &str, read: impl FnOnce(&mut Parser) -> Result<T, ParserError>) -> Option<T> {
    finish(Parser::new(&DatabricksDialect).try_with_sql(text).ok()?, read)
}

fn finish<T>(
    mut parser: Parser,
    read: impl FnOnce(&mut Parser) -> Result<T, ParserError>,
) -> Option<T> {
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
    // `>>` closes two types.
    let split = |token| if token == Token::ShiftRight { vec![Token::Gt; 2] } else { vec![token] };
    let tokens: Vec<_> = tokens(ddl)?.into_iter().flat_map(split).collect();
    [nested_type, fields]
        .into_iter()
        .find_map(|read| finish(Parser::new(&DatabricksDialect).with_tokens(tokens.clone()), read))
}

/// The library's own reader of types knows no `NOT NULL` or comment inside a struct.
fn nested_type(parser: &mut Parser) -> Result<DataType, ParserError> {
    let Some(outer) =
        parser.parse_one_of_keywords(&[Keyword::STRUCT, Keyword::ARRAY, Keyword::MAP])
    else {
        return Ok(converted(&parser.parse_data_type()?));
    };
    parser.expect_token(&Token::Lt)?;
    let whole = match outer {
        Keyword::STRUCT => fields(parser)?,
        Keyword::ARRAY => DataType::array(nested_type(parser)?),
        _ => {
            let key = nested_type(parser)?;
            parser.expect_token(&Token::Comma)?;
            DataType::Map(key.into(), nested_type(parser)?.into())
        }
    };
    parser.expect_token(&Token::Gt).and(Ok(whole))
}

fn fields(parser: &mut Parser) -> Result<DataType, ParserError> {
    Ok(DataType::Struct(parser.parse_comma_separated(field)?.into()))
}

fn field(parser: &mut Parser) -> Result<Field, ParserError> {
    let name = parser.parse_identifier()?.value.as_str().into();
    let _is_optional = parser.consume_token(&Token::Colon);
    let data_type = nested_type(parser)?;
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
