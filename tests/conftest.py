import gc

from hypothesis import settings

gc.set_threshold(200_000)  # as the command does: numba, pandas and matplotlib make many objects, and little garbage

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
