//! The exports of lab systems: tables under a preamble and a stacked header.

use super::*;
use crate::model::{Unit, Up};

/// In millimetres, with z up.
fn lab_xyz(point: Vec3) -> String {
    xyz(1000.0 * Vec3::new(point.x, -point.z, point.y))
}

fn trc(declared_frames: usize) -> String {
    let axes: Vec<String> = (1..=25).map(|marker| format!("X{marker},Y{marker},Z{marker}")).collect();
    let header = [
        "PathFileType,4,(X/Y/Z),walk.trc".to_owned(),
        "DataRate,CameraRate,NumFrames,NumMarkers,Units,OrigDataRate,OrigDataStartFrame,OrigNumFrames".to_owned(),
        format!("50,100,{declared_frames},25,mm,100,1,900"),
        format!("Frame#,Time,{}", labels(|name| format!("{name},,"))),
        format!(",,{}", axes.join(",")),
    ];
    let body = rows(|frame| format!("{},{:.2},", frame + 1, 0.5 + frame as f64 / 50.0), lab_xyz);
    format!("{}\n\n{body}", header.join("\n")).replace(',', "\t")
}

#[test]
fn trc_has_tabs_or_spaces() {
    for file in [trc(FRAMES), trc(FRAMES).replace('\t', " ")] {
        let take = read(file);
        assert_is_the_walk(&take);
        assert_eq!((take.reading.format, take.reading.fps, take.times()[0]), ("trc", 50.0, 0.5));
        assert_eq!(basis(&take, Topic::Unit), Basis::Declared);
    }
}

#[test]
fn a_wrong_frame_count_is_a_warning() {
    assert_eq!(read(trc(900)).warnings, ["the file declares 900 frames, but has 40"]);
}

#[test]
fn a_trc_files_row_of_axes_may_be_wrong_short_or_absent() {
    assert_is_the_walk(&read(trc(FRAMES).replace("X1\tY1\t", "X0\tY0\t").replace("Y7\t", "Y8\t")));
    let cut = |line: &str| line[..line.len() - 10].to_owned();
    for change in [&cut as &dyn Fn(&str) -> String, &|line| line.replace('Y', "X"), &|_| String::new()] {
        assert_is_the_walk(&read(with_line(&trc(FRAMES), 5, change)));
    }
}

#[test]
fn columns_past_the_header_are_left_out_where_the_named_ones_make_a_body() {
    let table = |extra: &str| rows(|frame| format!("{frame},{extra}"), xyz).replace('\n', ",0.25,0.75\n");
    let take = read(format!("Frame,{}\n{}", xyz_labels(), table("")));
    assert_is_the_walk(&take);
    assert_eq!(take.reading.left_out.iter().map(|item| &item.name).collect::<Vec<_>>(), ["column 77", "column 78"]);
    for shift in ["0.5,", "0.5,0.7,", "0.5,0.7,0.2,"] {
        assert_eq!(basis(&read(format!("Frame,{}\n{}", xyz_labels(), table(shift))), Topic::Layout), Basis::Unsure);
    }
}

#[test]
fn early_motive_gives_its_rigid_bodies_by_id() {
    let take = read(
        "comment,\"OptiTrack Export Data\"\nrighthanded\ninfo,framecount,2\nrigidbody,\"Bat\",4,0\nrigidbody,Ball,7,0\n\
         frame,0,0.00,2,7,1,2,3,0,0,0,1,0,0,0,4,4,5,6,0,0,0,1,0,0,0,0\nrigidbody,0,0.00,Bat,4,0,0\n\
         frame,1,0.01,1,4,4,5,7,0,0,0,1,0,0,0,1,9,9,9,1,Marker\n",
    );
    let points =
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(frame, joint)| take.bodies[0].point(frame, joint).map(|point| point.z));
    assert_eq!((points, take.reading.fps), ([Some(6.0), Some(3.0), Some(7.0), None], 100.0));
}

