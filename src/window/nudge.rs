//! Keeps the library's event loop on X11 from sleeping through events that need a redraw.
//!
//! While no redraw is scheduled, miniquad 0.4 reads the events that are queued and then waits for one more before
//! it acts on any. A click that comes in one burst with a move would wait for the next input. It also ignores the
//! event that says a covered window has come back into view. A second connection supplies what is lacking.

use std::error::Error;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::properties::WmClass;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, BUTTON_PRESS_EVENT, ButtonPressEvent, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt,
    EventMask, Window,
};

use super::WINDOW_CLASS;

/// The longest that input can be held up. A nudge causes no redraw, so it costs next to nothing.
const INTERVAL: Duration = Duration::from_millis(30);
/// Nudges after the last redraw or input. Then they stop, so that an idle window uses no processor time at all.
const NUDGES: usize = 100;
/// Window managers wrap a window in up to this many frames.
const MOST_FRAMES: usize = 3;
/// The sideways turn of a wheel, which makes the library redraw and means nothing to the viewer.
const IDLE_BUTTON: u8 = 6;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Call it once the window is open, and send word after each redraw, during which events may have queued up.
pub fn start() -> SyncSender<()> {
    let (sender, activity) = mpsc::sync_channel(1);
    let waker = sender.clone();
    // The player works without nudges, so a failure is not worth a message.
    thread::spawn(move || _ = run(&waker, activity));
    sender
}

fn run(waker: &SyncSender<()>, activity: Receiver<()>) -> Outcome<()> {
    let (connection, screen) = x11rb::connect(None)?;
    // The library does not tell which window is its own. Another player's ignores nudges just the same.
    let windows = players_under(&connection, connection.setup().roots[screen].root, MOST_FRAMES)?;
    let input = EventMask::POINTER_MOTION | EventMask::KEY_PRESS | EventMask::KEY_RELEASE;
    let watched = input | EventMask::EXPOSURE | EventMask::STRUCTURE_NOTIFY | EventMask::FOCUS_CHANGE;
    for &window in &windows {
        connection.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(watched))?;
    }
    thread::scope(|scope| {
        scope.spawn(|| _ = nudge(&connection, &windows, activity));
        watch(&connection, waker)
    })
}

fn watch(connection: &impl Connection, waker: &SyncSender<()>) -> Outcome<()> {
    loop {
        connection.flush()?;
        if let Event::Expose(exposed) = connection.wait_for_event()? {
            let (response_type, event) = (BUTTON_PRESS_EVENT, exposed.window);
            let press = ButtonPressEvent { response_type, event, detail: IDLE_BUTTON, ..Default::default() };
            connection.send_event(false, exposed.window, EventMask::NO_EVENT, press)?;
        }
        _ = waker.try_send(());
    }
}

fn nudge(connection: &impl Connection, windows: &[Window], activity: Receiver<()>) -> Outcome<()> {
    let mut owed = 0;
    loop {
        if owed == 0 {
            activity.recv()?;
        }
        owed = if owed == 0 || activity.try_recv().is_ok() { NUDGES } else { owed - 1 };
        thread::sleep(INTERVAL);
        for &window in windows {
            // Unchecked, the error about another player's closed window would come as an event, and wake this again.
            let nothing = ClientMessageEvent::new(32, window, AtomEnum::NOTICE, [0_u32; 5]);
            connection.send_event(false, window, EventMask::NO_EVENT, nothing)?.ignore_error();
        }
        connection.flush()?;
    }
}

/// Windows come and go during the search, and one that has gone is no player.
fn players_under(connection: &impl Connection, parent: Window, frames: usize) -> Outcome<Vec<Window>> {
    let mut players = Vec::new();
    for window in connection.query_tree(parent)?.reply()?.children {
        let class = WmClass::get(connection, window)?.reply().unwrap_or_default();
        if class.is_some_and(|class| class.class() == WINDOW_CLASS.as_bytes()) {
            players.push(window);
        } else if frames > 0 {
            players.extend(players_under(connection, window, frames - 1).unwrap_or_default());
        }
    }
    Ok(players)
}
