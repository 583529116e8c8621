"""A class on the loopback address. Each student speaks the browser's protocol and moves a slider every few seconds.

`python -m tests.benchmarks.room 600` runs each case for ten minutes, to see whether memory stays flat.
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
POLL_SECONDS = 0.12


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
        """Follows a long run as the player does, until it is time for the next change."""
        until = time.monotonic() + seconds
        while (self.reply["run"] or {}).get("unfinished") and time.monotonic() + POLL_SECONDS < until:
            await asyncio.sleep(POLL_SECONDS)
            await self.ask()
        await asyncio.sleep(until - time.monotonic())


async def attend(server, scene, seed, until, delays):
    await asyncio.sleep(np.random.default_rng(seed).uniform(0, PAUSE_SECONDS[1]))
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        student = Student(socket, scene, seed)
        await student.ask()
        student.opened = student.reply["settings"]
        while time.monotonic() < until:
            await student.watch(student.rng.uniform(*PAUSE_SECONDS))
            began = time.monotonic()
            await student.ask(student.change())
            delays.append(time.monotonic() - began)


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
    return {
        "Changes": len(delays),
        "Median (ms)": round(1000 * np.median(delays)),
        "p95 (ms)": round(1000 * np.quantile(delays, 0.95)),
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


if __name__ == "__main__":
    for row in run(*map(float, sys.argv[1:])):
        print(row, flush=True)
