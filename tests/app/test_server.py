"""The `rfimlib` command's server: who gets in, how many, and what is left behind."""

import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest
from playwright.sync_api import expect

from tests.browsing import RFIMLIB, eventually, serving, wait_until_drawn

pytestmark = pytest.mark.slow


def configured(folder, **kernels):
    pings = {"tornado_settings": {"ws_ping_interval": 1000}}
    (folder / "voila.json").write_text(json.dumps({"Kernels": kernels, "Voila": pings}))
    return {**os.environ, "JUPYTER_CONFIG_DIR": str(folder)}


def kernels(server):
    found = psutil.Process(server.process.pid).children()
    return [child for child in found if child.status() != psutil.STATUS_ZOMBIE]


def fetch(url, **headers):
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    try:
        with opener.open(Request(url, headers=headers), timeout=120) as reply:
            return reply.status, reply.url, reply.read().decode()
    except HTTPError as error:
        return error.code, error.url, error.read().decode()


def test_by_default_only_this_machine_gets_in(server):
    listening = psutil.Process(server.process.pid).net_connections()
    assert {c.laddr.ip for c in listening if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert fetch(server.page("explorer"), Host="elsewhere.example")[0] == 403


def test_there_is_no_file_list_and_no_outside_address_on_an_error_page(server):
    status, _, text = fetch(server.page("missing"))
    assert status == 404 and "No such page" in text and "https:" not in text
    assert fetch(f"{server.root}voila/api/contents")[0] == 404
    assert fetch(f"{server.root}voila/files/explorer.ipynb")[0] == 403


def test_a_classroom_needs_its_token(tmp_path):
    with serving("--classroom", "127.0.0.1", env=configured(tmp_path, n_spares=0)) as server:
        for url in server.root, server.page("explorer"), server.page("explorer", "?token=wrong"):
            assert "/login" in fetch(url)[1]
        login = fetch(server.root)[2]
        assert 'name="password"' in login and "new_password" not in login
        assert not kernels(server)
        assert fetch(server.url)[:2] == (200, server.page("start"))


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run([*RFIMLIB, "--port", port], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith(f"rfimlib: port {port} is in use")


def test_a_rush_cannot_pass_the_cap_and_ctrl_c_leaves_nothing():
    with serving("--max-visitors", "3") as server, ThreadPoolExecutor(8) as visitors:
        replies = list(visitors.map(fetch, [server.page("explorer")] * 8))
        assert sorted(status for status, _, _ in replies) == [200] * 3 + [503] * 5
        assert all(("The room is full" in text) == (code == 503) for code, _, text in replies)
        started = kernels(server)
    assert server.process.returncode == 0
    assert len(started) >= 3 and not any(process.is_running() for process in started)


@pytest.mark.browser
def test_closed_and_killed_tabs_give_their_kernels_back(browser, tmp_path):
    with serving("--max-visitors", "1", env=configured(tmp_path, n_spares=0)) as server:
        for _ in range(2):
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(server.page("explorer"))
                wait_until_drawn(page)
                assert len(kernels(server)) == 1
                page.close(run_before_unload=True)
                assert eventually(lambda: not kernels(server))
        assert "Traceback" not in server.log

    impatient = configured(tmp_path, n_spares=0, cull_idle_timeout=5, cull_interval=1)
    with serving(env=impatient) as server, browser.new_context() as context:
        page = context.new_page()
        sockets = []
        page.on("websocket", lambda opened: sockets.append(opened))
        page.add_init_script("navigator.sendBeacon = () => true")  # no goodbye
        page.goto(server.page("explorer"))
        wait_until_drawn(page)
        page.wait_for_timeout(7000)  # doing nothing, through several pings and a cull
        assert len(kernels(server)) == len(sockets) == 1  # a reader who only reads keeps both
        page.close()
        assert eventually(lambda: not kernels(server))


@pytest.mark.browser
def test_a_page_that_is_slow_to_load_keeps_its_kernel(page, tmp_path):
    impatient = configured(tmp_path, n_spares=0, cull_idle_timeout=8, cull_interval=1)
    with serving(env=impatient) as server:
        held = []
        page.route("**/voila.js", lambda route: held.append(route))
        with page.expect_request("**/voila.js"):
            page.goto(server.page("explorer"), wait_until="commit")
        page.wait_for_timeout(12_000)
        held[0].continue_()
        wait_until_drawn(page)
        assert "Culling" not in server.log


@pytest.mark.browser
def test_a_dead_kernel_is_announced_and_a_reload_restores_the_state(page, tmp_path):
    with serving(env=configured(tmp_path, n_spares=0)) as server:
        page.goto(server.page("explorer"))
        page.get_by_role("button", name="optimistic").click()
        page.wait_for_url("**start=optimistic**")
        expect(page.locator("#rf-lost")).to_be_hidden()
        kernels(server)[0].kill()
        page.get_by_role("button", name="Reload").click()
        page.wait_for_load_state()
        wait_until_drawn(page)
        expect(page.get_by_role("status")).to_contain_text("100% buying")
        expect(page.locator("#rf-lost")).to_be_hidden()


@pytest.mark.browser
def test_a_visitor_cannot_run_code(server, page):
    page.goto(server.page("explorer"))
    wait_until_drawn(page)
    replies = page.evaluate(
        """() => new Promise((done) => {
            const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").text);
            const socket = new WebSocket(`ws://${location.host}/api/kernels/${kernelId}/channels`);
            const send = (msg_type, content) => socket.send(JSON.stringify({
                header: { msg_type, msg_id: msg_type, session: "test", version: "5.3" },
                parent_header: {}, metadata: {}, channel: "shell", content,
            }));
            socket.onopen = () => {
                send("execute_request", { code: "1", silent: false });
                send("comm_info_request", {});
            };
            const seen = [];
            socket.onmessage = ({ data }) => {
                seen.push(JSON.parse(data).header.msg_type);
                if (seen.includes("comm_info_reply")) done(seen);
            };
        })"""
    )
    assert "comm_info_reply" in replies and "execute_reply" not in replies


@pytest.mark.browser
def test_visitors_do_not_see_each_other(server, browser, page):
    with browser.new_context() as context:
        other = context.new_page()
        for tab in page, other:
            tab.goto(server.page("explorer"))
            wait_until_drawn(tab)
        before = other.get_by_role("status").inner_text()
        page.get_by_role("button", name="optimistic").click()
        expect(page.get_by_role("status")).not_to_have_text(before)
        other.reload()
        expect(other.get_by_role("status")).to_have_text(before, timeout=60_000)
        other.goto("about:blank")
