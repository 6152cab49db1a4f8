import contextlib
import ctypes
import os
import platform
import signal
import socket

import click


@click.command()
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--demo", is_flag=True, help="Fill an empty museum with synthetic dance studies.")
def serve(port: int, host: str, demo: bool) -> None:
    """Run the site and, unless a broker is set, its workers."""
    import uvicorn
    from threadpoolctl import threadpool_limits

    from dance_museum.accounts.credentials import setup_link
    from dance_museum.app import create_app
    from dance_museum.commands.startup import open_museum
    from dance_museum.curation.demo import add_demo
    from dance_museum.database import open_session
    from dance_museum.jobs import embedded
    from dance_museum.settings import settings

    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    if not os.environ.get("DANCE_MUSEUM_PUBLIC_URL"):
        reachable = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        os.environ["DANCE_MUSEUM_PUBLIC_URL"] = f"http://{reachable}:{listener.getsockname()[1]}"
    open_museum()
    _return_freed_memory()
    # Requests already run side by side, and idle BLAS threads spin.
    threadpool_limits(1)
    # uvicorn raises the signal again once it has stopped; as an exception, it lets the workers be waited for.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), embedded.workers():
        with open_session() as session:
            if demo and add_demo(session):
                click.echo("Added the demo collection. Its analysis takes less than a minute.")
            link = setup_link(session)
            session.commit()
        config = uvicorn.Config(create_app(), log_config=None, access_log=False, timeout_graceful_shutdown=5)
        if link:
            click.echo(f"Create the administrator with this one-time link: {link}")
        click.echo(f"{settings().name} is open at {settings().public_url} (data in {settings().data_dir})")
        uvicorn.Server(config).run([listener])


def _return_freed_memory() -> None:
    """glibc would keep, in a pool for each thread, the largest arrays that the thread has ever freed."""
    if platform.libc_ver()[0] == "glibc":
        mmap_threshold, arena_max = -3, -8
        ctypes.CDLL(None).mallopt(mmap_threshold, 1 << 20)
        ctypes.CDLL(None).mallopt(arena_max, 2)
