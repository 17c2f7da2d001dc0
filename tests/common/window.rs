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

    /// What the screen shows of the window now.
    pub fn picture(&self) -> Picture {
        let capture = ["-silent", "-window", &self.id, "-quality", "10", "png24:-"];
        Picture::from_png(&Command::new("import").args(capture).output().unwrap().stdout)
    }
}
