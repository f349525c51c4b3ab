"""The command itself."""

from urllib.request import ProxyHandler, build_opener

from tests.support.local_page import RunningPage


def fetch(address):
    with build_opener(ProxyHandler({})).open(address) as response:
        return response.read().decode()


def test_it_prints_its_address_serves_and_stops_at_ctrl_c(folder):
    server = RunningPage(folder)
    try:
        assert server.first_line.startswith("http://127.0.0.1:")
        assert "class HexGrid" in fetch(server.address + "static/hexes.js")
    finally:
        assert server.stop() == (130, "")
    assert list(folder.iterdir()) == []
