"""The entry point of `geosom-gis` and `python -m geosom_gis`."""

import signal


def main() -> None:
    """Run the command. Until it writes, Ctrl-C ends the process even inside compiled code."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from geosom_gis.cli.commands import app

    try:
        app(prog_name="geosom-gis")
    except SystemExit as stop:
        if stop.code == 128 + signal.SIGINT:  # cleaned up; unloading the libraries is slow
            signal.raise_signal(signal.SIGINT)
        raise


if __name__ == "__main__":
    main()
