"""Read a board that is not in the canonical form, as people type it and as other programs store it.

`lines`, or `brackets` and `lists`, make a `Table` with a row of words for each line or inner list. Then
`packed` splits words such as RRBG, `framing` sets aside titles, and `ambiguity` refuses what is unclear.
`parse` runs these steps. `levels` only splits a pack.
"""
