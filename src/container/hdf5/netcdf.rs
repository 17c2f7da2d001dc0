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

#[derive(Clone, Copy)]
pub struct Encoding {
    /// What stands for a missing value. NaN where nothing does.
    fill: f64,
    scale: f64,
    offset: f64,
}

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

impl Encoding {
    pub fn of(attributes: &Attributes) -> Self {
        // A date counts "milliseconds since 2024-05-01". Outside NetCDF, the array's name may state the unit again.
        let (units, is_netcdf) = (text(attributes, "units"), attributes.contains_key("_Netcdf4Coordinates"));
        let rate = units.split(' ').next().filter(|_| is_netcdf).and_then(counts_per_second).unwrap_or(1.0);
        Self {
            fill: number(attributes, "_FillValue").or(number(attributes, "missing_value")).unwrap_or(f64::NAN),
            scale: number(attributes, "scale_factor").unwrap_or(1.0) / rate,
            offset: number(attributes, "add_offset").unwrap_or(0.0) / rate,
        }
    }

    pub fn decode(self, values: Values) -> Values {
        if self.fill.is_nan() && (self.scale, self.offset) == (1.0, 0.0) {
            return values;
        }
        let decode = |number: f64| if number == self.fill { f64::NAN } else { number * self.scale + self.offset };
        Values::F64(widen(values).into_iter().map(decode).collect())
    }
}

fn number(attributes: &Attributes, name: &str) -> Option<f64> {
    numbers(attributes.get(name)?)?.first().copied()
}
