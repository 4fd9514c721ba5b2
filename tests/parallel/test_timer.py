import time

import pytest

from nqueens_batch.parallel import executor


@pytest.mark.parametrize(("wall", "ticks", "cpu"), [(0.002, 0, 0.002), (0.002, 1, 0.002), (1.0, 32, 0.5)])
def test_a_coarse_cpu_clock_gives_neither_zero_nor_a_whole_tick(monkeypatch, wall, ticks, cpu):
    with monkeypatch.context() as patch:
        patch.setattr(executor, "_CPU_TICK", 1 / 64)
        patch.setattr(time, "perf_counter", iter([0, wall]).__next__)
        patch.setattr(time, "thread_time", iter([0, ticks / 64]).__next__)
        assert executor.Timer().read() == (wall, cpu)
