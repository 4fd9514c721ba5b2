"""The batch job, and the folder that holds its results."""
