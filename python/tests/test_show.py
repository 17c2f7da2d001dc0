"""The window and the notebook."""

import base64
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

import skelplay
from common import DEMO, PATIENCE_S, finish, wait_for


def windows(title):
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    return subprocess.run(search, capture_output=True, text=True).stdout.split()


def gif_of(page):
    return base64.b64decode(re.search(r'src="data:image/gif;base64,([^"]+)"', page)[1])


def seconds_of(gif):
    delays = re.findall(rb"\x21\xf9\x04.(..).\x00\x2c", gif, re.DOTALL)
    return sum(int.from_bytes(delay, "little") for delay in delays) / 100


@pytest.fixture
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.display
def test_the_window_opens_twice_and_returns_when_it_closes(start):
    script = start("""
        for name in ["first", "second"]:
            skelplay.from_array(take.points, name=name).show(paused=True, size=(480, 320))
            print("closed", name)
    """)
    for name in ("first", "second"):
        (window,) = wait_for(lambda name=name: windows(f"{name} - skelplay"))
        assert script.poll() is None
        subprocess.run(["xdotool", "windowfocus", "--sync", window, "key", "Escape"], check=True)
    assert finish(script) == ["closed first", "closed second"]


@pytest.mark.display
def test_the_window_shows_the_take_and_not_its_file(demo, folder):
    for name, take in [("a", demo), ("b", demo), ("c", demo.trim(200))]:
        take.show(screenshot=f"{name}.png", size=(480, 320), paused=True, hide=["hud", "timeline"])
    a, b, c = (path.read_bytes() for path in sorted(folder.iterdir()))
    assert a == b != c


@pytest.mark.display
@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["as a notebook", "as a terminal"])
def test_ctrl_c_closes_the_window(start, send):
    source = """
        try:
            take.show(paused=True, size=(480, 320))
        except KeyboardInterrupt:
            print("interrupted")
    """
    script = start(source)
    wait_for(lambda: windows("skelplay"))
    send(script.pid, signal.SIGINT)
    assert finish(script) == ["interrupted"]
    wait_for(lambda: not windows("skelplay"))


def test_a_script_with_no_display_plays_in_its_terminal(start, no_display):
    reader, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    source = f"""
        import fcntl, os, termios
        fcntl.ioctl({terminal}, termios.TIOCSCTTY)
        os.dup2({terminal}, 1)
        take.show(speed=10, at_end="quit")
        print("returned")
    """
    script, shown = start(source, pass_fds=[terminal]), b""
    os.close(terminal)
    while b"returned" not in shown:
        assert select.select([reader], [], [], PATIENCE_S)[0]
        shown += os.read(reader, 1 << 16)
    assert finish(script) == [] and b"demo-synthetic" in shown
    os.close(reader)


def test_a_script_with_nowhere_to_play_gets_an_error(demo, no_display, capfd):
    with pytest.raises(skelplay.Error, match=r"no display.*take\.render"):
        demo.show()


def test_a_notebook_animates_a_take_with_no_display_and_no_ffmpeg(no_display, folder):
    manager, client = start_new_kernel(startup_timeout=PATIENCE_S, env={**os.environ, "PATH": str(folder)})
    messages = []
    try:
        opening = f"import skelplay; take = skelplay.open({str(DEMO)!r}, to='1s')"
        for cell in (opening, "take", "take.show()", "take.show(take, speed=2, paused=True)"):
            reply = client.execute_interactive(cell, output_hook=messages.append, timeout=PATIENCE_S)
            assert reply["content"]["status"] == "ok", reply["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    pages = [message["content"]["data"]["text/html"] for message in messages if "data" in message["content"]]
    assert [seconds_of(gif_of(page)) for page in pages] == pytest.approx([1, 1, 0.5], abs=0.05)


def test_a_notebook_shows_only_the_start_of_a_long_take(demo):
    page = skelplay.from_array(np.repeat(demo.points[:1], 600, axis=0), fps=1)._repr_html_()
    assert "first 10 s" in page and seconds_of(gif_of(page)) == pytest.approx(10, abs=1.1)


def test_a_name_stays_text_in_a_notebook(demo):
    page = skelplay.from_array(demo.points[:2], name="<script>")._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page
