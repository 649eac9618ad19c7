"""The first thing that a worker process runs. It imports little, so that it takes hold early."""

import os
import signal
import threading
import time


def exit_with_driver(driver: int) -> None:
    """Leave Ctrl-C to the driver, and end when the driver does, however that is."""

    def watch() -> None:
        while os.getppid() == driver:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
