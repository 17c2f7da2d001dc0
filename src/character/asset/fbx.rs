//! An FBX character, turned into glTF: its nodes, meshes, skins, colour textures and clips.

use std::collections::HashMap;
use std::path::Path;

use glam::{DMat4, Mat4, Vec2};
use serde_json::{Value, json};

use super::document::{Document, append, damaged};
use super::mesh::{Vertex, check_limit, heaviest};
use crate::container::{fbx, read_beside};
use crate::error::Result;
use crate::limits::{MAX_TRIANGLES, MAX_VERTICES};

/// `folder` is where textures that the file does not embed are looked for.
pub fn document(bytes: &[u8], folder: &Path) -> Result<Document> {
    let options = ufbx::LoadOpts {
        // The root takes the change of axes and unit, so that the bones keep their own.
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // glTF has neither transforms for geometry alone nor other ways to inherit scale.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        ..Default::default()
    };
    let scene = fbx::load(bytes, options)?;
    let meshes = || scene.nodes.iter().filter(|node| node.visible).filter_map(|node| Some((node, node.mesh.as_ref()?)));
    check_limit(0, meshes().map(|(_, mesh)| mesh.num_vertices).sum(), MAX_VERTICES, "vertices")?;
    check_limit(0, meshes().map(|(_, mesh)| mesh.num_triangles).sum(), MAX_TRIANGLES, "triangles")?;

    let mut document = Document::new();
    add_nodes(&mut document, &scene);
    let mut textures = HashMap::new();
    scene.materials.iter().for_each(|material| add_material(&mut document, material, folder, &mut textures));
    meshes().for_each(|(node, mesh)| add_mesh(&mut document, node, mesh));
    for clip in &scene.anim_stacks {
        let options = ufbx::BakeOpts { trim_start_time: true, ..Default::default() };
        let baked = ufbx::bake_anim(&scene, &clip.anim, options).map_err(|error| damaged(&*error.description))?;
        add_clip(&mut document, &clip.element.name, &baked);
    }
    Ok(document)
}

/// A file with a clip stands in some frame of it, so the bones are put back into the pose in which the skin was bound.
fn add_nodes(document: &mut Document, scene: &ufbx::Scene) {
    let bound = scene
        .skin_clusters
        .iter()
        .filter_map(|cluster| Some((cluster.bone_node.as_ref()?.element.typed_id, matrix(&cluster.bind_to_world))));
    let (bound, mut world): (HashMap<u32, Mat4>, Vec<Mat4>) = (bound.collect(), Vec::new());
    // Parents come first.
    for node in &scene.nodes {
        let above = node
            .parent
            .as_ref()
            .and_then(|parent| world.get(parent.element.typed_id as usize).copied())
            .unwrap_or_default();
        let local =
            bound.get(&node.element.typed_id).map_or(matrix(&node.node_to_parent), |bound| above.inverse() * *bound);
        let (scale, rotation, translation) = local.to_scale_rotation_translation();
        let mut json = json!({"name": &*node.element.name, "translation": translation, "rotation": rotation.normalize(), "scale": scale});
        node.children.iter().for_each(|child| _ = append(&mut json["children"], child.element.typed_id.into()));
        document.push("nodes", json);
        world.push(above * local);
    }
}

/// `textures` holds what has become of each of the scene's texture files.
fn add_material(
    document: &mut Document,
    material: &ufbx::Material,
    folder: &Path,
    textures: &mut HashMap<u32, Option<usize>>,
) {
    let base = &material.pbr.base_color;
    let texture = base.texture.as_ref().and_then(|texture| texture.file_textures.iter().next());
    let texture = texture
        .and_then(|file| *textures.entry(file.file_index).or_insert_with(|| add_texture(document, file, folder)));
    let mut json =
        json!({"name": &*material.element.name, "doubleSided": true, "pbrMetallicRoughness": {"metallicFactor": 0}});
    // In FBX a texture replaces the colour, where in glTF it is multiplied by it.
    if let Some(index) = texture {
        json["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": index});
    } else if base.has_value {
        let ufbx::Vec4 { x, y, z, .. } = base.value_vec4;
        json["pbrMetallicRoughness"]["baseColorFactor"] = json!([x, y, z, 1.0].map(|part| part.clamp(0.0, 1.0)));
    }
    if material.pbr.opacity.texture.is_some()
        || material.fbx.transparency_color.texture.is_some()
        || material.fbx.transparency_factor.texture.is_some()
    {
        json["alphaMode"] = "MASK".into();
    }
    document.push("materials", json);
}

/// `None` for a file that is missing, or in a format that glTF cannot hold.
fn add_texture(document: &mut Document, texture: &ufbx::Texture, folder: &Path) -> Option<usize> {
    let path = texture.relative_filename.replace('\\', "/");
    // A file often names its texture by a path on the artist's computer, and is shipped with it alongside.
    let name = path.rsplit('/').next()?;
    let embedded = Some(texture.content.to_vec()).filter(|bytes| !bytes.is_empty());
    let beside = || [&path, name, &format!("textures/{name}")].into_iter().find_map(|at| read_beside(folder, at).ok());
    let image = document.push_image(embedded.or_else(beside)?)?;
    let image = document.push("images", image);
    Some(document.push("textures", json!({"source": image})))
}

