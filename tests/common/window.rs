//! Driving the real window on an X display, with xdotool and ImageMagick's `import`.

use std::process::Command;

use super::{Picture, Running, stdout_of, wait_for};

/// The program with its window open. Only one may be open at a time.
pub struct Window {
    /// The program.
    pub program: Running,
    id: String,
}

impl Window {
    /// Starts the program, waits for its window and gives it the keyboard.
    pub fn open(command: &mut Command) -> Self {
        let mut program = Running(command.spawn().unwrap());
        let id = wait_for("the window", || {
            assert_eq!(program.0.try_wait().unwrap(), None, "the program ended");
            let found = Command::new("xdotool").args(["search", "--onlyvisible", "--name", "skelplay"]).output();
            String::from_utf8(found.unwrap().stdout).unwrap().lines().next().map(str::to_owned)
        });
        let window = Self { program, id };
        window.xdotool("windowfocus --sync WINDOW");
        window
    }

    /// Runs xdotool commands, in which `WINDOW` stands for this window: `mousemove --window WINDOW 5 5 click 1`.
    pub fn xdotool(&self, commands: &str) -> String {
        stdout_of(Command::new("xdotool").args(commands.replace("WINDOW", &self.id).split(' ')))
    }

    /// Asks it to close, as the button in its title bar does.
    #[cfg(all(target_os = "linux", feature = "window"))]
    pub fn close(&self) {
        use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};
        let ((connection, _), id) = (x11rb::connect(None).unwrap(), self.id.parse::<u32>().unwrap());
        let atom = |name: &str| connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let request = ClientMessageEvent::new(32, id, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        connection.send_event(false, id, EventMask::NO_EVENT, request).unwrap().check().unwrap();
    }

    /// What the screen shows of the window now.
    pub fn picture(&self) -> Picture {
        let capture = ["-silent", "-window", &self.id, "-quality", "10", "png24:-"];
        Picture::from_png(&Command::new("import").args(capture).output().unwrap().stdout)
    }
}
