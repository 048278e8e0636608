"""Fixtures for any test that needs the built site. pyproject.toml loads them as a plugin."""

import pytest

from tests.site.serving import build_site, serve


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    built = build_site(folder)
    assert built.returncode == 0, built.stdout + built.stderr
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    """The site's address, which has a sub-path."""
    with serve(site_folder) as address:
        yield address


@pytest.fixture
def faults(page, site):
    """The test fails on a request to another host, a missing file, a script error or an alert."""
    found = []
    own = ("http://127.0.0.1:", "blob:", "data:")
    page.context.on("request", lambda request: request.url.startswith(own) or found.append(request.url))
    page.context.on("response", lambda reply: reply.status < 400 or found.append(f"{reply.status} {reply.url}"))
    page.on("pageerror", lambda error: found.append(str(error)))
    page.on("dialog", lambda dialog: (found.append(dialog.message), dialog.accept()))
    yield found
    assert found == []
