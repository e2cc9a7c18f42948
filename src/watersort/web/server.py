"""Open the port, say where the page is, and serve it until interrupted."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable

import segno
import uvicorn

from watersort.formats.files import system_reason
from watersort.puzzle.errors import InputError
from watersort.web.app import create_app
from watersort.web.network import lan_addresses
from watersort.web.tokens import lan_token

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


def serve(*, port: int, lan: bool = False, open_browser: bool = True, new_token: bool = False) -> None:
    """Serve the page on `port` (0: any free one). Raises InputError if the port cannot be opened.

    It listens on loopback only, unless `lan` opens it to the network, behind a random token. That is the
    same at each start, until `new_token` replaces it.
    """
    addresses = lan_addresses() if lan else []
    if lan and not addresses:
        raise InputError("this computer is on no network that a phone could reach; join one, or omit --lan")
    with _listen(EVERY_ADDRESS if lan else LOOPBACK, port) as listener:
        token = lan_token(renew=new_token) if lan else None
        query = f"?token={token}" if token else ""
        here, *elsewhere = (
            f"http://{host}:{listener.getsockname()[1]}/{query}" for host in (LOOPBACK, *addresses)
        )

        def ready() -> None:
            _announce(here, elsewhere)
            if open_browser:  # in a thread, as some browsers' commands wait until their window closes
                threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()

        config = uvicorn.Config(
            create_app(addresses, token), log_level="warning", ws="none", proxy_headers=False
        )
        _Server(config, ready).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OverflowError:
        raise InputError(f"there is no port {port}; choose one from 1 to 65535") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = "is in use, perhaps by another `watersort serve`; stop that, or"
        else:
            problem = f"cannot be opened ({system_reason(error)});"
        raise InputError(f"port {port} {problem} choose another with --port") from None
    # Connections inherit this. Without it, a short answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _announce(here: str, elsewhere: list[str]) -> None:
    print(f"The page is at {here}")
    if elsewhere:
        print(f"On a phone on the same network, scan this or open {elsewhere[0]}")
        segno.make_qr(elsewhere[0]).terminal(compact=True)
    for address in elsewhere[1:]:
        print(f"On another of this computer's networks: {address}")
    print("Press Ctrl-C to stop.", flush=True)


class _Server(uvicorn.Server):
    """Calls `ready` once it is warm and answering, and stops without waiting for long searches."""

    def __init__(self, config: uvicorn.Config, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self.ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started and not self.should_exit:
            self.ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
