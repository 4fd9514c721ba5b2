"""`python -m nqueens_batch` is the command `nqueens-batch`."""

from nqueens_batch.cli import main

main()
