//! The skeletons that a signature keeps, so that a written take reopens with the same bodies, bones and roles.
//!
//! A body is one word, such as `kinect2/25` or `links/4/markers/bones:0-1+1~2/roles:0.left.knee/virtual:3`. It gives
//! only what differs from the preset of that name, or else from what the joints' names tell.

use itertools::Itertools;

use super::bodies::Group;
use super::{presets, skeleton_file};
use crate::body::names;
use crate::model::{Body, Bone, INFERRED, Joint, Recording, Skeleton, SkeletonKind, without_prefix};

/// A joint that the tracker guessed in this share of its frames reopens as a guessed one, like legs under a desk.
const ALWAYS_GUESSED_SHARE: f32 = 0.95;

/// The words for a take. They start with a checksum of the joints' names, since the joints' numbers no longer apply if
/// someone moves or renames columns.
pub fn spell_all(take: &Recording) -> String {
    let names = take.bodies.iter().flat_map(|body| &body.skeleton.joints).map(|joint| &joint.name);
    format!("names={}", checksum(names)) + &take.bodies.iter().map(|body| format!(" body={}", spell(body))).join("")
}

/// Each body of a file with these names, unless they are not the names that were written.
pub fn restore(words: &str, names: &[String]) -> Option<Vec<Group>> {
    let values = |key| words.split(' ').filter_map(move |word| word.strip_prefix(key));
    let (has_several, mut restored, mut first) = (values("body=").count() > 1, Vec::new(), 0_usize);
    for word in values("body=") {
        let end = first.checked_add(word.split('/').nth(1)?.parse().ok().filter(|&count| count > 0)?)?;
        let mut group = Group::of("", first..end, names.get(..end)?);
        if has_several {
            group.take_name_from_prefix();
        }
        restored.push(parse(word, group)?);
        first = end;
    }
    (first == names.len() && checksum(names.iter()) == values("names=").next()?).then_some(restored)
}

/// Counts only letters and digits, since each format has its own way to make a name safe.
fn checksum<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let mut crc = flate2::Crc::new();
    for name in names {
        let letters = without_prefix(name).bytes().filter(u8::is_ascii_alphanumeric);
        crc.update(&letters.chain([b',']).collect::<Vec<_>>());
    }
    format!("{:08x}", crc.sum())
}

/// What a body's word stands for before its details.
fn base(name: &str, joint_names: &[String]) -> Skeleton {
    match presets::find(name).filter(|preset| preset.joints.len() == joint_names.len()) {
        Some(preset) => preset.renamed(joint_names),
        None => Skeleton { name: name.into(), joints: names::joints_named(joint_names), ..Skeleton::default() },
    }
}

fn spell(body: &Body) -> String {
    let skeleton = &body.skeleton;
    let name = skeleton.name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let base = base(&name, &skeleton.joints.iter().map(|joint| joint.name.clone()).collect::<Vec<_>>());
    let mut word = format!("{name}/{}", skeleton.joints.len());
    if skeleton.kind == SkeletonKind::Markers {
        word += "/markers";
    }
    let mut list = |key: &str, items: String| word += &format!("/{key}:{items}");
    if skeleton.bones != base.bones {
        let bone = |&Bone { ends: [a, b], rigid }: &Bone| format!("{a}{}{b}", if rigid { '-' } else { '~' });
        list("bones", skeleton.bones.iter().map(bone).join("+"));
    }
    if skeleton.joints != base.joints {
        let changed = skeleton.joints.iter().enumerate().filter(|&(index, joint)| *joint != base.joints[index]);
        let role = |(index, Joint { side, role, .. }): (usize, &Joint)| {
            format!("{index}.{side:?}{}", role.map(|role| format!(".{role:?}")).unwrap_or_default()).to_lowercase()
        };
        list("roles", changed.map(role).join("+"));
    }
    let mut guessed = (0..body.joint_count()).filter(|&joint| body.has_confidences() && is_always_guessed(body, joint));
    let marked = [("virtual", skeleton.virtual_points.iter().join("+")), ("guessed", guessed.join("+"))];
    marked.into_iter().filter(|(_, joints)| !joints.is_empty()).for_each(|(key, joints)| list(key, joints));
    word
}

fn is_always_guessed(body: &Body, joint: usize) -> bool {
    let present = body.frames().filter(|&frame| body.point(frame, joint).is_some());
    let guessed = present.clone().filter(|&frame| body.is_guessed(frame, joint)).count();
    guessed as f32 > ALWAYS_GUESSED_SHARE * present.count() as f32
}

/// Adds what a body's word tells to its points.
fn parse(word: &str, mut group: Group) -> Option<Group> {
    let mut details = word.split('/');
    let mut skeleton = base(details.next()?, &group.joints);
    let index = |text: &str| text.parse().ok().filter(|&index: &usize| index < group.joints.len());
    for detail in details {
        let (key, items) = detail.split_once(':').unwrap_or((detail, ""));
        let items = items.split_terminator('+');
        match key {
            "markers" => skeleton.kind = SkeletonKind::Markers,
            "virtual" => skeleton.virtual_points = items.map(index).collect::<Option<_>>()?,
            "guessed" => {
                for joint in items.map(index) {
                    group.usual_confidences.resize(group.joints.len(), 1.0);
                    group.usual_confidences[joint?] = INFERRED;
                }
            }
            "bones" => {
                let bone = |item: &str| {
                    let (a, b) = item.split_once(['-', '~'])?;
                    Some(Bone { ends: [index(a)?, index(b)?], rigid: item.contains('-') })
                };
                skeleton.bones = items.map(bone).collect::<Option<_>>()?;
            }
            "roles" => {
                for item in items {
                    let (joint, role) = item.split_once('.')?;
                    skeleton_file::set_role(&mut skeleton.joints[index(joint)?], &role.replace('.', " ")).ok()?;
                }
            }
            _ => {}
        }
    }
    Some(Group { stored: Some(skeleton), ..group })
}