fn add_mesh(document: &mut Document, node: &ufbx::Node, mesh: &ufbx::Mesh) {
    let skin = mesh.skin_deformers.iter().map(|skin| &**skin).find(|skin| !skin.clusters.is_empty());
    let (mut vertices, mut known) = (Vec::new(), HashMap::new());
    // FBX has a normal and texture coordinates for each corner of a face. Corners that agree share a vertex.
    let mut vertex_at = |corner: u32| {
        let vertex = vertex(mesh, skin, corner as usize);
        let key = (
            mesh.vertex_indices[corner as usize],
            vertex.normal.to_array().map(f32::to_bits),
            vertex.uv.to_array().map(f32::to_bits),
        );
        *known.entry(key).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let (mut primitives, mut corners) = (Vec::new(), Vec::new());
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let mut triangles = Vec::new();
        for &face in &part.face_indices {
            let count = ufbx::triangulate_face_vec(&mut corners, mesh, mesh.faces[face as usize]) as usize;
            triangles.extend(corners.as_chunks::<3>().0.iter().take(count).map(|corners| corners.map(&mut vertex_at)));
        }
        let mut primitive = json!({"indices": document.push_triangles(&triangles)});
        if let Some(material) = node.materials.get(part.index as usize) {
            primitive["material"] = material.element.typed_id.into();
        }
        primitives.push(primitive);
    }
    if primitives.is_empty() {
        return;
    }
    let attributes = document.push_vertices(&vertices);
    primitives.iter_mut().for_each(|primitive| primitive["attributes"] = attributes.clone());
    let at = node.element.typed_id as usize;
    document.json["nodes"][at]["mesh"] =
        document.push("meshes", json!({"name": &*mesh.element.name, "primitives": primitives})).into();
    if let Some(skin) = skin {
        let joints: Vec<u32> = skin
            .clusters
            .iter()
            .map(|cluster| cluster.bone_node.as_ref().map_or(0, |bone| bone.element.typed_id))
            .collect();
        let unbinds: Vec<_> =
            skin.clusters.iter().map(|cluster| matrix(&cluster.geometry_to_bone).to_cols_array()).collect();
        let skin = json!({"joints": joints, "inverseBindMatrices": document.push_floats(&unbinds)});
        document.json["nodes"][at]["skin"] = document.push("skins", skin).into();
    }
}

fn vertex(mesh: &ufbx::Mesh, skin: Option<&ufbx::SkinDeformer>, corner: usize) -> Vertex {
    let weights = skin.map(|skin| {
        let own = skin.vertices.get(mesh.vertex_indices[corner] as usize);
        let own =
            own.map_or(&[][..], |own| &skin.weights.as_ref()[own.weight_begin as usize..][..own.num_weights as usize]);
        let weights = heaviest(own.iter().map(|weight| (weight.cluster_index, weight.weight as f32)));
        weights.unwrap_or([1.0, 0.0, 0.0, 0.0].map(|weight| (0, weight)))
    });
    let uv = if mesh.vertex_uv.exists { mesh.vertex_uv[corner] } else { ufbx::Vec2::default() };
    Vertex {
        position: vector(mesh.vertex_position[corner]).into(),
        normal: vector(mesh.vertex_normal[corner]).into(),
        // FBX counts from the bottom of a picture.
        uv: Vec2::new(uv.x as f32, 1.0 - uv.y as f32),
        weights: weights.unwrap_or_default(),
        ..Vertex::default()
    }
}

fn add_clip(document: &mut Document, name: &str, baked: &ufbx::BakedAnim) {
    fn sampler<const N: usize>(document: &mut Document, keys: impl Iterator<Item = (f64, [f32; N])>) -> Option<Value> {
        let mut keys: Vec<_> = keys.filter(|(time, _)| *time >= 0.0).map(|(time, key)| ([time as f32], key)).collect();
        keys.dedup_by_key(|(time, _)| *time);
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        (!times.is_empty())
            .then(|| json!({"input": document.push_bounded(&times), "output": document.push_floats(&values)}))
    }
    let mut clip = json!({"name": name});
    for node in &baked.nodes {
        let [moves, scales] = [&node.translation_keys, &node.scale_keys]
            .map(|keys| sampler(document, keys.iter().map(|key| (key.time, vector(key.value)))));
        let turns = sampler(document, node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))));
        for (path, sampler) in [("translation", moves), ("rotation", turns), ("scale", scales)] {
            if let Some(sampler) = sampler.map(|sampler| append(&mut clip["samplers"], sampler)) {
                append(
                    &mut clip["channels"],
                    json!({"sampler": sampler, "target": {"node": node.typed_id, "path": path}}),
                );
            }
        }
    }
    if clip.get("channels").is_some() {
        document.push("animations", clip);
    }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> [f32; 3] {
    [x, y, z].map(|part| part as f32)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    [x, y, z, w].map(|part| part as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}
