"""Method `colours`: count white and black queens apart, as they meet only through rows and columns.

    Q(n) = sum over a, b, c, d of W(a, b, c, d) * B(a, b, c, d)

a, b       the sets of even and of odd rows that hold white queens; black has the other rows
c, d       the sets of even and of odd columns likewise. Kernels know all four by their places in a fixed order
W, B       the ways to put white's queens on their lines, and black's on theirs
split      the terms in which b has k members                                                   splits, slices
side       the squares of one colour on c's columns, or on d's: a quarter of the board          sides
placement  one queen on each of a side's rows and columns, none attacking another               placements
list       the placements on one row set of a side, for each column set                         lists, sharing
table      W or B for one a and one b, with a row for each c and a cell for each d              tables
way        how a table is filled from lists                                                     dense, sparse
term       one product W * B, with a weight for the terms that symmetry leaves out              terms
family     row sets that share most of their search, in place of the ways at n = 25, 27, 29     families, family_*

To follow a count: `plan` cuts it into units, `solver` fetches a unit's lists, and the kernel in `terms` does the rest.
`costs` picks the ways, `dense_lists` puts lists in the dense way's form, and `line_sets` has the helpers for a to d.

The idea is that of Peter Allen Webb's n-queens and of ColorSplit.
"""
