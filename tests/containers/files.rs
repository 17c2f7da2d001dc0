//! Saves a motion in every container.

use std::io::{Cursor, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use hdf5_pure::mat::{MatBuilder, Options};
use hdf5_pure::{AttrValue, FileBuilder};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::motion::{Array, JOINTS, Motion, names};

/// Frames, joints, coordinates.
pub const USUAL_ORDER: [usize; 3] = [0, 1, 2];

/// Each file under the name that its maker would give it. `order` is that of the axes of an array.
pub fn all(motion: &Motion, order: [usize; 3]) -> Vec<(&'static str, Vec<u8>)> {
    let lines: String = motion.records().iter().map(|record| format!("{record}\n")).collect();
    // MATLAB's first axis runs fastest.
    let mut column_major = motion.array([order[2], order[1], order[0]]);
    column_major.shape.reverse();
    vec![
        ("frames.json", json!({ "frames": motion.records() }).to_string().into()),
        ("lines.jsonl.gz", gzip(lines.as_bytes())),
        ("lines.jsonl", lines.into()),
        ("nested.json", nested_json(motion, &motion.array(order)).into()),
        ("arrays.npz", npz(motion, &motion.array(order))),
        ("version-5.mat", mat_5(motion, &column_major, false)),
        ("version-7.mat", mat_5(motion, &column_major, true)),
        ("version-7.3.mat", mat_7_3(motion, &column_major)),
        ("group.h5", hdf5(motion, &motion.array(order))),
        ("wide.parquet", parquet(&motion.wide())),
        ("long.parquet", parquet(&motion.long())),
        ("wide.xlsx", xlsx(&motion.wide())),
        ("long.ods", ods(&motion.long())),
        ("wide.csv.gz", gzip(csv(&motion.wide()).as_bytes())),
    ]
}

pub fn csv(rows: &[Vec<Value>]) -> String {
    let line = |row: &Vec<Value>| row.iter().map(Value::to_string).collect::<Vec<_>>().join(",") + "\n";
    rows.iter().map(line).collect::<String>().replace("null", "").replace('"', "")
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn zip(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn nested_json(motion: &Motion, Array { shape, numbers }: &Array) -> String {
    let planes = numbers.chunks(shape[1] * shape[2]).map(|plane| plane.chunks(shape[2]).collect::<Vec<_>>());
    json!({ "names": names(), "times": motion.times, "positions": planes.collect::<Vec<_>>() }).to_string()
}

fn doubles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn npy(kind: &str, shape: &[usize], values: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let header = format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), values].concat()
}

pub fn npy_of(array: &Array) -> Vec<u8> {
    npy("<f8", &array.shape, &doubles(&array.numbers))
}

fn npz(motion: &Motion, array: &Array) -> Vec<u8> {
    let names: String = names().iter().map(|name| format!("{name:\0<16}")).collect();
    zip(&[
        ("positions.npy", npy_of(array)),
        ("joint_names.npy", npy("|S16", &[JOINTS], names.as_bytes())),
        ("times.npy", npy("<f8", &[motion.times.len()], &doubles(&motion.times))),
    ])
}

fn mat_element(kind: u32, bytes: &[u8]) -> Vec<u8> {
    let padding = if kind == 15 { 0 } else { bytes.len().next_multiple_of(8) - bytes.len() };
    [&kind.to_le_bytes(), &(bytes.len() as u32).to_le_bytes(), bytes, &[0; 8][..padding]].concat()
}

/// The classes are 1 for cells, 4 for text and 6 for doubles.
pub fn mat_matrix(name: &str, class: u8, shape: &[usize], contents: &[u8]) -> Vec<u8> {
    let shape: Vec<u8> = shape.iter().flat_map(|length| (*length as u32).to_le_bytes()).collect();
    let head = [(6, &[class, 0, 0, 0, 0, 0, 0, 0][..]), (5, &shape), (1, name.as_bytes())];
    mat_element(14, &[&head.map(|(kind, bytes)| mat_element(kind, bytes)).concat(), contents].concat())
}

pub fn mat_file(variables: &[u8]) -> Vec<u8> {
    [format!("{:124}\0\u{1}IM", "MATLAB 5.0 MAT-file").as_bytes(), variables].concat()
}

fn mat_5(motion: &Motion, array: &Array, is_compressed: bool) -> Vec<u8> {
    let name = |name: &String| mat_matrix("", 4, &[1, name.len()], &mat_element(16, name.as_bytes()));
    let variables = [
        mat_matrix("pos", 6, &array.shape, &mat_element(9, &doubles(&array.numbers))),
        mat_matrix("labels", 1, &[1, JOINTS], &names().iter().flat_map(name).collect::<Vec<_>>()),
        mat_matrix("time", 6, &[motion.times.len(), 1], &mat_element(9, &doubles(&motion.times))),
    ];
    let compress = |variable: Vec<u8>| {
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(&variable).unwrap();
        mat_element(15, &packer.finish().unwrap())
    };
    mat_file(&if is_compressed { variables.map(compress) } else { variables }.concat())
}

fn mat_7_3(motion: &Motion, array: &Array) -> Vec<u8> {
    let mut file = MatBuilder::new(Options::default());
    file.write_f64("pos", &array.shape, &array.numbers).unwrap();
    file.write_f64("time", &[motion.times.len(), 1], &motion.times).unwrap();
    file.cell("labels", &[1, JOINTS], |cell| names().iter().try_for_each(|name| cell.push_char(name).map(drop)))
        .unwrap();
    file.finish().unwrap()
}

fn hdf5(motion: &Motion, array: &Array) -> Vec<u8> {
    let (mut file, shape) = (FileBuilder::new(), Vec::from_iter(array.shape.iter().map(|length| *length as u64)));
    let mut group = file.create_group("trial");
    let positions = group.create_dataset("positions").with_f64_data(&array.numbers).with_shape(&shape);
    positions.with_chunks(&[3, 3, 3]).with_deflate(1).set_attr("joint_names", AttrValue::StringArray(names()));
    group.create_dataset("time").with_f64_data(&motion.times);
    file.add_group(group.finish());
    file.finish().unwrap()
}

fn parquet(rows: &[Vec<Value>]) -> Vec<u8> {
    let (header, rows) = rows.split_first().unwrap();
    let field = |(label, first): (&Value, &Value)| match (label.as_str().unwrap(), first) {
        (label, Value::String(_)) => format!("required binary {label} (UTF8);"),
        (label, _) => format!("optional double {label};"),
    };
    let fields: String = header.iter().zip(&rows[0]).map(field).collect();
    let schema = Arc::new(parse_message_type(&format!("message take {{ {fields} }}")).unwrap());
    let properties = WriterProperties::builder().set_compression(parquet::basic::Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(Vec::new(), schema, properties.into()).unwrap();
    for rows in rows.chunks(rows.len().div_ceil(2)) {
        let mut group = file.next_row_group().unwrap();
        for index in 0..header.len() {
            let (mut column, cells) = (group.next_column().unwrap().unwrap(), rows.iter().map(|row| &row[index]));
            if rows[0][index].is_string() {
                let texts: Vec<ByteArray> = cells.map(|cell| cell.as_str().unwrap().into()).collect();
                column.typed::<ByteArrayType>().write_batch(&texts, None, None).unwrap();
            } else {
                let levels: Vec<i16> = cells.clone().map(|cell| cell.is_number().into()).collect();
                let numbers: Vec<f64> = cells.filter_map(Value::as_f64).collect();
                column.typed::<DoubleType>().write_batch(&numbers, Some(&levels), None).unwrap();
            }
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

fn xml_rows(rows: &[Vec<Value>], tag: &str, cell: impl Fn(&Value) -> String) -> String {
    rows.iter().map(|row| format!("<{tag}>{}</{tag}>", row.iter().map(&cell).collect::<String>())).collect()
}

pub fn xlsx(rows: &[Vec<Value>]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let rows = xml_rows(rows, "row", |cell| match cell {
        Value::String(text) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        Value::Number(number) => format!("<c><v>{number}</v></c>"),
        _ => "<c/>".into(),
    });
    let link = |kind: &str, target: &str| {
        format!(r#"<Relationships><Relationship Id="a" Type="{KINDS}/{kind}" Target="{target}"/></Relationships>"#)
    };
    let sheets = r#"<sheets><sheet name="Walk" sheetId="1" r:id="a"/></sheets>"#;
    zip(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").into()),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{KINDS}">{sheets}</workbook>"#).into()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml").into()),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").into()),
    ])
}

fn ods(rows: &[Vec<Value>]) -> Vec<u8> {
    ods_of(&xml_rows(rows, "table:table-row", |cell| match cell {
        Value::String(text) => {
            format!(r#"<table:table-cell office:value-type="string" office:string-value="{text}"/>"#)
        }
        Value::Number(number) => format!(r#"<table:table-cell office:value-type="float" office:value="{number}"/>"#),
        _ => "<table:table-cell/>".into(),
    }))
}

pub fn ods_of(rows: &str) -> Vec<u8> {
    let table = format!(r#"<table:table table:name="Walk">{rows}</table:table>"#);
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
        ("content.xml", format!("<office:document-content>{table}</office:document-content>").into()),
    ])
}
