//! The terminal player, in a tmux server of the test's own.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use crate::common::{Folder, SKELPLAY, demo_rows, stdout_of, wait_for};

struct Terminal(Folder);

impl Terminal {
    /// Runs a shell command with no display, and then says whether the terminal's settings are as they were.
    fn run(folder: Folder, command: &str) -> Self {
        let report = r#"echo "status $?"; [ "$(stty -g)" = "$before" ] && echo restored; exec cat"#;
        folder.write("run.sh", format!("unset DISPLAY WAYLAND_DISPLAY; before=$(stty -g); {command}; {report}"));
        let terminal = Self(folder);
        terminal.tmux("new-session -d -x 100 -y 30 sh run.sh");
        terminal
    }

    fn command(&self, words: &str) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"]).args(words.split(' ')).current_dir(self.0.path(""));
        tmux.env("SKELPLAY", SKELPLAY).env_remove("NO_COLOR");
        tmux
    }

    fn tmux(&self, words: &str) -> String {
        stdout_of(&mut self.command(words))
    }

    fn press(&self, keys: &str) {
        self.tmux(&format!("send-keys {keys}"));
    }

    fn screen(&self) -> String {
        self.tmux("capture-pane -p")
    }

    #[track_caller]
    fn wait_for(&self, text: &str) -> String {
        wait_for(text, || Some(self.screen()).filter(|screen| screen.contains(text)))
    }

    #[track_caller]
    fn assert_restored(&self, status: u8) {
        assert!(self.wait_for("restored").contains(&format!("status {status}\n")));
        assert_eq!(self.tmux("display -p #{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}"), "0011\n");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.command("kill-server").status();
    }
}

fn dots(screen: &str) -> String {
    screen.chars().filter(|character| ('\u{2801}'..='\u{28ff}').contains(character)).collect()
}

#[test]
#[ignore = "needs tmux"]
fn with_no_display_the_demo_plays_in_colour_and_obeys_the_keys() {
    let terminal = Terminal::run(Folder::default(), "$SKELPLAY --paused --frame 100");
    terminal.wait_for("frame 100 ");
    terminal.press("Right Right S-Right Left");
    let stepped = dots(&terminal.wait_for("frame 131 "));
    assert!(stepped.chars().count() > 50 && terminal.tmux("capture-pane -p -e").contains("\u{1b}[38;"));

    terminal.press("x x x x");
    wait_for("the view to turn", || (dots(&terminal.screen()) != stepped).then_some(()));
    terminal.press("Space");
    terminal.wait_for("frame 2");
    terminal.press("h");
    terminal.wait_for("pause or play");
    terminal.press("h Escape");
    terminal.assert_restored(0);
}

#[test]
#[ignore = "needs tmux"]
fn keys_work_while_standard_input_is_a_live_pipe() {
    let (folder, (header, rows)) = (Folder::default(), demo_rows());
    stdout_of(Command::new("mkfifo").arg(folder.path("pipe")));
    let terminal = Terminal::run(folder, "$SKELPLAY - <pipe");
    let mut pipe = File::create(terminal.0.path("pipe")).unwrap();
    let mut send = |text: &str| pipe.write_all(text.as_bytes()).unwrap();
    terminal.wait_for("Waiting for rows");

    send(&(header + &rows[..120].concat()));
    assert!(terminal.wait_for("frame 119 / 119").contains("LIVE"));
    terminal.press("Space");
    terminal.wait_for("End rejoins");
    let (first_half, second_half) = rows[150].split_at(200);
    send(&(rows[120..150].concat() + first_half));
    terminal.wait_for("frame 119 / 149");
    terminal.press("End");
    terminal.wait_for("frame 149 / 149");
    send(second_half);
    terminal.wait_for("frame 150 / 150");

    terminal.press("C-c");
    terminal.assert_restored(0);
}

#[test]
#[ignore = "needs tmux and Python"]
fn the_manuals_tracker_plays_live_with_no_flags() {
    let manual = include_str!("../docs/live.md");
    let folder = Folder::default();
    folder.write("tracker.py", manual.split("```").find_map(|block| block.strip_prefix("python")).unwrap());
    let terminal = Terminal::run(folder, "python3 tracker.py | $SKELPLAY -");
    let screen = terminal.wait_for("13 joints · +y up, m");
    assert!(screen.contains("LIVE") && !screen.contains("Unsure"), "{screen}");
}

#[test]
#[ignore = "needs tmux"]
fn it_follows_a_resize_and_a_signal_restores_the_terminal() {
    let terminal = Terminal::run(Folder::default(), r#"sh -c 'echo $$ >pid; exec $SKELPLAY --terminal'"#);
    terminal.wait_for("Esc quit");
    terminal.tmux("resize-window -x 150 -y 50");
    wait_for("the hints to move to the last row", || terminal.screen().lines().nth(49)?.find("Esc quit"));
    let pid = fs::read_to_string(terminal.0.path("pid")).unwrap();
    stdout_of(Command::new("sh").args(["-c", &format!("kill {pid}")]));
    terminal.assert_restored(130);
}

#[test]
#[ignore = "needs tmux"]
fn an_error_is_left_on_the_restored_screen() {
    let terminal = Terminal::run(Folder::default(), "until [ -e go ]; do sleep 0.02; done | $SKELPLAY -");
    terminal.wait_for("Waiting for rows");
    terminal.0.write("go", "");
    terminal.assert_restored(2);
    assert!(terminal.screen().contains("error: standard input"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_neither_a_display_nor_a_terminal_the_error_names_render() {
    let folder = Folder::default();
    let message = crate::common::error_of(folder.skelplay(&[]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    assert!(message.contains("skelplay render"), "{message}");
}
