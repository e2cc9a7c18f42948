"""Follows a game as it is played: frames in, positions and pours out.

One frame:    frame -> appearance (what each cell may hold) -> inference (the pours that explain it)
Over time:    level (its history) <- follower (when to trust that, and when to read afresh)
The callers:  recording -> review;  coach;  phone -> autoplay
"""
