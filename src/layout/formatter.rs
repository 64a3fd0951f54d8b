//! Statements as `ruff format` lays them out, which is nearly always as black does.

use ruff_formatter::{IndentStyle, IndentWidth, LineWidth};
use ruff_python_formatter::{PreviewMode, PyFormatOptions, QuoteStyle, format_module_source};

use super::Layout;

impl Layout<'_> {
    /// One logical line that stands at `indentation`. It may be the header of a block.
    pub fn formatted(
        &self,
        line: &str,
        indentation: &str,
        is_header: bool,
        is_preview: bool,
    ) -> Option<String> {
        let depth = indentation.len() / self.unit.len();
        // Blocks around it give it its indentation, and the room that goes with that.
        let mut above: String =
            (0..depth).map(|at| format!("{}if 1:\n", self.unit.repeat(at))).collect();
        let body = format!("\n{indentation}{}pass", self.unit);
        if line.starts_with("elif") {
            above += &format!("{indentation}if 1:{body}\n");
        }
        let (above, below) =
            (above + indentation, if is_header { body + "\n" } else { "\n".into() });
        let options = PyFormatOptions::default()
            .with_line_width(LineWidth::try_from(u16::try_from(self.width).ok()?).ok()?)
            .with_preview(if is_preview { PreviewMode::Enabled } else { PreviewMode::Disabled })
            .with_quote_style(QuoteStyle::Preserve);
        let options = match self.unit {
            "\t" => options.with_indent_style(IndentStyle::Tab),
            spaces => options.with_indent_width(IndentWidth::try_from(spaces.len() as u8).ok()?),
        };
        let printed = format_module_source(&[&above, line, &below].concat(), options).ok()?;
        Some(printed.as_code().strip_prefix(&above)?.strip_suffix(&below)?.to_string())
    }
}
