"""Read a board as people type it, and as other programs store it.

`parse` takes these steps. Each works on a `Table`, which has a row of words for each tube.

plain                     a text that needs none of the later steps is read at once
settings                  lines such as `# rules: balls` are taken out
lines, brackets, lists    the syntax: one line a tube, or a list of tubes in JSON or source code
packed                    a word such as RRBG or R/R/B/G becomes its cells
framing                   titles, headers and labels are set aside, and a stray line is refused
ambiguity                 the counts choose between two readings, or an error says how to settle it
tubes                     the rows become a board
"""
