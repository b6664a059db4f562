import os
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pixlearn import load_cifar10
from pixlearn.cli import main
from pixlearn.datasets.cifar10 import DataUnavailableError, batches, download
from pixlearn.datasets.cifar10.copies import BINARY_FOLDER

SOURCES = download.SOURCES
TRAIN, TEST, ARCHIVE = (name for source in SOURCES for name in source.filenames)
TRAIN_ORDER = [f"data_batch_{n}" for n in (4, 5, 1, 2, 3)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        fault = server.faults.get(name)
        if isinstance(fault, list):  # faults that pass: one for each request
            fault = fault.pop(0) if fault else None
        if fault == "moved" and "/new/" not in self.path:
            self.send_response(302)
            self.send_header("Location", f"/new/{name}")
            return self.end_headers()
        server.asked.append(name)
        server.was_asked.set()
        if isinstance(fault, int):
            return self.send_error(fault)
        if fault in ("silent", "slow"):
            server.release.wait()
        if fault in ("silent", "dropped"):
            return None
        body, middle = server.files[name], len(server.files[name]) // 2
        if fault == "corrupt":
            body = body[:middle] + bytes(64) + body[middle + 64 :]
        if fault == "login page":
            body = b"<html>Sign in to this network</html>"
        start = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        self.send_response(206 if "Range" in self.headers else 200)
        self.send_header("ETag", '"unchanged"')
        self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        if fault != "cut off, length unknown":
            self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        partial = fault in ("cut off", "cut off, length unknown", "stalled")
        piece = body[start : (start + len(body)) // 2 if partial else None]
        server.sent += len(piece)  # first, since the client moves on as soon as it has them
        self.wfile.write(piece)
        if fault == "stalled":
            server.release.wait()
        return None

    def log_message(self, *arguments):
        pass


def use_sources_at(port, monkeypatch):
    url = f"http://127.0.0.1:{port}"
    monkeypatch.setattr(download, "SOURCES", [replace(source, url=url) for source in SOURCES])
    monkeypatch.setitem(download.CLIENT, "allow_http", True)
    monkeypatch.setitem(download.RETRIES, "backoff", {"init_backoff": timedelta(milliseconds=1)})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PIXLEARN_OFFLINE", "0")


@pytest.fixture
def server(mini, monkeypatch):
    """A loopback server that stands in for both sources."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {
            TRAIN: mini.table(*TRAIN_ORDER),
            TEST: mini.table("test_batch"),
            ARCHIVE: mini.archive(BINARY_FOLDER, mini.binary()),
        }
        server.faults, server.asked, server.sent = {}, [], 0
        server.was_asked, server.release = threading.Event(), threading.Event()
        use_sources_at(server.server_port, monkeypatch)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.release.set()
        server.shutdown()


@pytest.fixture
def impatient(fault, monkeypatch):
    if fault in ("stalled", "silent"):
        monkeypatch.setitem(download.CLIENT, "read_timeout", "1s")
        monkeypatch.setitem(download.RETRIES, "max_retries", 1)


def files_in(folder):
    return {path.name for path in folder.rglob("*") if path.is_file()} - {"lock"}


def test_a_download_is_put_in_order_and_made_once(server, mini, home):
    assert mini.is_what(load_cifar10())
    assert mini.is_what(load_cifar10())
    assert server.asked == [TRAIN, TEST]
    assert files_in(home) == {f"{name}.bin" for name in batches.DIGESTS}


def test_fetch_shows_progress_and_follows_redirects(server, home, capsys):
    server.faults[TRAIN] = "moved"
    assert main(["fetch"]) == 0
    output = capsys.readouterr()
    assert "100%" in output.err
    assert str(home / BINARY_FOLDER) in output.out
    assert server.asked == [TRAIN, TEST]


@pytest.mark.parametrize("fault", [429, 503, "dropped", "cut off", "stalled", "silent"])
def test_a_passing_fault_is_retried_and_no_byte_is_sent_twice(server, mini, fault, impatient):
    server.faults[TRAIN] = [fault]
    assert mini.is_what(load_cifar10())
    assert server.asked == [TRAIN, TRAIN, TEST]
    assert server.sent == len(server.files[TRAIN]) + len(server.files[TEST])


def test_a_download_survives_one_fault_after_another(server, mini):
    server.faults = {TRAIN: 404, ARCHIVE: ["cut off", 503, "cut off"]}
    assert mini.is_what(load_cifar10())
    assert server.sent == len(server.files[ARCHIVE])


FAULTS = [
    *(403, 404, 503, "login page", "corrupt", "cut off", "cut off, length unknown"),
    *(pytest.param(fault, marks=pytest.mark.slow) for fault in ("stalled", "silent")),
]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_source_gives_way_to_the_next(server, mini, fault, impatient):
    server.faults[TEST] = fault
    assert mini.is_what(load_cifar10())
    assert list(dict.fromkeys(server.asked)) == [TRAIN, TEST, ARCHIVE]


@pytest.mark.parametrize("fault", FAULTS)
def test_when_all_sources_fail_nothing_is_cached(server, mini, home, fault, impatient):
    server.faults = {TRAIN: 404, ARCHIVE: fault}
    with pytest.raises(DataUnavailableError, match=r"(?s)404.*pixlearn fetch"):
        load_cifar10()
    assert files_in(home) == set()
    server.faults = {}
    assert mini.is_what(load_cifar10())


@pytest.mark.parametrize("fault", ["a batch twice", "a pixel changed"])
def test_a_valid_table_of_the_wrong_images_is_refused(server, mini, fault):
    if fault == "a batch twice":
        server.files[TEST] = mini.table("data_batch_1")
    else:
        mini.images[-1, 0, 0, 0] ^= 1
        server.files[TEST] = mini.table("test_batch")
        mini.images[-1, 0, 0, 0] ^= 1
    assert mini.is_what(load_cifar10())
    assert ARCHIVE in server.asked


def test_no_network_is_an_error_that_says_what_to_do(home, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, but not listening
        use_sources_at(deaf.getsockname()[1], monkeypatch)
        with pytest.raises(DataUnavailableError, match=r"(?s)127\.0\.0\.1.*pixlearn fetch"):
            load_cifar10()


def test_offline_means_no_request(server, monkeypatch):
    monkeypatch.setenv("PIXLEARN_OFFLINE", "1")
    assert main(["fetch"]) == 2
    assert server.asked == []


@pytest.mark.parametrize("damage", ["emptied", "deleted"])
def test_a_damaged_cache_heals(server, mini, home, user_cache, damage):
    load_cifar10()
    folder = home / BINARY_FOLDER
    (folder / "notes.txt").write_bytes(b"mine")
    (folder / "data_batch_2.bin").write_bytes(b"")
    if damage == "deleted":
        (folder / "data_batch_2.bin").unlink()
    assert mini.is_what(load_cifar10())
    assert (folder / "data_batch_2.bin").read_bytes() == mini.binary()["data_batch_2.bin"]
    assert (folder / "notes.txt").read_bytes() == b"mine"
    assert not user_cache.exists()


@pytest.mark.parametrize("point_at", ["copy", "parent"])
def test_a_users_own_copy_is_never_changed(server, mini, home, point_at, monkeypatch, snapshot):
    copy = mini.write(home / BINARY_FOLDER, mini.binary() | {"test_batch.bin": b"my own edit"})
    monkeypatch.setenv("PIXLEARN_DATA", str(copy if point_at == "copy" else home))
    before = snapshot(home)
    assert mini.is_what(load_cifar10())
    assert mini.is_what(load_cifar10())
    assert snapshot(home) == before
    assert server.asked == [TRAIN, TEST]


def test_a_read_only_folder_sends_the_download_to_the_user_cache(
    server, mini, home, user_cache, monkeypatch
):
    home.mkdir()
    monkeypatch.setattr(os, "access", lambda path, mode: path != home)  # root ignores chmod
    assert mini.is_what(load_cifar10())
    assert list(home.iterdir()) == []
    assert len(files_in(user_cache)) == 6


def test_with_nowhere_to_write_the_error_says_so(server, user_cache, monkeypatch):
    monkeypatch.delenv("PIXLEARN_DATA")
    user_cache.write_bytes(b"a file in the way")
    with pytest.raises(DataUnavailableError, match="cannot be written to"):
        load_cifar10()


@pytest.fixture
def start_fetch(server, user_cache):
    """A function that starts `pixlearn fetch` in another process, on the same miniature data."""
    script = f"""
import dataclasses, pathlib, sys
from pixlearn._support import folders
from pixlearn.cli import main
from pixlearn.datasets.cifar10 import batches, cache, download
batches.DIGESTS, batches.RECORDS = {batches.DIGESTS!r}, {batches.RECORDS}
download.SOURCES = [dataclasses.replace(download.SOURCES[1], url={download.SOURCES[1].url!r})]
download.CLIENT["allow_http"] = True
folders.user_cache = lambda: pathlib.Path({str(user_cache)!a})
locked = cache.locked
cache.locked = lambda folder: print("found no copy", flush=True) or locked(folder)
sys.exit(main(["fetch"]))
"""
    started = []

    def start():
        started.append(subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE))
        assert b"found no copy" in started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_two_processes_at_once_share_one_download(server, mini, start_fetch):
    server.faults[ARCHIVE] = "slow"
    processes = [start_fetch(), start_fetch()]
    server.release.set()
    assert [process.wait(60) for process in processes] == [0, 0]
    assert mini.is_what(load_cifar10())
    assert server.asked == [ARCHIVE]


def test_a_killed_download_leaves_nothing_in_the_way(server, mini, home, start_fetch):
    server.faults[ARCHIVE] = "stalled"
    process = start_fetch()
    assert server.was_asked.wait(60)
    process.kill()
    process.wait()
    assert mini.is_what(load_cifar10())
    assert files_in(home) == {f"{name}.bin" for name in batches.DIGESTS}
