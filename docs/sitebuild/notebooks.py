"""From the cells that mkdocs-jupyter has run to a page of the site."""

import logging
import posixpath
from html import escape
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from markdown.extensions.toc import nest_toc_tokens, slugify, unique
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import get_relative_url
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from sitebuild.takeaway import notebook_name

log = logging.getLogger("mkdocs.hooks")

TOOLBAR = """<div class="live-bar" data-search-exclude>
<button type="button" class="primary" data-live="start">Run this page</button>
<button type="button" class="primary" data-live="share">Copy link to this board</button>
<button type="button" data-live="start" class="restart">Restart</button>
<button type="button" data-live="reset-page">Reset page</button>
<a href="{root}/lite/notebooks/index.html?path={name}" class="lite">Open in JupyterLite</a>
<a href="{root}/downloads/{name}" download="{name}">Download notebook</a>
</div><p class="kept-message" role="alert"></p>"""

# The script is inline so that the example board is hidden before it can be painted, even if live.js never arrives.
LINK_NOTE = """<script>if (location.hash) document.currentScript.parentElement.dataset.link = "awaited"</script>
<noscript><p data-search-exclude>This is an example board. The board in a link needs JavaScript.</p></noscript>
<p class="link-message" role="alert"></p>
<p class="link-note" data-search-exclude><span>The board in this link shows here once Python is running.</span>
<button type="button" data-live="leave-link">Go on without the link</button></p>"""

FRAME = """<div class="notebook" data-runtime="{manifest}">{cells}
<div class="live-status" data-search-exclude><span role="status"></span><progress aria-label="Progress"></progress>
<button type="button" data-live="stop">Stop</button><button type="button" data-live="start">Start again</button></div>
</div><script type="module" src="{script}"></script>"""


def finish_page(soup: BeautifulSoup, page: Page, files: Files, manifest: str) -> str:
    _list_headings(soup, page)
    _highlight(soup)
    _resolve_links(soup, page, files)
    _merge_styles(soup)
    toolbar = TOOLBAR.format(root=get_relative_url(".", page.url).rstrip("/"), name=notebook_name(page))
    if place := soup.h1:
        place.insert_after(BeautifulSoup(toolbar, "html.parser"))
    else:
        log.warning("%s has no title: start it with a `# heading`", page.file.src_uri)
    if shared := soup.select_one(".cell.shared"):
        shared.insert_before(BeautifulSoup(LINK_NOTE, "html.parser"))
    return FRAME.format(manifest=escape(manifest), cells=soup, script=get_relative_url("assets/live.js", page.url))


def _prose(soup: BeautifulSoup, selector: str) -> list[Tag]:
    return [tag for tag in soup.select(selector) if not tag.find_parent(class_="outputs")]


def _list_headings(soup: BeautifulSoup, page: Page) -> None:
    """Give headings the ids and the table of contents that they would have in a Markdown page."""
    tokens, ids = [], set[str]()
    for heading in _prose(soup, "h1, h2, h3"):
        for anchor in heading.select(".anchor-link"):
            anchor.decompose()
        name = heading.get_text()
        heading["id"] = id = unique(slugify(name, "-"), ids)
        heading.append(soup.new_tag("a", attrs={"class": "headerlink", "href": f"#{id}"}, string="¶"))
        tokens.append({"level": int(heading.name[1]), "id": id, "name": escape(name)})
    page.toc = get_toc(nest_toc_tokens(tokens))  # type: ignore[arg-type]
    page.present_anchor_ids = ids


def _highlight(soup: BeautifulSoup) -> None:
    """Mark up code as the theme expects."""
    for code in soup.select(".source code"):
        html = highlight(code.get_text(), get_lexer_by_name("python"), HtmlFormatter(nowrap=True)).rstrip("\n")
        code.clear()
        code.extend(BeautifulSoup(f"<pre>{html}</pre>", "html.parser").contents[0])  # type: ignore[arg-type]
        code["class"] = "highlight"
    for block in _prose(soup, ".highlight > pre"):
        code = soup.new_tag("code")
        code.extend(block)
        block.append(code)


def _resolve_links(soup: BeautifulSoup, page: Page, files: Files) -> None:
    """Links are written to work in the repository. Point them at pages, and warn of any that leads nowhere."""
    for tag in _prose(soup, "a[href], img[src]"):
        attribute = "href" if tag.name == "a" else "src"
        link = urlsplit(str(tag[attribute]))
        if link.scheme or not link.path:
            continue
        in_repository = posixpath.join("" if "/" in page.file.src_uri else "docs", page.file.src_uri, "..", link.path)
        if target := files.get_file_from_path(posixpath.normpath(in_repository).removeprefix("docs/")):
            tag[attribute] = link._replace(path=target.url_relative_to(page.file)).geturl()
        else:
            log.warning("%s links to %s, which is not on the site", page.file.src_uri, link.path)


def _merge_styles(soup: BeautifulSoup) -> None:
    """Each picture brings its styles. Keep one copy, outside the outputs, which a live page replaces."""
    for style in {style.get_text(): style.extract() for style in soup.select("style")}.values():
        soup.insert(0, style)
