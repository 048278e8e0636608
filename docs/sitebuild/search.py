"""A page as the search should read it."""

from bs4 import BeautifulSoup


def searchable(html: str) -> str:
    """The search runs a table's cells together, and cuts its excerpts anywhere, so each row becomes a paragraph.

    A row with an anchor, such as a rule's, becomes a section. Its name is then a title, which outranks any mention.
    """
    soup = BeautifulSoup(html, "html.parser")
    for unread in soup.select("[data-search-exclude], .tabbed-labels, thead, .doc-signature"):
        unread.extract()
    for row in soup.select("tr"):
        row.name = "p"
        for cell in row.select("td")[:-1]:
            cell.append(" · ")
        if anchor := row.select_one("td:first-child > [id]"):
            heading = soup.new_tag("h4", id=str(anchor["id"]), string=anchor.get_text())
            row.insert_before(heading)
            row.select("td")[0].extract()
    return str(soup)
