//! All that one input of a live session gives, as one JSON object.

use serde_json::{Deserializer, Value as Json, json};

use super::table::rows::{Content, json_line};
use super::{Medium, Output, Sink};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Reply {
    /// One for each line that `--json` would print.
    values: Vec<Json>,
    warnings: Vec<Json>,
}

impl Reply {
    /// With its line end.
    pub fn into_line(self, error: Option<&Error>) -> Vec<u8> {
        let mut object = json!({ "values": self.values });
        if !self.warnings.is_empty() {
            object["warnings"] = self.warnings.into();
        }
        if let Some(error) = error {
            object["error"] = described(error);
        }
        (json_line(&object) + "\n").into_bytes()
    }
}

fn described(error: &Error) -> Json {
    let (line, column) = error.location().unzip();
    json!({
        "message": error.message(),
        "help": error.help(),
        "try": error.retry(),
        "call": error.call().map(|call| call.text()),
        "file": error.source_name(),
        "line": line,
        "column": column,
    })
}

impl Sink for Reply {
    fn medium(&self) -> Medium {
        Medium::Json
    }

    fn emit(&mut self, output: Output) -> Result<()> {
        match output {
            Output::Warning(warning) | Output::Fault(warning) => {
                self.warnings.push(described(&warning))
            }
            Output::Data(lines) => {
                for row in Deserializer::from_slice(&lines).into_iter() {
                    self.values.push(row.map_err(|cause| Error::output(cause.into()))?);
                }
            }
            other => self.values.extend(other.into_values().iter().map(Content::json)),
        }
        Ok(())
    }
}
