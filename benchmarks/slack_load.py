"""One replica under load, on loopback: python -m benchmarks.slack_load [--mode http] [--requests N] [--rows N]"""

import argparse
import csv
import gc
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil

from benchmarks.slack_data import write_predictions
from benchmarks.slack_door import SlackDoor
from bot.limits import MAX_TEXT_CHARACTERS, MEGABYTE
from bot.render.blocks import Ticket
from tests.slack.samples import predictions
from tests.slack.stand_in import File, Message, Person
from tests.slack.stand_in.bot_process import wait_until

COMMANDS, COMMANDS_A_SECOND = 200, 50
SENDERS = 32
LISTS = {
    "list": 2,
    "list, redelivered": 1,
    "list as a follow-up": 2,
    "list in a direct message": 1,
    "list of a file from elsewhere": 1,
}
MIX = {
    "command": 40,
    "mention": 16,
    "redelivery": 10,
    "follow-up": 10,
    "follow-up on a file": 2,
    "bad input": 5,
    "click": 6,
    "upload": 2,
    "bad download": 2,
    **LISTS,
}
API_FAULTS = {None: 960, "429": 10, "500": 10, "unconfirmed": 10, "invalid_blocks": 8, "timeout": 2}
CARRY_BLOCKS = ("chat.postMessage", "chat.update", "respond")
LONG_TEXTS = (("<!", "a"), ("", "<tel:1>"), ("tp", " "), ("", "?"), ("", "1,000" + " " * 80 + "\n"), ("", "1 "))
DOWNLOAD_FAULTS = ("cut", "ends_early", "longer", "redirect_elsewhere")


def commands_beside_large_files(door: SlackDoor, path: Path) -> bool:
    """Two files are kept in the workers' hands for as long as the commands keep coming."""
    finished, people = len(door.bot.outcomes), [Person(door.bot, patient=False) for _ in range(COMMANDS)]

    def keep_uploading() -> int:
        uploads = 0
        while not people[-1].ack:
            uploader = Person(door.bot, patient=False)
            uploader.mention("dropout", door.slack.add_file(path.name, path))
            wait_until(lambda uploader=uploader: any(reply.controls for reply in uploader.replies), pause=0.02)
            uploads += 1
        return uploads

    with ThreadPoolExecutor(SENDERS) as senders:
        uploaders = [senders.submit(keep_uploading) for _ in range(2)]
        started = time.monotonic() + 0.2
        for number, person in enumerate(people):
            time.sleep(max(0, started + number / COMMANDS_A_SECOND - time.monotonic()))
            senders.submit(person.command, f"{number + 1} 25 10 425 dropout")
    uploads = sum(uploader.result() for uploader in uploaders)
    door.bot.wait_for_outcomes(finished + COMMANDS + uploads)
    middle, slowest = np.percentile([person.ack.seconds * 1000 for person in people], [50, 99])
    print(
        f"{COMMANDS} commands at {COMMANDS_A_SECOND} a second, beside {uploads} uploads of {path.name}, two at a time"
    )
    answered = sum(len(person.replies) == 1 for person in people)
    print(f"  answered once: {answered}")
    print(f"  acknowledgement: median {middle:.1f} ms, 99th percentile {slowest:.1f} ms")
    print(f"  outcomes: {dict(Counter(door.bot.outcomes[finished:]))}")
    return answered == COMMANDS


def commands_beside_long_texts(door: SlackDoor) -> bool:
    """Every fourth command is as long as the bot accepts, and of a kind that is costly to decode or parse."""
    finished, people = len(door.bot.outcomes), [Person(door.bot, patient=False) for _ in range(COMMANDS)]
    long_texts = cycle((opening + filler * MAX_TEXT_CHARACTERS)[:MAX_TEXT_CHARACTERS] for opening, filler in LONG_TEXTS)
    slowest_health = 0.0
    with ThreadPoolExecutor(SENDERS) as senders:
        for number, person in enumerate(people):
            senders.submit(person.command, "40 25 10 425 dropout" if number % 4 else next(long_texts))
            slowest_health = max(slowest_health, door.bot.health().elapsed.total_seconds() * 1000)
            time.sleep(1 / COMMANDS_A_SECOND)
    door.bot.wait_for_outcomes(finished + COMMANDS)
    middle, slowest = np.percentile([person.ack.seconds * 1000 for person in people], [50, 100])
    print(f"{COMMANDS} commands, a quarter of them {MAX_TEXT_CHARACTERS} characters long")
    answered = sum(len(each.replies) + (each.id in door.slack.forms) == 1 for each in people)
    print(f"  one answer or form: {answered}")
    print(
        f"  acknowledgement: median {middle:.1f} ms, slowest {slowest:.1f} ms; /health: slowest {slowest_health:.1f} ms"
    )
    return answered == COMMANDS


