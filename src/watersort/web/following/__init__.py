"""The page's two uses of the follower: the live coach, and the review of a recording."""
