"""`watersort serve`."""

import click

from watersort.cli.options import flag
from watersort.cli.terminal import ending_on_error


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="0: any free one.")
@flag("--no-browser", help="Do not open a browser.")
@flag("--lan", help="Let a phone on the same network in, by a QR code with a token.")
@flag("--new-token", help="As --lan, but lock out the phones let in before. Stop any other server first.")
def serve(port: int, no_browser: bool, lan: bool, new_token: bool) -> None:
    """Open a local page: drop in a screenshot, fix a cell, and step through the plan."""
    from watersort.web import server

    with ending_on_error():
        server.serve(port=port, lan=lan or new_token, open_browser=not no_browser, new_token=new_token)
