from base64 import b64decode
from itertools import pairwise
from xml.etree import ElementTree

from sixmascan.report.svg import Plot, axis


def test_a_narrow_drawing_keeps_its_text_size_and_drops_crowded_ticks():
    plot = Plot(axis("x", 1_000_000, 1_000_100, 10, "{:,.0f}".format), axis("y", 0, 1))
    counts = []
    for drawing in plot.drawings():
        root = ElementTree.fromstring(b64decode(drawing.data_uri.partition(",")[2]))
        assert (root.get("width"), root.get("font-size")) == (str(drawing.width), "13")
        places = [float(x.get("x")) for x in root if (x.text or "").startswith("1,000")]
        # Nine characters of this size take about 60 pixels.
        assert all(after - before > 60 for before, after in pairwise(places))
        assert 30 <= min(places) <= max(places) <= drawing.width - 30
        counts.append(len(places))
    assert counts[0] > counts[-1] >= 2
    assert drawing.width <= 390 - 40
