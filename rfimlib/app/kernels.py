"""One kernel for each open page: a few kept warm, a cap on the rest, and none left behind."""

import asyncio
import os
from datetime import UTC, datetime
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError
from traitlets import Float, Integer

_WARM_UP = "import rfimlib.app.warm as _warm; _warm.prepare_for_a_page()"


class OwnPython(KernelSpecManager):  # type: ignore[misc]
    """Ignores installed kernels, which may belong to a Python without rfimlib."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


class Kernels(AsyncMappingKernelManager):  # type: ignore[misc]
    """Voilà's own preheating keeps kernels for each notebook. These spares serve any of them."""

    max_visitors = Integer(40, config=True)
    n_spares = Integer(2, config=True)
    refill_delay = Float(4, config=True, help="Seconds left to the page that is loading.")

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self._spares: list[str] = []
        self._visitors: set[str] = set()
        self._arriving: set[str] = set()
        self._refill: asyncio.Task[None] | None = None

    def _is_full(self) -> bool:
        self._visitors &= self._kernels.keys() | self._arriving
        return bool(len(self._visitors) >= self.max_visitors)

    async def start_kernel(self, **options: Any) -> str:
        if self._is_full():
            await asyncio.sleep(1)  # a reader who turns the page is about to give a place back
        if self._is_full():
            raise HTTPError(503, "all %d places are taken", self.max_visitors)
        self.keep_spares(self.refill_delay)
        # The place is taken before anything is awaited, so a rush cannot overshoot the cap.
        kernel_id: str = self._spares.pop(0) if self._spares else self.new_kernel_id()
        self._visitors.add(kernel_id)
        self._arriving.add(kernel_id)
        try:
            if kernel_id in self and not await self.get_kernel(kernel_id).is_alive():
                await self.shutdown_kernel(kernel_id)
            if kernel_id not in self:
                await super().start_kernel(kernel_id=kernel_id, **options)
            self._touch(kernel_id)
        finally:
            self._arriving.remove(kernel_id)
        return kernel_id

    def keep_spares(self, delay: float = 0) -> None:
        if self._refill is None or self._refill.done():
            self._refill = asyncio.ensure_future(self._start_spares(delay))

    async def _start_spares(self, delay: float) -> None:
        await asyncio.sleep(delay)
        while len(self._spares) < self.n_spares:
            kernel_id = await super().start_kernel(
                path="",
                env=dict(os.environ),
                extra_arguments=[f"--IPKernelApp.code_to_run={_WARM_UP}"],
            )
            self._spares.append(kernel_id)

    def kernel_model(self, kernel_id: str) -> Any:
        """A page asks after its kernel every few seconds, even while it is still loading."""
        self._touch(kernel_id)
        return super().kernel_model(kernel_id)

    def _touch(self, kernel_id: str) -> None:
        self.get_kernel(kernel_id).last_activity = datetime.now(UTC)

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if kernel_id not in self._spares:
            await super().cull_kernel_if_idle(kernel_id)

    async def shutdown_kernel(
        self, kernel_id: str, now: bool = True, restart: bool = False
    ) -> None:
        """A page's kernel has nothing to save, so it is not asked politely."""
        await super().shutdown_kernel(kernel_id, now=True, restart=restart)

    async def close(self) -> None:
        self.max_visitors = 0
        if self._refill is not None:
            self._refill.cancel()
        await self.shutdown_all(now=True)
