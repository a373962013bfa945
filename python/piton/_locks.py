"""A lock that a forked child does not inherit from a thread that it lacks."""

import os
import threading


class ProcessLock:
    def __init__(self) -> None:
        self.renew()
        os.register_at_fork(after_in_child=self.renew)

    def renew(self) -> None:
        self.lock = threading.RLock()
