"""Follows a game as it is played: frames in, a level and its pours out.

One frame:    frame -> grid (its cells) -> appearance (what each may hold), motion (what moves)
Over time:    tracker (the pours that explain it), rules (how units move) -> history (the level so far)
              follower (when to trust the tracker, and when to read afresh)
The callers:  review;  coach;  phone, lookout, taps -> autoplay
"""
