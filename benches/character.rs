//! Playing a textured character of 50,000 triangles at 1080 x 720: in memory, and in a real window if there is a display.
//!
//! `LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -a -s '-screen 0 1280x1024x24' cargo bench --features internals --bench character`

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3Swizzles;
use macroquad::Window;
use macroquad::window::next_frame;
use serde_json::json;
use skelplay::internals::character::{Character, Humanoid, Puppet, Triangle};
use skelplay::internals::export::{Raster, write_png};
use skelplay::internals::viewer::{ViewOptions, Viewer};
use skelplay::internals::{demo, scene, window};

const TRIANGLES: usize = 50_000;
const TEXTURE_SIDE: u32 = 2048;
/// The whole demo, in which the camera both stands and follows.
const FRAMES: usize = 360;

fn main() {
    let mut viewer = Viewer::new(vec![demo::recording()], ViewOptions::default()).unwrap();
    viewer.set_character(Some(Arc::new(Puppet::new(Humanoid::new(character()).unwrap()).unwrap())));
    let [width, height] = viewer.pixels.as_uvec2().to_array();
    let mut raster = Raster::of(&scene::draw(&viewer));
    let mut frame_of = move |frame| {
        viewer.seek_frame(frame);
        scene::draw(&viewer)
    };
    let seconds = (0..FRAMES).map(|frame| {
        let start = Instant::now();
        raster.paint(&frame_of(frame));
        start.elapsed().as_secs_f64()
    });
    report("in memory", seconds.collect());

    if std::env::var_os("DISPLAY").is_none() {
        return println!("in a window: skipped, since there is no display");
    }
    let area = egui::Rect::from_x_y_ranges(0.0..=width as f32, 0.0..=height as f32);
    Window::from_config(window::configuration("skelplay".into(), [width, height]), async move {
        let (mut painter, mut seconds) = (window::Painter::new(), Vec::new());
        for frame in 0..FRAMES {
            let start = Instant::now();
            painter.paint(&frame_of(frame), area);
            macroquad::miniquad::window::schedule_update();
            next_frame().await;
            seconds.push(start.elapsed().as_secs_f64());
        }
        report("in a window", seconds);
    });
}

fn report(place: &str, mut seconds: Vec<f64>) {
    seconds.sort_by(f64::total_cmp);
    let (rate, slow_ms) = (FRAMES as f64 / seconds.iter().sum::<f64>(), 1e3 * seconds[FRAMES * 95 / 100]);
    println!("{place}: {rate:.0} frames a second, and 95% of frames within {slow_ms:.1} ms");
}

/// The mannequin with a texture, drawn from both sides, and with its triangles split until there are enough.
fn character() -> Character {
    let mut document = Character::mannequin().document;
    let pixels: Vec<u8> = (0..TEXTURE_SIDE * TEXTURE_SIDE).flat_map(|at| (at * 37).to_le_bytes()).collect();
    let mut file = Vec::new();
    write_png(&mut file, TEXTURE_SIDE, TEXTURE_SIDE, &pixels).unwrap();
    document.json["images"] = json!([{"bufferView": document.push_view(file)}]);
    document.json["textures"] = json!([{"source": 0}]);
    for material in document.json["materials"].as_array_mut().unwrap() {
        *material = json!({"doubleSided": true, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    }
    let mut character = Character::new("textured", document).unwrap();
    let mesh = &mut character.mesh;
    mesh.vertices.iter_mut().for_each(|vertex| vertex.uv = vertex.position.xy() / 2.0);
    for index in 0..TRIANGLES - mesh.triangles.len() {
        let Triangle { corners: [a, b, c], material } = mesh.triangles[index];
        let (mut middle, other, new) =
            (mesh.vertices[a as usize], mesh.vertices[b as usize], mesh.vertices.len() as u32);
        middle.position = middle.position.midpoint(other.position);
        mesh.vertices.push(middle);
        mesh.triangles[index].corners = [c, a, new];
        mesh.triangles.push(Triangle { corners: [b, c, new], material });
    }
    character
}
