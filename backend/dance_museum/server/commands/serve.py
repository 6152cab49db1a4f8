import contextlib
import ipaddress
import os
import signal
import socket
import threading

import click


@click.command()
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--demo", is_flag=True, help="Fill an empty museum with synthetic dance studies.")
def serve(port: int, host: str, demo: bool) -> None:
    """Run the site and, unless a broker is set, its workers."""
    import uvicorn

    from dance_museum.server.accounts.credentials import setup_link
    from dance_museum.server.app import create_app
    from dance_museum.server.commands.startup import open_museum
    from dance_museum.server.commands.tuning import tune_for_serving, warm_up
    from dance_museum.server.curation.demo import add_demo
    from dance_museum.server.database import open_session
    from dance_museum.server.jobs import embedded
    from dance_museum.server.settings import settings

    host = host.strip("[]")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    if not os.environ.get("DANCE_MUSEUM_PUBLIC_URL"):
        os.environ["DANCE_MUSEUM_PUBLIC_URL"] = _address(host, listener)
    open_museum()
    tune_for_serving()
    # uvicorn raises the signal again once it has stopped; as an exception, it lets the workers be waited for.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), embedded.workers():
        with open_session() as session:
            if demo and add_demo(session):
                click.echo("Added the demo collection. Its analysis takes less than a minute.")
            link = setup_link(session)
            session.commit()
        config = uvicorn.Config(create_app(), log_config=None, access_log=False, timeout_graceful_shutdown=5)
        threading.Thread(target=warm_up).start()
        if link:
            click.echo(f"Create the administrator with this one-time link: {link}")
        click.echo(f"{settings().name} is open at {settings().public_url} (data in {settings().data_dir})")
        uvicorn.Server(config).run([listener])


def _address(host: str, listener: socket.socket) -> str:
    """Where a browser on this machine finds the site."""
    bound, port, *_ = listener.getsockname()
    if ipaddress.ip_address(bound).is_unspecified:
        host = "::1" if ":" in bound else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
