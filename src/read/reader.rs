//! Brings every kind of content to one form: what the file declares, and batches of poses.

use super::crowd::Crowd;
use super::select::{self, Choice};
use super::{ReadOptions, table};
use crate::container::table::Table;
use crate::container::text::Text;
use crate::container::{self, Batch, Candidate, Content, Decoder, Input, Metadata, Tracks, Tree, check_joints};
use crate::detect::vocabulary::Prior;
use crate::detect::{Declared, Shape, flatten_tensor, tree};
use crate::error::{Error, Result};
use crate::model::{Basis, Decision, LeftOut, Topic};

/// How far a format that is read batch by batch is searched for its first pose.
const MAX_SAMPLE_POINTS: usize = 10_000_000;

pub struct Reader {
    pub declared: Declared,
    /// The first poses, from which the take is interpreted.
    pub sample: Batch,
    pub rest: Batches,
}

pub struct Batches {
    decoder: Decoder,
    /// Those that stand beside the frames, and are still to be given out.
    stamps: std::vec::IntoIter<f64>,
    /// `None` for a file that skelplay wrote, in which each row is a whole frame.
    crowd: Option<Crowd>,
}

impl Reader {
    pub fn open(mut input: Input, options: &ReadOptions) -> Result<Self> {
        input.encoding = options.encoding;
        let (content, format) = container::open(input)?;
        Self::of(content, None, format, options)
    }

    /// `shape` is what a tree or a tensor knows of the cells that were made of it.
    pub fn of(content: Content, shape: Option<Shape>, format: &'static str, options: &ReadOptions) -> Result<Self> {
        let inner = &ReadOptions { select: None, ..options.clone() };
        match content {
            Content::Tree { tree, warnings } => Self::of_tree(&tree, &warnings, format, options),
            Content::Candidates(candidates) => {
                // A sheet's name may be anything, so it only breaks ties.
                let choice = |Candidate { name, open }| {
                    let prior = Prior::of(&name, true).max(Prior::Secondary);
                    Choice { name, prior, numbers: 0, open: Box::new(move || Self::of(open()?, None, format, inner)) }
                };
                let refusal = || Error::new("the file holds no joint positions");
                select::choose(candidates.into_iter().map(choice).collect(), refusal, options)
            }
            Content::Tensor(tensor) => {
                let (cells, shape) = flatten_tensor(tensor, "")?;
                Self::of(cells, shape, format, options)
            }
            Content::Text(own) => table::open(Table::Text(Text::new(own)), Metadata::default(), None, format, options),
            Content::Cells(cells) => table::open(Table::stored(cells.rows), cells.metadata, shape, format, options),
            Content::Tracks(Tracks { metadata, evidence, decoder }) => {
                let layout = Decision::new(Topic::Layout, "fixed", Basis::Declared, evidence);
                Self::new(Declared::new(format, layout, None, metadata)?, decoder)
            }
        }
    }

    fn of_tree(tree: &Tree, warnings: &[String], format: &'static str, options: &ReadOptions) -> Result<Self> {
        let survey = tree::search(tree, options.select.is_some())?;
        let choices = survey.findings.iter().map(|finding| {
            let open =
                move || tree::flatten(tree, finding).and_then(|(own, shape)| Self::of(own, shape, format, options));
            Choice { name: finding.name.clone(), prior: finding.prior, numbers: finding.numbers, open: Box::new(open) }
        });
        let mut reader = select::choose(choices.collect(), || tree::explain(tree, &survey.findings), options)?;
        let left_out = |name: &String| LeftOut { name: name.clone(), reason: "it holds no positions".into() };
        reader.declared.metadata.left_out.extend(survey.measurements.iter().map(left_out));
        reader.declared.metadata.warnings.extend_from_slice(warnings);
        Ok(reader)
    }

    pub fn new(mut declared: Declared, decoder: Decoder) -> Result<Self> {
        let Declared { metadata, signature, .. } = &mut declared;
        check_joints(metadata.names.len())?;
        let stamps = std::mem::take(&mut metadata.stamps).into_iter();
        let mut rest = Batches { decoder, stamps, crowd: signature.is_none().then(Crowd::default) };
        let mut sample = rest.next()?;
        // A take may start long before anyone walks in.
        let mut has_pose = sample.has_a_place();
        while !has_pose && !sample.is_last && sample.pose_count() * metadata.names.len() < MAX_SAMPLE_POINTS {
            let batch = rest.next()?;
            has_pose = batch.has_a_place();
            sample.append(batch);
        }
        rest.crowd.iter().for_each(|crowd| crowd.amend(&mut declared));
        Ok(Self { declared, sample, rest })
    }
}

impl Batches {
    /// Waits for the next batch if need be.
    pub fn next(&mut self) -> Result<Batch> {
        let mut batch = (self.decoder)()?;
        let starts = batch.poses_mut().filter(|(record, _)| record.starts_frame);
        starts.zip(&mut self.stamps).for_each(|((record, _), stamp)| record.stamp = stamp);
        self.crowd.iter_mut().for_each(|crowd| crowd.follow(&mut batch));
        Ok(batch)
    }
}
