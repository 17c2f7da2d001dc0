//! The frame of video behind the keypoints.

use super::{Canvas, Scene};

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let Some((footage, take)) = scene.viewer.footage() else { return };
    let plane = footage.plane(&take.recording);
    let Some(corners) = scene.lens.segment(plane.top_left, plane.top_left + plane.across + plane.down) else { return };
    let excuse = match scene.viewer.video_picture() {
        Ok(Some(picture)) => return canvas.image(corners.map(|corner| corner.at), picture),
        Ok(None) => "The video has no frame for this pose".to_owned(),
        Err(error) => error.to_string(),
    };
    let (pen, place) = (scene.muted(13.0), scene.free.centre().with_y(scene.free.max.y - 48.0));
    canvas.text_centred(place, pen, &pen.fit(&excuse, scene.free.size().x));
}
