import queue

from hecton.cli.ticker import Ticker


def test_a_step_that_goes_on_is_shown_again():
    lines = queue.Queue()
    with Ticker(lines.put, every_s=0.001, repeat_s=0.002) as report:
        report("compiling")
        shown = [lines.get(timeout=60) for _ in range(3)]
    assert all(line.endswith(" s] compiling") for line in shown)


def test_work_that_ends_before_the_first_showing_prints_nothing():
    lines = []
    with Ticker(lines.append, every_s=600, repeat_s=600) as report:
        report("reading")
    assert lines == []
