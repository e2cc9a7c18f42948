"""The local page: `server` listens, `guards` admit, `routes` answer, and `workers` do the slow parts.

The server keeps nothing between requests. The page, in `static`, holds each level and sends it back.
"""

from watersort.web.server import serve

__all__ = ["serve"]