def sustained_rate(door: SlackDoor, requests: int) -> bool:
    finished, started = len(door.bot.outcomes), time.monotonic()
    with ThreadPoolExecutor(SENDERS) as senders:
        people = list(senders.map(lambda number: ask(door, "command", number), range(requests)))
    door.bot.wait_for_outcomes(finished + requests)
    answered = sum(len(person.replies) == 1 for person in people)
    print(
        f"{requests} commands back to back: {answered} answered, {requests / (time.monotonic() - started):.0f} a second"
    )
    return answered == requests


def mixed_run_with_faults(door: SlackDoor, requests: int, seed: int) -> bool:
    chance = random.Random(seed)
    kinds = chance.choices(list(MIX), list(MIX.values()), k=requests)
    door.slack.random_fault = partial(random_fault, chance)
    finished, started, people, memory = len(door.bot.outcomes), time.monotonic(), [], []
    for tenth in np.array_split(np.arange(requests), 10):
        with ThreadPoolExecutor(SENDERS) as senders:
            people += senders.map(lambda number: ask(door, kinds[number], number), tenth.tolist())
        door.bot.wait_for_outcomes(finished + len(people))
        # Collecting among thousands of stored messages can stall the stand-in past the bot's time-out.
        gc.freeze()
        processes = [psutil.Process(door.bot.process.pid), *door.bot.workers()]
        bot, *workers = (process.memory_info().rss // MEGABYTE for process in processes)
        memory.append(f"{bot}+{sum(workers)}")
    answers = Counter(len(person.replies) for person in people)
    print(f"{requests} mixed requests with faults, in {time.monotonic() - started:.0f} s")
    print(f"  lost: {answers[0]}, answered twice: {requests - answers[0] - answers[1]}")
    lists = Counter(fate_of_list(people[number], kind, number) for number, kind in enumerate(kinds) if kind in LISTS)
    left = len(list(door.bot.scratch.glob("confusion-*")))
    print(f"  lists: {dict(lists.most_common())}")
    print(f"  MB after each tenth, bot+workers: {' '.join(memory)}")
    print(f"  outcomes: {dict(Counter(door.bot.outcomes[finished:]).most_common())}")
    print(f"  broken limits: {len(door.slack.broken_rules)}, files left: {left}")
    lists_are_sound = lists.keys() <= {"delivered once", "refused, and told so"}
    return answers[1] == requests and lists_are_sound and not (door.slack.broken_rules or left)


def random_fault(chance: random.Random, target: str) -> str | None:
    (fault,) = chance.choices(list(API_FAULTS), list(API_FAULTS.values()))
    if fault == "invalid_blocks" and target not in CARRY_BLOCKS:
        return None
    if fault == "unconfirmed" and target == "respond":
        return None  # Slack has no way to read back a private reply, so its retry does give a second one
    return fault


def numbered_rows(number: int) -> bytes:
    """Each row's id names the request, so that a list cannot pass for another's."""
    header, *rows = predictions().decode().splitlines()
    return "\n".join([f"id,{header}", *(f"r{number}x{place},{row}" for place, row in enumerate(rows))]).encode()


def fate_of_list(person: Person, kind: str, number: int) -> str:
    """A list belongs in its file's thread, or else in the asker's direct messages, with exactly the wrong rows."""
    is_private = kind in ("list in a direct message", "list of a file from elsewhere")
    thread = person.event.get("thread_ts", person.event["ts"])
    right_place = (person.direct_channel, None) if is_private else (person.channel, thread)
    sent = [
        (message, file)
        for message in person.in_channel + person.in_direct
        for file in message.files
        if file.name.endswith(".csv")
    ]
    if is_private and f"r{number}x" in str(person.in_channel):
        return "rows shown in the channel"
    if not sent:
        return "refused, and told so" if any("Try again" in reply.controls for reply in person.replies) else "lost"
    if len(sent) > 1:
        return "delivered twice"
    ((message, file),) = sent
    if (message.channel, message.thread_ts) != right_place:
        return "in the wrong place"
    listed = [row["id"] for row in rows_of(file.content)]
    mistakes = [row["id"] for row in rows_of(numbered_rows(number)) if row["actual"] != row["predicted"]]
    return "delivered once" if sorted(listed) == sorted(mistakes) else "with the wrong rows"


def rows_of(content: bytes) -> csv.DictReader:
    return csv.DictReader(content.decode("utf-8-sig").splitlines())


def ask(door: SlackDoor, kind: str, number: int) -> Person:
    """Send one request as a new person, and wait for the first sign of a reply."""
    person, counts = Person(door.bot, patient=False), f"{number + 1} 25 10 425 dropout"
    if kind in ("command", "bad input"):
        person.command(counts if kind == "command" else "4 2 1")
    elif kind == "click":
        clicked = Message(person.channel, door.slack.new_ts(), only_for=person.id)
        person.act(clicked, {"action_id": "show:0", "value": Ticket(text=counts, more=True).pack()})
    elif kind == "follow-up":
        person.mention("cost=5", thread_ts=answered_thread(door, person, Ticket(text=counts)))
    elif kind == "follow-up on a file":
        file = door.slack.add_file("mail.csv", predictions())
        person.mention("cost=5", thread_ts=answered_thread(door, person, Ticket(text="spam", files=(file.id,)), file))
    elif kind in LISTS:
        ask_for_list(door, person, kind, door.slack.add_file("mail.csv", numbered_rows(number)))
    elif kind in ("upload", "bad download"):
        fault = DOWNLOAD_FAULTS[number % len(DOWNLOAD_FAULTS)] if kind == "bad download" else None
        person.mention("spam", door.slack.add_file("mail.csv", predictions(), fault=fault))
    else:
        person.mention(counts)
        if kind == "redelivery":
            person.send_event(person.event, retry=1)
    with suppress(TimeoutError):  # it is then counted as lost
        wait_until(lambda: person.replies or (kind == "click" and clicked.text), pause=0.02)
    if kind == "click" and clicked.text:
        person.in_channel.append(clicked)
    return person


def ask_for_list(door: SlackDoor, person: Person, kind: str, file: File) -> None:
    if kind == "list as a follow-up":
        thread = answered_thread(door, person, Ticket(text="spam", files=(file.id,)), file)
        person.mention("list=mistakes", thread_ts=thread)
    elif kind == "list in a direct message":
        person.direct("spam list=mistakes", file)
    elif kind == "list of a file from elsewhere":
        original = person.message("", file, channel=person.direct_channel)
        person.mention("spam list=mistakes", attachments=[{"is_share": True, "files": original["files"]}])
    else:
        person.mention("spam list=mistakes", file)
        if kind == "list, redelivered":
            person.send_event(person.event, retry=1)


def answered_thread(door: SlackDoor, person: Person, ticket: Ticket, *files: File) -> str:
    """A thread that some replica answered earlier, laid out directly so that it counts as no request of this run."""
    head = person.post(ticket.text, *files)["ts"]
    more = {"type": "button", "action_id": "show:0", "value": ticket.pack()}
    reply = Message(person.channel, door.slack.new_ts(), head, blocks=[{"type": "actions", "elements": [more]}])
    door.slack.record(person.channel, reply.as_listed)
    return head


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["socket", "http"], default="socket")
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0, help="of the mix and its faults")
    parser.add_argument("--only-faults", action="store_true", help="skip the timed parts")
    options = parser.parse_args()
    held = []
    if not options.only_faults:
        with tempfile.TemporaryDirectory() as folder, SlackDoor(options.mode) as door:
            held.append(commands_beside_large_files(door, write_predictions(Path(folder), options.rows, scores=True)))
            held.append(commands_beside_long_texts(door))
            held.append(sustained_rate(door, options.requests // 5))
    with SlackDoor(options.mode, CONFUSION_NETWORK_SECONDS=2) as door:
        held.append(mixed_run_with_faults(door, options.requests, options.seed))
    print("Nothing was lost or doubled." if all(held) else "FAILED")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
