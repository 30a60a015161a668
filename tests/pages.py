"""Reading a report's text, tables and plots back."""

import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np

_SVG = "{http://www.w3.org/2000/svg}"


class Page(HTMLParser):
    """`tables` has the rows of each table by its id or class, and `plots` each plot by its alt."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.tables, self.plots = set(), [], {}, {}
        self._text, self._row, self._widest = "", None, None
        self.feed(html)
        self.text = " ".join(self._text.split())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self.links += [attrs[name] for name in ("src", "srcset", "href") if name in attrs]
        if tag == "table":
            self._table = self.tables.setdefault(attrs.get("id") or attrs.get("class"), [])
        elif tag == "tr":
            self._row = []
        elif tag in ("td", "th"):
            self._row.append("")
        elif tag == "source":
            self._widest = self._widest or attrs["srcset"]
        elif tag == "img" and "src" in attrs:
            self.plots.setdefault(attrs["alt"], []).append(Drawing(self._widest or attrs["src"]))
            self._widest = None

    def handle_endtag(self, tag):
        if tag == "tr":
            self._table.append([" ".join(cell.split()) for cell in self._row])
            self._row = None

    def handle_data(self, data):
        self._text += data
        if self._row:
            self._row[-1] += data


class Drawing:
    """A plot's marks in its axes' units, worked out from its ticks as a reader would."""

    def __init__(self, uri):
        root = ElementTree.fromstring(b64decode(uri.removeprefix("data:image/svg+xml;base64,")))
        self.paths, self._texts = root.findall(f"{_SVG}path"), root.findall(f"{_SVG}text")
        self.labels = [text.text for text in self._texts[-2:]]

    def values(self, pixels, axis):
        ticks = [
            (float(text.get(axis)), float(text.text.replace("\u2212", "-").replace(",", "")))
            for text in self._texts[:-2]
            if (text.get("text-anchor") == "end") == (axis == "y") and not text.text.isalpha()
        ]
        return np.polyval(np.polyfit(*zip(*ticks, strict=True), 1), pixels)

    def numbers(self, attribute, value, columns):
        """Those of the paths that have this attribute, in rows."""
        paths = " ".join(path.get("d") for path in self.paths if path.get(attribute) == value)
        found = re.findall(r"-?[\d.]+", paths.replace("h0", ""))
        return np.array(found, float).reshape(-1, columns)

    def points(self, colour):
        x, y = self.numbers("stroke", colour, 2).T
        return self.values(x, "x"), self.values(y, "y")

    def bars(self, colour):
        left, _, top, right, _ = self.numbers("fill", colour, 5).T
        return self.values(left, "x"), self.values(right, "x"), self.values(top, "y")

    def letters(self, colour):
        """The height of each position's letter of this colour; negative if below the line."""
        heights = {}
        for path in self.paths:
            if path.get("fill") == colour and path.get("transform"):
                width, _, _, height, left, top = map(float, path.get("transform")[7:-1].split())
                high, low = self.values([top, top + 100 * height], "y")
                position = round(float(self.values(left + 50 * width, "x")))
                heights[position] = (high - low) * np.sign(high + low)
        return heights
