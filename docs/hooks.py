"""MkDocs hooks: where the parts in `sitebuild` join the build."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs_jupyter.config import settings
from mkdocs_jupyter.plugin import NotebookFile

from sitebuild import lite, notebooks, reference, search, takeaway
from sitebuild.browser.rule_links import link_rules
from sitebuild.cache import HERE, ROOT, Input, cached
from sitebuild.downloads import PINS
from sitebuild.runtime import Runtime

NOTEBOOKS = ROOT / "notebooks"

scratch: TemporaryDirectory[str]
runtime: Runtime
explanations: dict[str, str]
lite_files: dict[str, bytes]
downloads: dict[str, bytes]
shown: str


def on_pre_build(config: MkDocsConfig) -> None:
    global scratch, runtime, explanations, lite_files, downloads
    scratch, downloads = TemporaryDirectory(), {}
    explanations = reference.rule_explanations()
    runtime = Runtime.build(Path(scratch.name), explanations)
    lite_files = {path.name: path.read_bytes() for path in NOTEBOOKS.glob("[!.]*.*") if path.suffix != ".ipynb"}

    settings.templates_dir = str(HERE / "templates")
    # mkdocs-jupyter runs a notebook again only if its text has changed. It must also if the package has.
    inputs: list[Input] = [runtime.archives.name, PINS, *sorted((HERE / "templates").rglob("*.j2"))]
    config.plugins["mkdocs-jupyter"].config["cache_dir"] = str(cached("pages", inputs, lambda _: None))


@event_priority(50)  # before mkdocs-jupyter looks for notebooks
def on_files(files: Files, config: MkDocsConfig) -> None:
    for path in sorted(NOTEBOOKS.glob("[!.]*.*")):
        files.append(File(f"notebooks/{path.name}", str(ROOT), config.site_dir, config.use_directory_urls))
    for name, path in reference.write_downloads(Path(scratch.name)).items():
        files.append(File.generated(config, name, abs_src_path=str(path)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri == "rules.md":
        return reference.anchor_rules(markdown)
    return reference.fill(markdown).replace("](../notebooks/", "](notebooks/")


def on_page_content(html: str, page: Page, files: Files, config: MkDocsConfig) -> str:
    if isinstance(page.file, NotebookFile):
        soup = BeautifulSoup(html, "html.parser")
        notebook, name = takeaway.notebook_of(page, soup), takeaway.notebook_name(page)
        lite_files[name] = takeaway.for_jupyterlite(notebook)
        downloads[name] = takeaway.for_download(notebook, config.site_url, runtime.wheel.name)
        html = notebooks.finish_page(soup, page, files, runtime.manifest)
    return link_rules(html, explanations, get_relative_url("rules/", page.url))


@event_priority(50)
def _before_search_reads(_context: object, /, page: Page, **_: object) -> None:
    global shown
    shown, page.content = str(page.content), search.searchable(str(page.content))


@event_priority(-50)
def _after_search_reads(_context: object, /, page: Page, **_: object) -> None:
    page.content = shown


on_page_context = CombinedEvent(_before_search_reads, _after_search_reads)


def on_post_build(config: MkDocsConfig) -> None:
    site = Path(config.site_dir)
    for name, data in downloads.items():
        (site / "downloads" / name).write_bytes(data)
    runtime.install(site / "runtime")
    lite.install_wheels(site / "runtime", runtime.wheel)
    shutil.copytree(lite.build_app(lite_files), site / "lite", dirs_exist_ok=True)
    scratch.cleanup()
