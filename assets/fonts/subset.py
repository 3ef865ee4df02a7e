"""Rebuilds the embedded fonts. Needs fontTools, and Debian's fonts-noto-cjk and fonts-inter.

The subsets are renamed, as the Open Font License asks of changed fonts.
"""

from collections.abc import Iterable
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SYSTEM = Path("/usr/share/fonts/opentype")
HERE = Path(__file__).parent
SIMPLIFIED_CHINESE_FACE = 2


def gbk() -> set[int]:
    tags = (bytes([lead, trail]) for lead in range(0x81, 0xFF) for trail in range(0x40, 0xFF))
    codes = {ord(character) for tag in tags for character in tag.decode("gb18030", "ignore")}
    # encoding_rs follows GB18030-2022, which gave these private-use tags real code points.
    reassigned = {0x1E3F, *range(0x9FB4, 0x9FBC), *range(0xFE10, 0xFE1A)}
    return {code for code in codes if not 0xE000 <= code <= 0xF8FF} | reassigned


def write(source: str, face: int, codes: Iterable[int], name: str, features: list[str]) -> None:
    font = TTFont(SYSTEM / source, fontNumber=face, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=features, hinting=False))
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6):
            record.string = name
    font["CFF "].cff.fontNames = [name]
    font.save(HERE / f"{name}.otf")


if __name__ == "__main__":
    kana = range(0x3000, 0x3100)
    write(
        "noto/NotoSansCJK-Regular.ttc",
        SIMPLIFIED_CHINESE_FACE,
        {*gbk(), *range(0x20, 0x7F), *kana},
        "GlyphscopeCJK",
        [],
    )
    interface = {
        *range(0x20, 0x250),
        *range(0x300, 0x370),
        *range(0x1E00, 0x1F00),
        *map(ord, "–—‘’“”•…←↑→↓⇧⌘⌥−✓▾▸�"),
    }
    write("inter/Inter-Regular.otf", -1, interface, "GlyphscopeText", ["kern", "mark"])
    write("inter/Inter-SemiBold.otf", -1, interface, "GlyphscopeStrong", ["kern", "mark"])
