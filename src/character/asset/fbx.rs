//! An FBX character, turned into glTF: its nodes, meshes, skins, colour textures and clips.

use std::collections::HashMap;
use std::path::Path;

use glam::{Affine3A, Vec2};
use itertools::Itertools;
use serde_json::{Value, json};

use super::document::Target;
use super::mesh::{Vertex, check_size, heaviest};
use crate::container::fbx::{index, load, matrix, quaternion, vector};
use crate::container::gltf::{Document, Property};
use crate::container::guard::damaged;
use crate::container::read_beside;
use crate::error::Result;
use crate::limits::{MAX_TRIANGLES, MAX_VERTICES};

/// `folder` is where textures that the file does not embed are looked for.
pub fn document(bytes: &[u8], folder: &Path) -> Result<Document> {
    let options = ufbx::LoadOpts {
        // glTF has no transforms for geometry alone.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        generate_missing_normals: true,
        ..Default::default()
    };
    let scene = load(bytes, options)?;
    let meshes = || scene.nodes.iter().filter(|node| node.visible).filter_map(|node| Some((node, node.mesh.as_ref()?)));
    check_size(meshes().map(|(_, mesh)| mesh.num_vertices).sum(), MAX_VERTICES, "vertices")?;
    check_size(meshes().map(|(_, mesh)| mesh.num_triangles).sum(), MAX_TRIANGLES, "triangles")?;

    let mut document = Document::new();
    add_nodes(&mut document, &scene);
    let mut textures = HashMap::new();
    for material in &scene.materials {
        let file = material.pbr.base_color.texture.as_ref().and_then(|texture| texture.file_textures.iter().next());
        let texture = file
            .map(|file| textures.entry(file.file_index).or_insert_with(|| add_texture(&mut document, file, folder)));
        document.push("materials", self::material(material, texture.and_then(|known| *known)));
    }
    meshes().for_each(|(node, mesh)| add_mesh(&mut document, node, mesh));
    for clip in &scene.anim_stacks {
        let options = ufbx::BakeOpts { trim_start_time: true, ..Default::default() };
        let baked =
            ufbx::bake_anim(&scene, &clip.anim, options).map_err(|error| damaged("FBX", &*error.description))?;
        add_clip(&mut document, &clip.element.name, &baked);
    }
    Ok(document)
}

/// A file with a clip stands in some frame of it, so the bones are put back into the pose in which the skin was bound.
fn add_nodes(document: &mut Document, scene: &ufbx::Scene) {
    let bound = |own: &ufbx::SkinCluster| Some((index(own.bone_node.as_ref()?), matrix(&own.bind_to_world)));
    let bound: HashMap<usize, Affine3A> = (&scene.skin_clusters).into_iter().filter_map(bound).collect();
    let mut world: Vec<Affine3A> = Vec::new();
    // Parents come first.
    for node in &scene.nodes {
        let parent = node.parent.as_deref().map(index).filter(|&parent| parent < world.len());
        let above = parent.map(|parent| world[parent]).unwrap_or_default();
        let local = bound.get(&index(node)).map_or(matrix(&node.node_to_parent), |bound| above.inverse() * *bound);
        document.push_node(&node.element.name, parent, local.into());
        world.push(above * local);
    }
}

fn material(ufbx::Material { element, pbr, fbx, .. }: &ufbx::Material, texture: Option<usize>) -> Value {
    let mut surface = json!({"metallicFactor": 0});
    // In FBX a texture replaces the colour, where in glTF it is multiplied by it.
    if let Some(index) = texture {
        surface["baseColorTexture"] = json!({"index": index});
    } else if pbr.base_color.has_value {
        let ufbx::Vec4 { x, y, z, .. } = pbr.base_color.value_vec4;
        surface["baseColorFactor"] = json!([x, y, z, 1.0].map(|part| part.clamp(0.0, 1.0)));
    }
    let mut json = json!({"name": &*element.name, "doubleSided": true, "pbrMetallicRoughness": surface});
    if [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].iter().any(|map| map.texture.is_some()) {
        json["alphaMode"] = "MASK".into();
    }
    json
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
        let looks = (vertex.normal.to_array().map(f32::to_bits), vertex.uv.to_array().map(f32::to_bits));
        *known.entry((mesh.vertex_indices[corner as usize], looks)).or_insert_with(|| {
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
    let json = json!({"name": &*mesh.element.name, "primitives": primitives});
    document.json["nodes"][index(node)]["mesh"] = document.push("meshes", json).into();
    if let Some(skin) = skin {
        let bones =
            skin.clusters.iter().map(|own| (own.bone_node.as_deref().map_or(0, index), matrix(&own.geometry_to_bone)));
        document.json["nodes"][index(node)]["skin"] = document.push_skin(&mesh.element.name, bones).into();
    }
}

fn vertex(mesh: &ufbx::Mesh, skin: Option<&ufbx::SkinDeformer>, corner: usize) -> Vertex {
    let weights = skin.map(|skin| {
        let own = skin.vertices.get(mesh.vertex_indices[corner] as usize).into_iter();
        let own = own.flat_map(|own| &skin.weights.as_ref()[own.weight_begin as usize..][..own.num_weights as usize]);
        heaviest(own.map(|weight| (weight.cluster_index, weight.weight as f32)))
            .unwrap_or(Vertex::carried_by(0).weights)
    });
    let uv = if mesh.vertex_uv.exists { mesh.vertex_uv[corner] } else { ufbx::Vec2::default() };
    // FBX counts from the bottom of a picture.
    let uv = Vec2::new(uv.x as f32, 1.0 - uv.y as f32);
    let [position, normal] = [mesh.vertex_position[corner], mesh.vertex_normal[corner]].map(vector);
    Vertex { position, normal, uv, weights: weights.unwrap_or_default(), ..Vertex::default() }
}

fn add_clip(document: &mut Document, name: &str, baked: &ufbx::BakedAnim) {
    let mut clip = json!({"name": name});
    for own in &baked.nodes {
        let node = own.typed_id as usize;
        let vectors =
            |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).to_array())).collect();
        let turns = own.rotation_keys.iter().map(|key| (key.time, quaternion(key.value).to_array())).collect();
        add_keys(document, &mut clip, (node, Property::Translation), vectors(&own.translation_keys));
        add_keys(document, &mut clip, (node, Property::Rotation), turns);
        add_keys(document, &mut clip, (node, Property::Scale), vectors(&own.scale_keys));
    }
    if clip.get("channels").is_some() {
        document.push("animations", clip);
    }
}

fn add_keys<const N: usize>(document: &mut Document, clip: &mut Value, target: Target, keys: Vec<(f64, [f32; N])>) {
    let keys = keys.into_iter().filter(|(time, _)| *time >= 0.0).map(|(time, key)| ([time as f32], key));
    let (times, values): (Vec<_>, Vec<_>) = keys.dedup_by(|a, b| a.0 == b.0).unzip();
    if !times.is_empty() {
        let times = document.push_bounded(&times);
        document.push_channel(clip, target, times, &values);
    }
}
