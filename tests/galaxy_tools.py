"""Reading the Galaxy tools' XML without Galaxy."""

import re
from pathlib import Path
from xml.etree import ElementTree

FOLDER = Path(__file__).parent.parent / "galaxy/sixmascan"


def tool_names():
    return sorted(path.stem.removeprefix("sixmascan_") for path in FOLDER.glob("sixmascan_*.xml"))


class Tool:
    def __init__(self, name):
        self.root = ElementTree.parse(FOLDER / f"sixmascan_{name}.xml").getroot()
        own = self.root.find("macros")
        files = [ElementTree.parse(FOLDER / entry.text).getroot() for entry in own.iter("import")]
        self.macros = {macro.get("name"): macro for file in [own, *files] for macro in file}

    def text(self, path):
        """The text of an element, with its tokens filled in."""
        return re.sub(r"@\w+@", lambda token: self.macros[token[0]].text, self.root.findtext(path))

    def fields(self):
        """Every `param` of the form, with those of the macros that it uses."""
        return list(self._fields_under(self.root.find("inputs")))

    def _fields_under(self, element):
        yield from element.iter("param")
        for expansion in element.iter("expand"):
            yield from self._fields_under(self.macros[expansion.get("macro")])

    def choices(self, name):
        """The values of the first select field of that name."""
        field = next(field for field in self.fields() if name_of(field) == name and choices(field))
        return choices(field)


def name_of(field):
    return field.get("name") or field.get("argument").removeprefix("--").replace("-", "_")


def choices(field):
    return [option.get("value") for option in field.iter("option")]
