"""The built site as files."""

import json
import re
import shutil
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from mkdocs.exceptions import PluginError

from protocol.ui.share import read_link
from sitebuild import cache
from tests.site.serving import NOTEBOOK_PAGES, ROOT, build_site


@pytest.fixture(scope="module")
def pages(site_folder):
    """By address, relative to the site's."""
    files = (path for path in site_folder.rglob("index.html") if "lite" not in path.relative_to(site_folder).parts)
    return {
        path.relative_to(site_folder).as_posix().removesuffix("index.html"): BeautifulSoup(
            path.read_bytes(), "html.parser"
        )
        for path in files
    }


def test_no_link_is_broken(pages, site_folder):
    ids = {address: {tag["id"] for tag in page.select("[id]")} for address, page in pages.items()}
    broken, boards = [], []
    for address, page in pages.items():
        for link in {tag.get("href") or tag["src"] for tag in page.select("[href]:not([href='']), [src]")}:
            if urlsplit(link).scheme:
                continue
            target, fragment = urldefrag(urljoin(f"/sub/{address}", link))
            path = unquote(urlsplit(target).path).removeprefix("/sub/")
            if path == "playground/" and fragment.startswith("v1."):
                boards.append(read_link(fragment))
            elif path in pages:
                broken += [(address, link)] * bool(fragment and unquote(fragment) not in ids[path])
            elif path.startswith("/") or not (site_folder / path).is_file():
                broken.append((address, link))
    assert broken == []
    assert len(boards) > 20


@pytest.mark.parametrize("address", NOTEBOOK_PAGES)
def test_a_notebook_page_shows_pictures_and_no_dead_controls(pages, address):
    page = pages[address]
    assert page.select(".outputs .combatlab")
    assert page.select(".outputs :is(input, select, textarea, [data-action], button:not([data-live]))") == []
    assert [
        each.text for each in page.select(".output.text") if re.match(r"<[\w.]+( object at \w+)?>$", each.text)
    ] == []


@pytest.mark.parametrize("address", NOTEBOOK_PAGES)
def test_a_notebook_page_downloads_with_the_same_code(pages, site_folder, address):
    page = pages[address]
    notebook = nbformat.read(site_folder / urljoin(address, page.select_one(".live-bar [download]")["href"]), 4)
    nbformat.validate(notebook)
    code = [cell.source.strip() for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    assert code == [each.text.strip() for each in page.select(".source code")]


def test_a_notebook_in_jupyterlite_links_only_to_what_is_beside_it(site_folder):
    folder = site_folder / "lite" / "files"
    cells = [cell for path in folder.glob("*.ipynb") for cell in nbformat.read(path, 4).cells]
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = set(re.findall(r"\]\((?!https:)([^)#]+)", prose))
    assert {"gallery.ipynb", "game.log"} <= links <= {path.name for path in folder.iterdir()}


def test_rule_numbers_link_to_their_explanations(pages):
    link = pages["notebooks/blocking/"].select_one("a[href='../../rules/#702.111b']")
    assert link["title"] in pages["rules/"].find(id="702.111b").find_parent("tr").text


def test_no_page_tells_where_it_was_built(pages):
    assert [address for address, page in pages.items() if f"{ROOT}/" in page.text] == []


def test_the_schema_and_the_vectors_download(site_folder):
    downloads = site_folder / "downloads"
    assert "ChooseBlockers" in json.loads((downloads / "combatlab.schema.json").read_bytes())["$defs"]
    assert len([json.loads(line) for line in (downloads / "vectors.jsonl").read_bytes().splitlines()]) > 100


def test_a_failing_cell_fails_the_build(tmp_path):
    (tmp_path / "docs").mkdir()
    cell = nbformat.v4.new_code_cell("raise ValueError('this cell fails')")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "docs" / "index.ipynb")
    shutil.copytree(ROOT / "docs" / "sitebuild" / "templates", tmp_path / "docs" / "sitebuild" / "templates")
    config = {"INHERIT": str(ROOT / "mkdocs.yml"), "hooks": [str(ROOT / "docs" / "hooks.py")], "watch": []}
    (tmp_path / "mkdocs.yml").write_text(json.dumps(config), encoding="utf-8")
    built = build_site(tmp_path / "site", tmp_path / "mkdocs.yml")
    assert built.returncode != 0
    assert re.search(r"CellExecutionError.*this cell fails", built.stderr, re.DOTALL)


def test_a_missing_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PluginError, match=r"needs `npm`.*Node\.js"):
        cache.run("npm", "install", cwd=tmp_path)


def test_a_step_is_redone_when_its_input_changes_or_it_failed(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "CACHE", tmp_path / "cache")
    source, made = tmp_path / "source", []
    source.write_bytes(b"one")
    with pytest.raises(ZeroDivisionError):
        cache.cached("step", [source], lambda _: 1 / 0)
    first = cache.cached("step", [source], made.append)
    assert (cache.cached("step", [source], made.append), len(made)) == (first, 1)
    source.write_bytes(b"two")
    assert cache.cached("step", [source], made.append) != first
    assert len(made) == 2
