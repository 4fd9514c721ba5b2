"""Bytes in and out: boards, solutions, tables and journals."""