#[test]
fn vicon_sections_are_searched_for_the_trajectories() {
    let devices = "Devices\n1000\n,,Plate - Force,,,Plate - CoP,,\nFrame,Sub Frame,Fx,Fy,Fz,Cx,Cy,Cz\n,,N,N,N,mm,mm,mm\n1,0,3.5,2.5,700,20,30,0\n";
    let header = format!(
        "Trajectories\n120\n,,{},Anna:KneeAngles,,\nFrame,Sub Frame,{},X,Y,Z\n,,{},deg,deg,deg\n",
        labels(|name| format!("Anna:{name},,")),
        labels(|_| "X,Y,Z".into()),
        labels(|_| "mm,mm,mm".into()),
    );
    let body = rows(|frame| format!("{},0,", frame + 700), lab_xyz).replace('\n', ",10,20,30\n");
    let take = read(format!("{devices}\n{header}{body}"));
    assert_is_the_walk(&take);
    assert_eq!((take.reading.fps, take.reading.up, take.reading.unit), (120.0, Up::Z, Unit::Millimetres));
}

#[test]
fn a_table_after_the_frames_is_left_with_a_warning() {
    let take = read(timed_table() + "\nCameras\nname,X,Y,Z\nleft,1,2,3\n");
    assert_eq!(
        (take.frame_count(), take.warnings),
        (FRAMES, vec!["line 44: another table starts here, and is not read".into()])
    );
}

#[test]
fn motive_gives_its_bones_and_not_their_rotations_or_markers() {
    let row = |caption: &str, cell: &dyn Fn(&str) -> String, marker: &str| {
        format!(",{caption},{},{marker},{marker},{marker}\n", labels(|name| vec![cell(name); 7].join(",")))
    };
    let file = [
        "Format Version,1.25,Capture Frame Rate,240,Export Frame Rate,25,Length Units,Meters\n\n".to_owned(),
        row("Type", &|_| "Bone".into(), "Marker"),
        row("Name", &|name| format!("Anna:{name}"), "Anna:Head"),
        row("Parent", &|name| if name == "SpineBase" { "Root" } else { "Anna:SpineBase" }.into(), ""),
        format!(",,{},Position,Position,Position\n", labels(|_| "Rotation,".repeat(4) + "Position,Position,Position")),
        format!("Frame,Time (Seconds),{},X,Y,Z\n", labels(|_| "X,Y,Z,W,X,Y,Z".into())),
        rows(|frame| format!("{frame},{},", frame as f64 / 25.0), |point| format!("0,0,0,1,{}", xyz(point)))
            .replace('\n', ",1,2,3\n"),
    ];
    let take = read(file.concat());
    let skeleton = &take.bodies[0].skeleton;
    assert_eq!((skeleton.name.as_str(), skeleton.joints.len(), skeleton.bones.len()), ("hierarchy", 25, 24));
    assert_eq!(
        (take.bodies[0].point(7, HEAD), take.reading.fps, take.warnings.len()),
        (Some(poses()[7][HEAD]), 25.0, 0)
    );
}

#[test]
fn qualisys_lists_its_names_above_bare_numbers() {
    let preamble =
        format!("NO_OF_FRAMES,40\nANALOG_FREQUENCY,2000\nFREQUENCY,100\nMARKER_NAMES,{}\n", labels(str::to_owned));
    let take = read((preamble + &rows(|_| String::new(), lab_xyz)).replace(',', "\t"));
    assert_is_the_walk(&take);
    assert_eq!((take.reading.fps, basis(&take, Topic::Layout)), (100.0, Basis::Declared));
}

#[test]
fn deeplabcut_names_animals_and_parts_in_rows_of_their_own() {
    let take = read(
        "scorer,net,net,net,net,net,net\nindividuals,a,a,a,b,b,b\nbodyparts,nose,nose,nose,nose,nose,nose\n\
         coords,x,y,likelihood,x,y,likelihood\n0,100,200,1,400,300,0\n1,101,200,1,399,300,0\n",
    );
    let body = |index: usize| {
        (take.bodies[index].name.as_str(), take.bodies[index].point(1, 0), take.bodies[index].confidence(1, 0))
    };
    assert_eq!(body(1), ("b", Some(Vec3::new(399.0, -300.0, 0.0)), Some(0.0)));
}

#[test]
fn a_table_of_angles_is_no_take() {
    let file = format!("{}\n{}", labels(|name| format!("{name}Angles_x,{name}Angles_y,{name}Angles_z")), plain_rows());
    assert!(refusal(file).contains("angles"));
}
