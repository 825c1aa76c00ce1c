"""Every figure becomes a PNG that we wrote, so that no format's reader sees a stranger's file."""

import base64
import importlib.util
import io
import re
import warnings
from pathlib import Path

MOST_PIXELS = 50_000_000
LONGEST_SIDE = 2400
# In centimetres.
WIDEST = 12.0
TALLEST = 11.0


class Unusable(Exception):
    """The text follows "it"."""


def read_picture(address: str, empty_folder: Path) -> tuple[bytes, float]:
    """The PNG and its width on the page. Only a `data:` address is read."""
    found = re.fullmatch(r"data:image/([a-z+]+);base64,([A-Za-z0-9+/=\s]*)", address)
    if not found:
        raise Unusable("is not part of the report")
    try:
        data = base64.b64decode(found[2])
        return _redrawn(_rasterised(data, empty_folder) if found[1] == "svg+xml" else data)
    except Unusable:
        raise
    except Exception as error:  # Each decoder has exceptions of its own.
        raise Unusable("is damaged or too large") from error


def _rasterised(svg: bytes, empty_folder: Path) -> bytes:
    if importlib.util.find_spec("typst") is None:
        raise Unusable("is an SVG, which takes Typst to draw. Make a PDF once, which installs that")
    import typst

    # Typst would follow such an address.
    if re.search(rb"""<!ENTITY|href\s*=\s*(?!["'](?:#|data:image/(?:png|jpeg))|\s)""", svg):
        raise Unusable("refers to other files")
    source = """#set page(width: auto, height: auto, margin: 0pt)
        #let drawn = image.with(bytes(sys.inputs.svg), format: "svg")
        #context if measure(drawn(width: 12cm)).height > 12cm { drawn(height: 12cm) } else {
          drawn(width: 12cm) }"""
    page = empty_folder / "figure.typ"
    page.write_text(source)
    return typst.compile(
        page, root=empty_folder, format="png", ppi=250, sys_inputs={"svg": svg.decode()}
    )


def _redrawn(data: bytes) -> tuple[bytes, float]:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = MOST_PIXELS
    warnings.simplefilter("error", Image.DecompressionBombWarning)
    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as opened:
        picture = opened.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    png = io.BytesIO()
    paper.save(png, "PNG")
    at_96_dpi = paper.width * 2.54 / 96
    return png.getvalue(), max(0.1, min(at_96_dpi, WIDEST, TALLEST * paper.width / paper.height))
