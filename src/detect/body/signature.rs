//! The words with which skelplay marks the files that it writes: `skelplay 1 up=+y unit=m`.

use std::fmt;

use itertools::Itertools;

use super::stored;
use crate::error::{Error, Result};
use crate::model::{Basis, Reading, Recording, Space, Topic, Unit, Up};

#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    pub up: Up,
    pub unit: Unit,
    /// Whether z is a tracker's guess from one picture.
    pub guessed_depth: bool,
    /// Whether the times were counted from a frame rate that nothing showed.
    pub guessed_fps: bool,
    pub picture_size: Option<[u32; 2]>,
    /// The words with the bodies' skeletons, which `stored` spells and reads.
    pub skeletons: Option<String>,
}

impl Signature {
    /// Of every format that carries a signature. A reader skips the words that it does not know.
    pub const VERSION: u32 = 1;

    /// For a file that holds the take's bodies side by side, in world coordinates.
    pub fn of_take(take: &Recording) -> Self {
        Self { skeletons: Some(stored::spell_all(take)), ..Self::of_world(&take.reading) }
    }

    /// For a file that holds the take's world coordinates.
    pub fn of_world(reading: &Reading) -> Self {
        let unit = if reading.in_metres() { Unit::Metres } else { Unit::None };
        Self {
            up: Up::Y,
            unit,
            guessed_depth: reading.space == Space::ImageWithDepth,
            guessed_fps: reading.decisions.iter().any(|own| (own.topic, own.basis) == (Topic::Fps, Basis::Assumed)),
            picture_size: reading.picture_size,
            skeletons: None,
        }
    }

    /// Finds one in a line, which a spreadsheet may have quoted or padded with separators.
    pub fn find(line: &str) -> Result<Option<Self>> {
        let line = line.to_lowercase();
        let words: Vec<&str> = line.split([' ', '\t', ',', ';', '|', '"', '#']).collect();
        let value = |key: &str| words.iter().find_map(|word| word.strip_prefix(key));
        let version =
            words.windows(2).filter(|pair| pair[0] == "skelplay").find_map(|pair| pair[1].parse::<u32>().ok());
        let (Some(version), Some(up), Some(unit)) = (version, value("up="), value("unit=")) else { return Ok(None) };
        if version > Self::VERSION {
            return Err(Error::new(format!("this is version {version} of skelplay's format")).hint("update skelplay"));
        }
        let mut skeletons = words.iter().filter(|word| word.starts_with("names=") || word.starts_with("body="));
        Ok(Some(Self {
            up: up.parse().map_err(|usage| Error::new(format!("up={up} is no axis")).hint(usage))?,
            unit: unit.parse().map_err(|usage| Error::new(format!("unit={unit} is no unit")).hint(usage))?,
            guessed_depth: value("depth=") == Some("guessed"),
            guessed_fps: value("timing=") == Some("guessed"),
            picture_size: value("picture=")
                .and_then(|size| size.split('x').map_while(|side| side.parse().ok()).collect_array()),
            skeletons: value("names=").map(|_| skeletons.join(" ")),
        }))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skelplay {} up={} unit={}", Self::VERSION, self.up, self.unit)?;
        f.write_str(if self.guessed_depth { " depth=guessed" } else { "" })?;
        f.write_str(if self.guessed_fps { " timing=guessed" } else { "" })?;
        self.picture_size.iter().try_for_each(|[width, height]| write!(f, " picture={width}x{height}"))?;
        self.skeletons.iter().try_for_each(|skeletons| write!(f, " {skeletons}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_survives_a_spreadsheet() {
        let signature = Signature {
            up: Up::Z,
            unit: Unit::None,
            guessed_depth: true,
            guessed_fps: true,
            picture_size: Some([640, 480]),
            skeletons: None,
        };
        assert_eq!(Signature::find(&format!("\"# {signature}\";;;")).unwrap(), Some(signature));
        assert_eq!(Signature::find("made for skelplay 2026").unwrap(), None);
    }

    #[test]
    fn a_later_version_is_refused() {
        assert!(Signature::find("# skelplay 2 up=+y unit=m").unwrap_err().to_string().contains("version 2"));
    }
}
