"""A class on the loopback address: students who speak the browser's protocol and keep moving sliders.

`python -m tests.benchmarks.room 600` runs each case for ten minutes, to see whether memory stays flat.
`python -m tests.benchmarks.room waves` sends waves of visitors to the heaviest run that is allowed.
"""

import asyncio
import json
import struct
import sys
import time

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from explorer.app import PAGES
from tests.browser.server import Server

PAUSE_SECONDS = (2, 6)
FIRST_POLL, POLL, SLOWEST_POLL = 0.06, 0.25, 1.0
HEAVIEST = "workbench&data=blobs&rows=2000&distance=both&decay=exponential"


class Student:
    def __init__(self, socket, scene, seed):
        self.socket, self.rng = socket, np.random.default_rng(seed)
        self.link, self.id, self.widget = f"scene={scene}", 0, None

    async def ask(self, changes=()):
        message = BackMsg()
        message.rerun_script.query_string = self.link
        if self.widget:
            self.id += 1
            request = {"id": self.id, "link": self.link, "changes": list(changes), "opening": False}
            message.rerun_script.widget_states.widgets.add(
                id=self.widget, json_value=json.dumps({"request": request})
            )
        await self.socket.send(message.SerializeToString())
        async for data in self.socket:
            delta = ForwardMsg.FromString(data).delta
            if payload := delta.new_element.bidi_component.bytes:
                self.widget = delta.new_element.bidi_component.id
                self.reply = json.loads(payload[4 : 4 + struct.unpack_from("<I", payload)[0]])
                assert "error" not in self.reply, self.reply["error"]
                self.link = self.reply["link"]
                return

    def change(self):
        """One of the page's sliders, to somewhere near where it opened; or else a new seed."""
        shown = json.dumps(self.reply["view"]["controls"])
        sliders = [
            (n, s) for n, s in self.opened.items() if s["kind"] in ("number", "seed") and f'"{n}"' in shown
        ]
        if not sliders:
            return []
        name, slider = sliders[self.rng.integers(len(sliders))]
        if slider["kind"] == "seed":
            return [(name, int(self.rng.integers(1000)))]
        value = slider["value"] * self.rng.uniform(0.4, 2.5)
        return [(name, float(np.clip(float(f"{value:.2g}"), slider["low"], slider["high"])))]

    async def watch(self, seconds):
        """Follows a long run as the player does, for a while. Gives the wait for its first result."""
        began = time.monotonic()
        pause, waited = FIRST_POLL, 0
        while (run := self.reply["run"]) and run["unfinished"] and time.monotonic() + pause < began + seconds:
            await asyncio.sleep(pause)
            asked = time.monotonic()
            await self.ask()
            waited = waited if run["done"] else time.monotonic() - began
            moved = self.reply["run"]["done"] > run["done"]
            pause = min(1.6 * pause, max(POLL, 3 * (time.monotonic() - asked)) if moved else SLOWEST_POLL)
        await asyncio.sleep(began + seconds - time.monotonic())
        return waited


def connection(server):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(address, subprotocols=["streamlit"], max_size=None, proxy=None)


async def attend(server, scene, seed, until, delays):
    await asyncio.sleep(np.random.default_rng(seed).uniform(0, PAUSE_SECONDS[1]))
    async with connection(server) as socket:
        student = Student(socket, scene, seed)
        await student.ask()
        student.opened = student.reply["settings"]
        await student.watch(student.rng.uniform(*PAUSE_SECONDS))
        while time.monotonic() < until:
            began = time.monotonic()
            await student.ask(student.change())
            answered = time.monotonic() - began
            delays.append((answered, answered + await student.watch(student.rng.uniform(*PAUSE_SECONDS))))


async def lecture(server, students, scenes, seconds):
    delays, memory, until = [], [], time.monotonic() + seconds
    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    everyone = asyncio.gather(
        *(attend(server, scenes[i % len(scenes)], i, until, delays) for i in range(students))
    )
    while not everyone.done():
        memory.append(process.memory_info().rss / 1e6)
        await asyncio.wait([everyone], timeout=1)
    everyone.result()
    replies, results = 1000 * np.transpose(delays)
    return {
        "Changes": len(delays),
        "Median (ms)": round(np.median(replies)),
        "p95 (ms)": round(np.quantile(replies, 0.95)),
        "p95 to a run's first result": round(np.quantile(results, 0.95)),
        "Server's CPU (% of a core)": round(process.cpu_percent()),
        "Memory half way (MB)": round(memory[len(memory) // 2]),
        "At the end": round(memory[-1]),
        "Peak": round(max(memory)),
    }


def run(seconds=40):
    names = [page.name for page in PAGES]
    for where, scenes in {"Scenes 1 to 6": names[:6], "Every page": names}.items():
        for students in (30, 100):
            with Server() as server:
                server.wait_until_idle()
                yield {"Students": students, "Spread over": where} | asyncio.run(
                    lecture(server, students, scenes, seconds)
                )


async def look_in(server, scene, seconds):
    async with connection(server) as socket:
        student = Student(socket, scene, seed=0)
        await student.ask()
        await student.watch(seconds)


async def wave(server, visitors, scene, stay, gap):
    """The visitors arrive together, stay for some seconds and close their tabs."""
    process = psutil.Process(server.process.pid)
    memory = [process.memory_info().rss / 1e6]
    everyone = asyncio.gather(*(look_in(server, scene, stay) for _ in range(visitors)))
    while not everyone.done():
        await asyncio.wait([everyone], timeout=0.1)
        memory.append(process.memory_info().rss / 1e6)
    everyone.result()
    await asyncio.sleep(gap)
    return {
        "Before (MB)": round(memory[0]),
        "Peak": round(max(memory)),
        f"{gap} s after they left": round(process.memory_info().rss / 1e6),
    }


def waves(sizes=(4, 4, 4, 30), scene=HEAVIEST, stay=25, gap=30):
    with Server() as server:
        server.wait_until_idle()
        for visitors in sizes:
            yield {"Visitors": visitors} | asyncio.run(wave(server, visitors, scene, stay, gap))


if __name__ == "__main__":
    for row in waves() if sys.argv[1:] == ["waves"] else run(*map(float, sys.argv[1:])):
        print(row, flush=True)
