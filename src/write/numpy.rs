//! NumPy's formats: NPY holds the points alone, and NPZ holds them with all that is known about them.

use std::io::{self, BufWriter, Write};

use glam::{DVec3, Vec3};
use itertools::Itertools;
use npyz::{AutoSerialize, DType, WriteOptions, WriterBuilder};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::columns;
use crate::detect::Signature;
use crate::error::Result;
use crate::model::{Body, Recording};

/// The shape is (frames, joints, 3), or (frames, bodies, joints, 3) for several bodies of one size.
pub fn write_npy(take: &Recording, out: &mut dyn Write) -> Result<()> {
    let counts: Vec<usize> = take.bodies.iter().map(Body::joint_count).collect();
    let is_stacked = counts.len() > 1 && counts.iter().all_equal();
    let pose = if is_stacked { vec![counts.len(), counts[0]] } else { vec![columns::count(take)] };
    Ok(write_points(take, &[&[take.frame_count()], &pose[..], &[3]].concat(), out)?)
}

pub fn write_npz(take: &Recording, out: &mut dyn Write) -> Result<()> {
    let mut archive = ZipWriter::new_stream(out);
    let mut add = |name: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(format!("{name}.npy"), stored)?;
        let mut member = BufWriter::new(&mut archive);
        write(&mut member).and_then(|()| member.flush())
    };
    let signature = Signature::of_take(take);
    let (frames, joints, bones) = (take.frame_count(), columns::count(take), columns::bones(take));
    add("format", &|out| write_texts(&[], ["skelplay".into()], out))?;
    add("version", &|out| write_numbers(&[], [Signature::VERSION as i32], out))?;
    add("signature", &|out| write_texts(&[], [signature.to_string()], out))?;
    add("up", &|out| write_texts(&[], [signature.up.to_string()], out))?;
    add("unit", &|out| write_texts(&[], [signature.unit.to_string()], out))?;
    add("fps", &|out| write_numbers(&[], [take.reading.fps], out))?;
    add("joints", &|out| write_texts(&[joints], columns::names(take), out))?;
    add("bones", &|out| write_numbers(&[bones.len(), 2], bones.iter().flatten().map(|&joint| joint as i32), out))?;
    add("times", &|out| write_numbers(&[frames], take.times().iter().copied(), out))?;
    add("points", &|out| write_points(take, &[frames, joints, 3], out))?;
    if take.bodies.iter().any(Body::has_confidences) {
        let confidences = || (0..frames).flat_map(|frame| columns::confidences(take, frame));
        add("confidences", &|out| write_numbers(&[frames, joints], confidences(), out))?;
    }
    let events: Vec<_> = columns::events(take).collect();
    if !events.is_empty() {
        let shape = [events.len()];
        add("event_names", &|out| write_texts(&shape, events.iter().map(|event| event.name.clone()), out))?;
        add("event_contexts", &|out| write_texts(&shape, events.iter().map(|event| event.context.clone()), out))?;
        add("event_times", &|out| write_numbers(&shape, events.iter().map(|event| event.time), out))?;
    }
    Ok(archive.finish().map(drop).map_err(io::Error::from)?)
}

/// As float32, with NaN for a missing point. Map coordinates need float64.
fn write_points(take: &Recording, shape: &[usize], out: &mut dyn Write) -> io::Result<()> {
    let points = (0..take.frame_count()).flat_map(|frame| columns::points(take, frame));
    let points = points.map(|point| point.unwrap_or(Vec3::NAN));
    match take.reading.origin {
        DVec3::ZERO => write_numbers(shape, points.flat_map(|point| point.to_array()), out),
        origin => write_numbers(shape, points.flat_map(|point| (origin + point.as_dvec3()).to_array()), out),
    }
}

fn write_numbers<T: AutoSerialize>(
    shape: &[usize],
    values: impl IntoIterator<Item = T>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut array = WriteOptions::new().default_dtype().shape(&lengths(shape)).writer(out).begin_nd()?;
    array.extend(values)?;
    array.finish()
}

/// As fixed-width Unicode, which NumPy loads without a pickle.
fn write_texts(shape: &[usize], texts: impl IntoIterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let texts: Vec<String> = texts.into_iter().collect();
    let width = texts.iter().map(|text| text.chars().count()).fold(1, usize::max);
    let dtype = DType::Plain(format!("<U{width}").parse().map_err(io::Error::other)?);
    let mut array = WriteOptions::<str>::new().dtype(dtype).shape(&lengths(shape)).writer(out).begin_nd()?;
    texts.iter().try_for_each(|text| array.push(text))?;
    array.finish()
}

fn lengths(shape: &[usize]) -> Vec<u64> {
    shape.iter().map(|&length| length as u64).collect()
}
