"""Thirty visitors arrive together on loopback. It fails unless each gets a page of their own."""

import time
from statistics import median

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import Visit, steps, wait_for_quiet
from benchmarks.timing import duration, table
from tests.browsing import chromium, serving, wait_until_drawn

VISITORS = 30


def lesson(browser, server):
    visits, process = [Visit(browser) for _ in range(VISITORS)], psutil.Process(server.process.pid)
    wait_for_quiet()
    started = time.perf_counter()
    for seat, visit in enumerate(visits):
        url = server.page("explorer", f"?v=1&explorer.seed={seat}")
        visit.page.evaluate("(url) => setTimeout(() => location.assign(url))", url)
    for visit in visits:
        wait_until_drawn(visit.page, 400_000)
    yield "all thirty pages drawn", duration(time.perf_counter() - started)
    busy = sum(sum(each.cpu_times()[:2]) for each in [process, *process.children()])
    yield "processor time of the server and its kernels until then", duration(busy)

    wait_for_quiet()
    times = []
    for seat, visit in enumerate(visits):
        moves = steps(visit.page.get_by_role("slider").first, visit.page.locator("body"), 2)
        assert [redrawn for _, redrawn in moves] == [4, 4]
        expect(visit.page.locator(".rf-code")).to_contain_text(f"rng={seat},")
        times += [spent for spent, _ in moves]
    yield "a slider step, one visitor at a time, median", duration(median(times))
    memory = sum(each.memory_full_info().uss for each in [process, *process.children()])
    yield "server and kernels, memory not shared", f"{memory / 1e9:.1f} GB"

    latecomer = Visit(browser)
    assert latecomer.page.goto(server.page("explorer")).status == 503
    started = time.perf_counter()
    for visit in visits:
        visit.close()
    while len(process.children()) > 2:  # the spares
        assert time.perf_counter() - started < 200
        time.sleep(0.2)
    yield "all tabs closed and their kernels gone", duration(time.perf_counter() - started)
    yield (
        "the visitor who was turned away gets in",
        duration(latecomer.first_plot(server.page("explorer"))),
    )
    latecomer.close()


def main():
    with serving("--max-visitors", str(VISITORS)) as server, sync_playwright() as playwright:
        rows = lesson(chromium(playwright), server)
        table("A class of thirty, with all its browsers on the same machine", ["", ""], rows)
