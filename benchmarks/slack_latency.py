"""A slash command beside a Bolt app that only echoes: python -m benchmarks.slack_latency"""

import sys
import time
from statistics import median

from benchmarks.slack_door import SlackDoor
from tests.slack.stand_in import BotProcess, Person
from tests.slack.stand_in.bot_process import wait_until

ROUNDS = 200
ECHO = (sys.executable, "-m", "benchmarks.slack_echo")


def time_command(bot: BotProcess, text: str) -> tuple[float, float]:
    """Milliseconds to the acknowledgement, and to the reply wherever it came."""
    person = Person(bot, patient=False)
    started = time.perf_counter()
    person.command(text)
    if person.ack.body:
        return person.ack.seconds * 1000, person.ack.seconds * 1000
    wait_until(lambda: person.replies, pause=0.02)
    return person.ack.seconds * 1000, (person.reply.written_at - started) * 1000


def main() -> None:
    for mode in ("socket", "http"):
        with SlackDoor(mode) as door, BotProcess(door.slack, mode, ECHO) as echo:
            times = {"confusion": [], "echo in the ack": [], "echo by response_url": []}
            for number in range(ROUNDS):
                times["confusion"].append(time_command(door.bot, f"{40 + number} 25 10 {425 + number} dropout"))
                times["echo in the ack"].append(time_command(echo, "in the ack"))
                times["echo by response_url"].append(time_command(echo, "4 2 1 3 dropout"))
            ours = median(reply for _, reply in times["confusion"])
            print(f"{mode}: slash command, median of {ROUNDS}")
            for name, pairs in times.items():
                ack, reply = map(median, zip(*pairs, strict=True))
                print(f"  {name:22} ack {ack:5.1f} ms   reply {reply:5.1f} ms   ours / this {ours / reply:.2f}")


if __name__ == "__main__":
    main()
