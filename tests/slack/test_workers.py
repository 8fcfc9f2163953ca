"""Worker processes, and the queue in front of them."""

import os
import threading
import time
from contextlib import ExitStack

import pytest

from bot.reading import Upload, Uploads
from bot.request.parser import parse
from bot.settings import Preferences
from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.runtime.fair_queue import FairQueue
from bot.slack.runtime.worker_tasks import WorkerBug, score_with_progress
from bot.slack.runtime.workers import Worker
from bot.slack.scored import Wanted
from tests.slack.samples import predictions
from tests.slack.stand_in.bot_process import wait_until


@pytest.fixture(scope="module")
def worker():
    worker = Worker(warm_up=int)
    yield worker
    worker.stop()


def test_a_worker_is_kept_between_tasks(worker):
    assert worker.run(60, os.getpid) == worker.run(60, os.getpid) != os.getpid()


def test_an_overrun_is_stopped_and_the_next_task_works(worker):
    with pytest.raises(TimeoutError):
        worker.run(0.1, time.sleep, 600)
    assert worker.run(60, abs, -3) == 3


def test_running_out_of_memory_is_a_refusal(worker):
    with pytest.raises(SlackFailure, match="out_of_memory"):
        worker.run(60, bytearray, 2**62)
    assert worker.run(60, abs, -3) == 3


def test_a_bug_comes_back_without_the_row_that_it_quotes(worker):
    with pytest.raises(WorkerBug) as raised:
        worker.run(60, int, "a private row")
    assert str(raised.value).endswith("ValueError")
    assert "private" not in str(raised.value)


def test_the_rows_read_so_far_can_be_seen_from_outside(worker, tmp_path):
    path = tmp_path / "upload"
    path.write_bytes(predictions())
    uploads = Uploads([Upload("mail.csv", path)], tmp_path, max_bytes=10**6)
    worker.run(60, score_with_progress, parse("spam", "en"), Preferences().use_cases(), uploads, Wanted())
    assert worker.rows_read == 381


def queue_up(queue, users, served):
    def wait_for_turn(user):
        with queue.borrow(user):
            served.append(user)

    for number, user in enumerate(users, 1):
        threading.Thread(target=wait_for_turn, args=(user,), daemon=True).start()
        wait_until(lambda number=number: queue.waiting == number)


def test_users_take_turns_whoever_came_first():
    queue, served = FairQueue(["worker"], most_waiting=20), []
    with queue.borrow("ana"):
        queue_up(queue, ["ana", "ana", "ana", "budi", "budi", "citra"], served)
    wait_until(lambda: len(served) == 6)
    assert served == ["budi", "citra", "ana", "budi", "ana", "ana"]


@pytest.mark.parametrize(("waiting", "code"), [("a", "share_of_queue_full"), ("bcde", "queue_full")])
def test_a_full_queue_refuses_at_once(waiting, code):
    queue, served = FairQueue(["worker"], most_waiting=4), []
    with queue.borrow("z"), ExitStack() as late:
        queue_up(queue, waiting, served)
        with pytest.raises(PassingFailure, match=f"^{code}$"):
            late.enter_context(queue.borrow("a"))
    wait_until(lambda: len(served) == len(waiting))
