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
