"""All the numba code. Kernels know nothing of workers, files or terminals."""
