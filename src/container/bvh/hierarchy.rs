//! The part of a BVH file before its frames.

use glam::Vec3;

use crate::container::text::Block;
use crate::container::{check_joints, check_limit, excerpt};
use crate::error::{Error, Kind, Result};
use crate::limits::MAX_BVH_DEPTH;

/// A joint has three positions and three rotations, and in some files three scales.
const MAX_CHANNELS: usize = 9;

#[derive(Default)]
pub struct Hierarchy {
    /// Every parent comes before its children.
    pub joints: Vec<Joint>,
    pub frames: Option<usize>,
    pub frame_time: Option<f64>,
    /// The line after which the frames start.
    pub last_line: u64,
    /// The channels of all joints.
    pub value_count: usize,
    /// The joints whose braces are open.
    open: Vec<usize>,
}

#[derive(Default)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: Vec3,
    /// Its channels, each as its axis and the place of its value in a row.
    pub positions: Vec<(usize, usize)>,
    pub rotations: Vec<(usize, usize)>,
}

impl Hierarchy {
    pub fn parse(sample: &Block) -> Result<Self> {
        let mut lines = sample.lines().filter(|(_, text)| !text.trim().is_empty());
        let mut hierarchy = Self::default();
        for (line, text) in lines.by_ref().take_while(|(_, text)| !text.trim().eq_ignore_ascii_case("MOTION")) {
            hierarchy.read(text).map_err(|error| error.at_line(line))?;
        }
        for (line, text) in lines {
            let Some((key, value)) = text.split_once(':') else {
                if hierarchy.value_count == 0 {
                    return Err(Error::new("no joint has CHANNELS, so nothing moves").at_line(line));
                }
                hierarchy.last_line = line - 1;
                return Ok(hierarchy);
            };
            match key.trim().to_lowercase().as_str() {
                "frames" => hierarchy.frames = value.trim().parse().ok(),
                _ => hierarchy.frame_time = number(value.trim()).map(f64::from),
            }
        }
        Err(Error::of_kind(Kind::NoData, "no frames: the file ends before the rows of its MOTION section"))
    }

    fn read(&mut self, line: &str) -> Result<()> {
        let spaced = line.replace('{', " { ").replace('}', " } ");
        let mut words = spaced.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match word.to_uppercase().as_str() {
                "HIERARCHY" | "{" => {}
                keyword @ ("ROOT" | "JOINT" | "END") => {
                    let name: Vec<&str> = std::iter::from_fn(|| words.next_if(|word| *word != "{")).collect();
                    let name = if keyword == "END" { format!("{}_End", self.joint()?.name) } else { name.join(" ") };
                    self.begin(name)?;
                }
                "}" => _ = self.open.pop().ok_or_else(|| Error::new("this } has no matching {"))?,
                "OFFSET" => {
                    let [Some(x), Some(y), Some(z)] = [(); 3].map(|()| words.next().and_then(number)) else {
                        return Err(Error::new("OFFSET needs three numbers"));
                    };
                    self.joint()?.offset = Vec3::new(x, y, z);
                }
                "CHANNELS" => self.add_channels(&mut words)?,
                _ => return Err(Error::new(format!("{} is not a keyword of a BVH hierarchy", excerpt(word)))),
            }
        }
        Ok(())
    }

    fn begin(&mut self, name: String) -> Result<()> {
        check_limit(self.open.len() + 1, MAX_BVH_DEPTH, "the joints are nested deeper than", "")?;
        check_joints(self.joints.len() + 1)?;
        let parent = self.open.last().copied();
        self.open.push(self.joints.len());
        self.joints.push(Joint { name, parent, ..Joint::default() });
        Ok(())
    }

    fn add_channels<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Result<()> {
        let count = words.next().and_then(|count| count.parse::<usize>().ok()).filter(|count| *count <= MAX_CHANNELS);
        let count = count.ok_or_else(|| Error::new(format!("CHANNELS needs a count up to {MAX_CHANNELS}")))?;
        let places = self.value_count..self.value_count + count;
        self.value_count += count;
        let joint = self.joint()?;
        if !joint.positions.is_empty() || !joint.rotations.is_empty() {
            return Err(Error::new("the joint has CHANNELS twice"));
        }
        places.into_iter().try_for_each(|place| joint.add_channel(words.next().unwrap_or_default(), place))
    }

    fn joint(&mut self) -> Result<&mut Joint> {
        let index = self.open.last().ok_or_else(|| Error::new("this line is outside any ROOT or JOINT"))?;
        Ok(&mut self.joints[*index])
    }
}

impl Joint {
    fn add_channel(&mut self, word: &str, place: usize) -> Result<()> {
        let name = word.to_lowercase();
        let unknown = || format!("{} is not a channel name, such as Xposition or Zrotation", excerpt(word));
        let axis = ["x", "y", "z"].iter().position(|axis| name.starts_with(axis));
        match axis.map(|axis| (axis, &name[1..])) {
            Some((axis, "position")) => self.positions.push((axis, place)),
            Some((axis, "rotation")) => self.rotations.push((axis, place)),
            Some((_, "scale")) => {}
            _ => return Err(Error::new(unknown())),
        }
        Ok(())
    }
}

/// Exporters on some systems write decimal commas.
pub fn number(word: &str) -> Option<f32> {
    fast_float2::parse(word).or_else(|_| fast_float2::parse(word.replace(',', "."))).ok()
}
