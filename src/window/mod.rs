//! The player in a window: events in, shapes out. No other code names macroquad.

mod atlas;
mod events;
mod interface;
#[cfg(target_os = "linux")]
mod nudge;
mod painter;
mod panel_painter;
mod panels;
mod picture;
mod player;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;

use macroquad::conf::{Conf, UpdateTrigger};
use macroquad::miniquad::conf::{Conf as WindowConf, LinuxBackend, Platform};

use crate::app::App;
use crate::error::{Error, Result};
use crate::write::Output;
use player::Player;
#[cfg(feature = "internals")]
pub use {painter::Painter, panels::Panels};

/// What desktops know the window by.
const WINDOW_CLASS: &str = "skelplay";

/// Whether the environment names a display. Systems other than Linux always have one.
pub fn has_display() -> bool {
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Plays until the user quits, or saves the first frame as the `screenshot` instead.
pub fn play(app: App, title: String, screenshot: Option<Output>, warn: fn(&str)) -> Result<()> {
    let conf = configuration(title, app.viewer.pixels.as_uvec2().into());
    let (sender, outcomes) = mpsc::channel();
    // The library reports a missing display or OpenGL library by panicking, so panics are quiet until it is open.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let frames = async move {
        panic::set_hook(usual_hook);
        // Any outcome tells that the window has opened.
        _ = sender.send(Ok(()));
        let player = Player::new(app, warn, sender.clone());
        let played = match screenshot {
            Some(output) => player.save_first_frame(output),
            None => player.play().await,
        };
        _ = sender.send(played);
    };
    let ran = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames)));
    match (ran, outcomes.try_iter().reduce(|earlier, later| later.and(earlier))) {
        (Ok(()), played) => played.unwrap_or(Ok(())),
        (Err(panic), Some(_)) => panic::resume_unwind(panic),
        (Err(panic), None) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(opening_error(message.unwrap_or_default()))
        }
    }
}

pub fn configuration(title: String, [width, height]: [u32; 2]) -> Conf {
    let platform = Platform {
        // The library's own fallback from X11 panics where there is no X server.
        linux_backend: if is_set("DISPLAY") { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly },
        linux_wm_class: WINDOW_CLASS,
        blocking_event_loop: true,
        ..Platform::default()
    };
    let miniquad_conf = WindowConf {
        window_title: title,
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        icon: None,
        platform,
        ..WindowConf::default()
    };
    let wake = UpdateTrigger {
        key_down: true,
        mouse_down: true,
        mouse_up: true,
        mouse_wheel: true,
        mouse_motion: true,
        ..Default::default()
    };
    Conf { miniquad_conf, update_on: Some(wake), ..Conf::default() }
}

fn opening_error(panic_message: &str) -> Error {
    let otherwise = "play with --terminal, or draw to a file with `skelplay render`";
    if panic_message.contains("XOpenDisplay") || panic_message.contains("Wayland backend") {
        Error::new("cannot connect to the display").hint(format!("check DISPLAY, or {otherwise}"))
    } else {
        let libraries = "libgl1 libgl1-mesa-dri libx11-6 libxi6 libxkbcommon0";
        Error::new("cannot open a window: OpenGL or an X11 library is missing or does not work")
            .hint(format!("install them (on Debian: apt install {libraries}),\n  or {otherwise}"))
    }
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}
