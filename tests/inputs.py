"""Screens and recordings that can be told apart by their answers."""

import io
from fractions import Fraction
from pathlib import Path
from xml.sax.saxutils import quoteattr

import av
from PIL import Image, ImageDraw, ImageFont

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
_ROWS = ("Wi-Fi", "Bluetooth", "Mobile network", "Airplane mode", "Data usage")


def hierarchy(title="Network settings", rows=_ROWS):
    """A uiautomator dump of a list under a title."""

    def text(label, top, extra):
        bounds = f"[48,{top}][1000,{top + 100}]"
        return f'<node class="android.widget.TextView" text={quoteattr(label)} bounds="{bounds}" {extra}/>'

    nodes = [text(title, 100, 'resource-id="android:id/title"')]
    nodes += [text(row, 320 + 160 * index, 'clickable="true"') for index, row in enumerate(rows)]
    root = f'<node class="android.widget.FrameLayout" bounds="[0,0][1080,1920]">{"".join(nodes)}</node>'
    return f'<hierarchy rotation="0">{root}</hierarchy>'


def picture(title="Network settings", size=(360, 640)):
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    draw.text((16, 34), title, "black", ImageFont.load_default(26))
    for index, row in enumerate(_ROWS[:2]):
        draw.text((16, 112 + 53 * index), row, "black", ImageFont.load_default(18))
    return image


def screenshot(title="Network settings"):
    file = io.BytesIO()
    picture(title).save(file, "PNG")
    return file.getvalue()


def still_recording(width=320, height=240, seconds=1):
    """Five frames in which nothing happens. Its narration is known by its size."""
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("mpeg4", rate=Fraction(5, seconds))
        stream.width, stream.height = width, height
        for _ in range(5):
            container.mux(stream.encode(av.VideoFrame.from_image(picture(size=(width, height)))))
        container.mux(stream.encode())
    return file.getvalue()


def long_recording(seconds):
    """The example recording, repeated without encoding it again until it is at least this long."""
    file, offset = io.BytesIO(), 0
    with av.open(file, "w", format="mp4") as container, av.open(EXAMPLES / "recording.mp4") as template:
        original = template.streams.video[0]
        stream = container.add_stream_from_template(original)
        while offset * original.time_base < seconds:
            with av.open(EXAMPLES / "recording.mp4") as source:
                for packet in source.demux(video=0):
                    if packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        container.mux(packet)
            offset += original.duration
    return file.getvalue()
