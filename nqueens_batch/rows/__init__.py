"""Method `rows`, and the symmetry classes that are found with it.

To follow a count: `plan` cuts it into units by the sizes that `tree` estimates. For each unit, `spans` has `prefixes`
fill the top rows and `search` the rest. A constrained board is first cut into `pieces`.
"""
