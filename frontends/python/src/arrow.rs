//! Batches through Arrow's PyCapsule interface.

use std::sync::Arc;

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, RecordBatchIterator, StringArray,
};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use tura::{Batch, Column};

use crate::error::refusal;
use crate::table::Batches;
use crate::watch::Watch;

pub fn schema_capsule<'py>(py: Python<'py>, like: &Batch) -> PyResult<Bound<'py, PyCapsule>> {
    let schema = FFI_ArrowSchema::try_from(schema(like)).map_err(refusal)?;
    PyCapsule::new_with_value(py, schema, c"arrow_schema")
}

/// The consumer may read it on any thread, with or without the GIL.
pub fn stream_capsule<'py>(
    py: Python<'py>,
    like: &Batch,
    mut batches: Batches,
    mut watch: Watch,
) -> PyResult<Bound<'py, PyCapsule>> {
    let schema = Arc::new(schema(like));
    let of_batches = Arc::clone(&schema);
    let next = move || {
        let batch = Python::try_attach(|py| match batches.next(py, &mut watch) {
            Ok(batch) => batch.map(|batch| py.detach(|| record_batch(&of_batches, &batch))),
            Err(exception) => Some(Err(passed_on(&exception))),
        });
        batch.unwrap_or_else(|| Some(Err(ArrowError::ExternalError("Python is ending".into()))))
    };
    let reader = RecordBatchIterator::new(std::iter::from_fn(next), schema);
    PyCapsule::new_with_value(
        py,
        FFI_ArrowArrayStream::new(Box::new(reader)),
        c"arrow_array_stream",
    )
}

/// Arrow's interface carries only a C string.
fn passed_on(exception: &PyErr) -> ArrowError {
    ArrowError::ExternalError(exception.to_string().replace('\0', " ").into())
}

fn schema(like: &Batch) -> Schema {
    let field = |(name, column): (&String, &Column)| {
        let data_type = match column {
            Column::Whole(_) => DataType::Int64,
            Column::Fraction(_) => DataType::Float64,
            Column::Truth(_) => DataType::Boolean,
            Column::Text(_) => DataType::Utf8,
        };
        Field::new(name, data_type, true)
    };
    Schema::new(like.column_names().iter().zip(like.columns()).map(field).collect::<Vec<_>>())
}

fn record_batch(schema: &SchemaRef, batch: &Batch) -> Result<RecordBatch, ArrowError> {
    let array = |column: &Column| -> Result<ArrayRef, ArrowError> {
        Ok(match column {
            Column::Whole(numbers) => Arc::new(Int64Array::from_iter(numbers)),
            Column::Fraction(numbers) => Arc::new(Float64Array::from_iter(numbers)),
            Column::Truth(truths) => Arc::new(BooleanArray::from(truths.clone())),
            Column::Text(texts) => {
                let bytes: usize = texts.iter().flatten().map(str::len).sum();
                i32::try_from(bytes).map_err(|_| ArrowError::OffsetOverflowError(bytes))?;
                Arc::new(StringArray::from_iter(texts.iter()))
            }
        })
    };
    let arrays = batch.columns().iter().map(array).collect::<Result<_, _>>()?;
    RecordBatch::try_new(Arc::clone(schema), arrays)
}
