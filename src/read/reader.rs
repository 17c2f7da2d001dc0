//! Brings every kind of content to one form: what the file declares, and batches of poses.

use super::crowd::Crowd;
use super::{ReadOptions, select, table, tensor};
use crate::container::table::Table;
use crate::container::text::Text;
use crate::container::{self, Batch, Content, Decoder, Input, Metadata, Stamps, Tracks, check_joints};
use crate::detect::{Declared, tree};
use crate::error::Result;
use crate::model::{Basis, Decision, Topic};

/// How far a format that is read batch by batch is searched for its first pose.
const MAX_SAMPLE_POINTS: usize = 10_000_000;

/// Points, with how they were found among the file's numbers.
pub struct Points {
    pub metadata: Metadata,
    pub layout: Decision,
    /// How many bodies share a pose's points equally, where the layout says.
    pub bodies: Option<usize>,
    /// A dialect with a name of its own, in place of the container's.
    pub format: Option<&'static str>,
    pub decoder: Box<dyn Decoder>,
}

pub struct Reader {
    pub declared: Declared,
    /// The first poses, from which the take is interpreted.
    pub sample: Batch,
    pub rest: Batches,
}

pub struct Batches {
    decoder: Box<dyn Decoder>,
    /// Those that stand beside the frames, and are still to be given out.
    stamps: std::vec::IntoIter<f64>,
    /// `None` for a file that skelplay wrote, in which each row is a whole frame.
    crowd: Option<Crowd>,
}

impl Reader {
    pub fn open(mut input: Input, options: &ReadOptions) -> Result<Self> {
        input.encoding = options.encoding;
        let (content, format) = container::open(input)?;
        Self::of(content, format, options)
    }

    pub fn of(content: Content, format: &'static str, options: &ReadOptions) -> Result<Self> {
        let points = match content {
            Content::Tree { tree, warnings } => {
                return select::choose(tree::search(tree, &warnings, options.select.is_some())?, format, options);
            }
            Content::Candidates(candidates) => return select::choose(candidates, format, options),
            Content::Text(input) => table::open(Table::Text(Text::new(input)), &Metadata::default(), None, options)?,
            Content::Cells(cells) => table::open(Table::stored(cells.rows), &cells.metadata, None, options)?,
            Content::Tensor(tensor) => tensor::open(tensor, options)?,
            Content::Tracks(Tracks { metadata, evidence, decoder }) => {
                let layout = Decision::new(Topic::Layout, "fixed", Basis::Declared, evidence);
                Points { metadata, layout, bodies: None, format: None, decoder }
            }
        };
        Self::new(points, format)
    }

    fn new(points: Points, format: &'static str) -> Result<Self> {
        let Points { mut metadata, layout, bodies, format: own_format, decoder } = points;
        check_joints(metadata.names.len())?;
        let stamps = std::mem::take(&mut metadata.stamps).into_iter();
        let mut declared = Declared::new(own_format.unwrap_or(format), layout, bodies, metadata)?;
        let Declared { metadata, signature, layout, .. } = &mut declared;
        let crowd = signature.is_none().then(|| Crowd::new(metadata.has_untracked_people));
        let mut rest = Batches { decoder, stamps, crowd };
        let mut sample = rest.next()?;
        // A take may start long before anyone walks in.
        let mut has_pose = sample.has_a_place();
        while !has_pose && !sample.is_last && sample.pose_count() * metadata.names.len() < MAX_SAMPLE_POINTS {
            let batch = rest.next()?;
            has_pose = batch.has_a_place();
            sample.append(batch);
        }
        // Where people take turns, a counter numbers the rows and not the frames.
        if rest.crowd.as_ref().is_some_and(Crowd::takes_turns) && metadata.stamps_are == Stamps::FrameNumbers {
            metadata.stamps_are = Stamps::Absent;
        }
        if rest.crowd.as_ref().is_some_and(Crowd::is_followed) {
            layout.evidence += "; the people have no lasting ids, and are followed by position";
        }
        Ok(Self { declared, sample, rest })
    }
}

impl Batches {
    /// Waits for the next batch if need be.
    pub fn next(&mut self) -> Result<Batch> {
        let mut batch = self.decoder.next_batch()?;
        let starts = batch.poses_mut().filter(|(record, _)| record.starts_frame);
        starts.zip(&mut self.stamps).for_each(|((record, _), stamp)| record.stamp = stamp);
        self.crowd.iter_mut().for_each(|crowd| crowd.follow(&mut batch));
        Ok(batch)
    }
}
