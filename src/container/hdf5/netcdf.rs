//! NetCDF 4, as xarray saves it: the names of an array's axes, and how its numbers are packed.

use std::collections::HashMap;

use hdf5_pure::Dataset;

use super::{Attributes, numbers, text};
use crate::container::element::counts_per_second;
use crate::container::tree::widen;
use crate::container::{Tree, Values};

/// The name of each axis that has been declared, by its number.
#[derive(Default)]
pub struct Dimensions(HashMap<i64, String>);

impl Dimensions {
    /// Notes an array that declares an axis. Returns false if that is all it does, and its values are only zeros.
    pub fn note(&mut self, name: &str, dataset: &Dataset) -> bool {
        let attributes = dataset.attrs().unwrap_or_default();
        if let Some(id) = number(&attributes, "_Netcdf4Dimid").filter(|_| attributes.contains_key("NAME")) {
            self.0.insert(id as i64, name.to_owned());
        }
        !text(&attributes, "NAME").starts_with("This is a netCDF dimension but not")
    }

    /// The names of an array's axes.
    pub fn of(&self, shape: &[usize], attributes: &Attributes) -> Option<Tree> {
        let ids = attributes.get("_Netcdf4Coordinates")?.to_i64s().filter(|ids| ids.len() == shape.len())?;
        ids.iter().map(|id| self.0.get(id).cloned()).collect::<Option<Vec<_>>>().map(Tree::texts)
    }
}

/// What turns an array's stored numbers into those that they stand for.
pub fn decoder(attributes: &Attributes) -> impl Fn(Values) -> Values + Copy + use<> {
    // A date counts "milliseconds since 2024-05-01". Outside NetCDF, the array's name may state the unit again.
    let (units, is_netcdf) = (text(attributes, "units"), attributes.contains_key("_Netcdf4Coordinates"));
    let rate = units.split(' ').next().filter(|_| is_netcdf).and_then(counts_per_second).unwrap_or(1.0);
    let missing = number(attributes, "_FillValue").or(number(attributes, "missing_value")).unwrap_or(f64::NAN);
    let scale = number(attributes, "scale_factor").unwrap_or(1.0) / rate;
    let offset = number(attributes, "add_offset").unwrap_or(0.0) / rate;
    let is_plain = missing.is_nan() && (scale, offset) == (1.0, 0.0);
    let decode = move |number: f64| if number == missing { f64::NAN } else { number * scale + offset };
    move |values| if is_plain { values } else { Values::F64(widen(values).into_iter().map(decode).collect()) }
}

fn number(attributes: &Attributes, name: &str) -> Option<f64> {
    numbers(attributes.get(name)?)?.first().copied()
}
