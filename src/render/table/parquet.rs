//! A table as Parquet, with a row group for each batch.

use std::mem::take;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::error::{Error, ErrorKind};
use crate::query::{Batch, Column};

/// Each method gives the bytes that are ready.
pub struct ParquetWriter(SerializedFileWriter<Vec<u8>>);

impl ParquetWriter {
    /// For batches like this one.
    pub fn new(like: &Batch) -> Result<Self> {
        let fields = like.column_names().iter().zip(like.columns()).map(field);
        let schema = Type::group_type_builder("table").with_fields(fields.collect::<Result<_>>()?);
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .build();
        SerializedFileWriter::new(Vec::new(), schema.build()?.into(), properties.into()).map(Self)
    }

    pub fn write(&mut self, batch: &Batch) -> Result<Vec<u8>> {
        let mut group = self.0.next_row_group()?;
        for column in batch.columns() {
            let writer = group.next_column()?.expect("the schema has each column");
            match column {
                Column::Whole(numbers) => fill::<Int64Type>(writer, numbers.iter().copied()),
                Column::Fraction(numbers) => fill::<DoubleType>(writer, numbers.iter().copied()),
                Column::Truth(truths) => fill::<BoolType>(writer, truths.iter().copied().map(Some)),
                Column::Text(texts) => {
                    fill::<ByteArrayType>(writer, texts.iter().map(|it| it.map(ByteArray::from)))
                }
            }?;
        }
        group.close()?;
        Ok(take(self.0.inner_mut()))
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.0.into_inner()
    }
}

fn field((name, column): (&String, &Column)) -> Result<Arc<Type>> {
    let (physical, logical) = match column {
        Column::Whole(_) => (Physical::INT64, None),
        Column::Fraction(_) => (Physical::DOUBLE, None),
        Column::Truth(_) => (Physical::BOOLEAN, None),
        Column::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
    field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
}

/// Parquet holds only the values that are there, and a level for each row: 1 if it has one.
fn fill<T: DataType>(
    mut writer: SerializedColumnWriter,
    values: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut levels = Vec::new();
    let present: Vec<_> = values.inspect(|it| levels.push(it.is_some().into())).flatten().collect();
    writer.typed::<T>().write_batch(&present, Some(&levels), None)?;
    writer.close()
}

pub fn failure(cause: ParquetError) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write Parquet: {cause}"))
}
