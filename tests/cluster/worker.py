import asyncio
import logging
import os

import dask
from distributed import Worker

# Dask's own sampling costs more CPU than the tests do.
QUIET = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "1s"}


def work(scheduler, folder):
    async def serve():
        options = {"nthreads": 1, "host": "127.0.0.1", "memory_limit": 0, "dashboard_address": None}
        async with Worker(scheduler, local_directory=folder, death_timeout=60, **options) as worker:
            await worker.finished()

    os.environ["WEBOMINER_MIRROR"] = f"{folder}/mirror"
    logging.disable()
    dask.config.set(QUIET)
    asyncio.run(serve())
