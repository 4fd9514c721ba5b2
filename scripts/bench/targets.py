"""The speed targets, in Y."""

_COLOURS = {18: 0.08, 19: 0.28, 20: 2.2, 21: 12.0, 22: 77.0}
_ROWS_AT_16 = {"avx512": 0.07, "avx2": 0.13, "portable": 0.45}
_ALLOWANCE = {"avx512": 1, "avx2": 2}  # the targets are set for AVX-512


def for_count(method: str, n: int, lanes: str) -> float | None:
    """The target on one worker, where there is one."""
    if method == "rows":
        return _ROWS_AT_16.get(lanes) if n == 16 else None
    return _COLOURS[n] * _ALLOWANCE[lanes] if n in _COLOURS and lanes in _ALLOWANCE else None


def verdict(value: float, target: float | None) -> str:
    return "" if target is None else f"{target:g}: {'met' if value <= target else 'MISSED'}"
