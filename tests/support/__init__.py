"""Tools that tests share: servers on loopback, crawls in subprocesses, and invented pages."""
