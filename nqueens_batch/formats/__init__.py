"""Boards, solutions and tables as text and pictures."""
