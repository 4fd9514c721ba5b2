"""What kernels are written with: vectors, pointers, bit tricks and a search's buffers."""
