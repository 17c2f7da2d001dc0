//! The points of a table whose header names them.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::columns::{Columns, PointColumns};
use super::confidence::third_is_confidence;
use super::layout::LayoutChoice;
use super::plan::ColumnRoles;
use super::positions::Positions;
use super::section::Section;
use super::{keys, labels, rigidity};
use crate::detect::words;
use crate::model::{Basis, Decision, Topic};

/// A header that names fewer points than this, beside more measurements than that, is not about those points.
const FEW_POINTS: usize = 3;
const MAX_UNREAD_COLUMNS: usize = 12;
const SCORE_AS_Z: &str = "the z columns hold scores beside pixel coordinates, so the take is read as 2D; if they are \
                          depths, add --layout named";

/// In a file that skelplay wrote, every triple is a point and every row a frame. `None` if a z has been deleted since.
pub fn verbatim(section: &Section) -> Option<ColumnRoles> {
    let mut points = labels::all_points(&section.labels);
    points.iter().map(|point| point.z.is_some()).all_equal_value().ok()?;
    // The mark that keeps a spreadsheet from running a name.
    points.iter_mut().filter(|point| point.name.starts_with('\'')).for_each(|point| _ = point.name.remove(0));
    labels::attach_confidences(&mut points, &section.labels);
    let columns = keys::of_poses(points, section);
    Some(ColumnRoles::new(decision(&columns, section), columns))
}

/// `None` where no triple is a position. With `is_trusted`, the user has said that the labels are right.
pub fn find(section: &Section, is_trusted: bool) -> Option<ColumnRoles> {
    let Section { labels, sample, header, .. } = section;
    let Positions { kept, left_out, .. } = Positions::find(labels, sample);
    let unit = kept.first().map(|first| labels::unit_of(first, &labels[first.columns.x]))?;
    let mut points: Vec<PointColumns> = kept.into_iter().map(|triple| triple.columns).collect();
    labels::attach_confidences(&mut points, labels);
    sort_numbered(&mut points);

    let has_scores_as_z = !is_trusted
        && unit.is_none()
        && points.iter().all(|point| point.confidence.is_none())
        && third_is_confidence(sample.points(&points));
    if has_scores_as_z {
        points.iter_mut().for_each(|point| point.confidence = point.z.take());
    }
    let columns = keys::find(points, section);
    let points = columns.points.iter().chain(left_out.iter().map(|(triple, _)| &triple.columns));
    let read: HashSet<usize> = points.flat_map(PointColumns::all).chain(columns.time).collect();
    let unread = (0..sample.width).filter(|column| !read.contains(column) && sample.has_fractions(*column)).count();
    let count = columns.points.len();
    let is_stray = !is_trusted && columns.joint_rows.is_none() && count < FEW_POINTS && unread > MAX_UNREAD_COLUMNS;
    let decision = match (is_trusted, is_stray) {
        (true, _) => named(Basis::Flag, "given with --layout"),
        (_, true) => {
            named(Basis::Unsure, format!("the header names only {count} points, and {unread} other measurements"))
        }
        _ => decision(&columns, section),
    };
    let (bones, warning) = (bones(&columns.points, &header.parents), has_scores_as_z.then_some(SCORE_AS_Z));
    Some(ColumnRoles { unit, bones, left_out, warning, is_stray, ..ColumnRoles::new(decision, columns) })
}

/// Numbered columns are often sorted as text: 1, 10, 11, 2.
fn sort_numbered(points: &mut [PointColumns]) {
    let names: Vec<String> = points.iter().map(|point| point.name.clone()).collect();
    if words::numbering(&names).is_some_and(|numbers| numbers.iter().all_unique()) {
        points.sort_by_cached_key(|point| words::numbered(&point.name));
    }
}

fn bones(points: &[PointColumns], parents: &[String]) -> Vec<[usize; 2]> {
    let places: HashMap<&str, usize> = points.iter().map(|point| point.name.as_str()).zip(0..).collect();
    let bone = |(child, point): (usize, &PointColumns)| Some([*places.get(parents.get(point.x)?.as_str())?, child]);
    points.iter().enumerate().filter_map(bone).filter(|[parent, child]| parent != child).collect()
}

fn decision(columns: &Columns, Section { header, sample, labels, .. }: &Section) -> Decision {
    let (labelled, width) = (labels.len(), sample.width);
    let are_in_place = || {
        columns.time.or(columns.frame).is_some() && rigidity::are_in_place(&columns.points, width - labelled, sample)
    };
    if header.facts().state("coordinatespace", "local") {
        let evidence = "each position is relative to its parent bone; export the take again with global coordinates";
        named(Basis::Unsure, evidence)
    } else if width > labelled && !header.is_trc() && !are_in_place() {
        // TRC files keep unnamed markers after the named ones. Elsewhere, columns without labels could stand anywhere.
        let evidence =
            format!("the header has {labelled} columns but the rows have {width}, so the names may be shifted");
        named(Basis::Unsure, evidence)
    } else if columns.joint_rows.is_some() {
        named(Basis::Declared, "the header names the coordinates, with one row for each joint")
    } else {
        named(Basis::Declared, format!("the header names the coordinates of {} points", columns.points.len()))
    }
}

fn named(basis: Basis, evidence: impl Into<String>) -> Decision {
    Decision::new(Topic::Layout, LayoutChoice::Named, basis, evidence)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::container::table::{Dialect, Row};
    use crate::detect::table::header::Header;
    use crate::detect::table::labels::Label;

    /// Each point as `name:x,y,z,confidence`.
    fn points(header: &str) -> String {
        let labels = header.split(',').map(Label::plain).collect();
        let section = Section::new(Header { labels, ..Header::default() }, &[Row::line(1, "")], &Dialect::COMMAS);
        let describe = |point: &PointColumns| {
            format!("{}:{}", point.name, point.all().map(|column| column.to_string()).collect::<Vec<_>>().join(","))
        };
        let points = find(&section, false).map(|roles| roles.columns.points).unwrap_or_default();
        points.iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_axis_may_stand_anywhere() {
        assert_eq!(points("t,Thorax_x,Thorax_y,Thorax_z"), "Thorax:1,2,3");
        assert_eq!(points("X_NOSE,Y_NOSE,Z_NOSE,visibility_NOSE"), "NOSE:0,1,2,3");
        assert_eq!(points("Hip:X,Hip:Y,Hip:Z"), "Hip:0,1,2");
        assert_eq!(points("HEADX,HEADY,HEADZ"), "HEAD:0,1,2");
        assert_eq!(points("x10,x2,y10,y2,v10,v2"), "2:1,3,5 10:0,2,4");
        assert_eq!(points("Head_posX (mm),Head_posY (mm),Head_posZ (mm),Head_TrackingState"), "Head:0,1,2,3");
    }

    #[test]
    fn other_triples_are_not_points() {
        assert_eq!(points("a_x,a_y,a_z,a_qx,a_qy,a_qz,a_qw,a_vx,a_vy,a_vz,lean_x,lean_y"), "a:0,1,2");
        assert_eq!(points("KneeAngles_x,KneeAngles_y,KneeAngles_z,b_rx,b_ry,b_rz,b_tx,b_ty,b_tz"), "b:6,7,8");
        assert_eq!(points("a_x,a_y,a_z,a_world_x,a_world_y,a_world_z"), "a:3,4,5");
        assert_eq!(points("day,price1,price2,price3"), "");
    }

    #[test]
    fn a_side_before_the_axis_is_not_a_quantity() {
        assert_eq!(points("hand_lx,hand_ly,hand_rx,hand_ry"), "hand_l:0,1 hand_r:2,3");
    }
}
