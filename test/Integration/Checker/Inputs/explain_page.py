"""Tests the page that --explain writes for tiles.mlir."""

import html
import json
import os
import re
import subprocess
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path

KERNEL = (Path(__file__).parent / "tiles.mlir").read_bytes()
MARKUP = '<script>alert("1")</script> \'><img src=x> &amp; <!--'
NAME_WITH_MARKUP = "<script>\"'&lt;.mlir"
GBK = "向量".encode("gbk")


def line_of(text):
    return KERNEL[: KERNEL.index(text)].count(b"\n") + 1


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def rows_with(self, style):
        return [a["id"] for _, a in self.tags if style in a.get("class", "").split() and "id" in a]


class WithFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def explain(self, rounds=3, mask=128, source=KERNEL, name="tiles.mlir"):
        (self.folder / name).write_bytes(source)
        inputs = ["--input=256xf16=1", f"--input=index={rounds}", f"--input=index={mask}"]
        command = ["piton-run", name, *inputs, "--check", "--explain=page.html"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0 if mask == 128 else 1, done.stderr)
        return (self.folder / "page.html").read_text(encoding="utf-8")


class Page(WithFolder):
    def test_size_does_not_follow_the_length_of_the_run(self):
        short, long = self.explain(rounds=200), self.explain(rounds=20000)
        self.assertIn("20000 runs", long)
        self.assertLess(len(long), 1.1 * len(short))

    def test_fault_and_its_other_parties_are_marked(self):
        page = Parsed(self.explain(mask=100))
        self.assertIn("uninitialised fault in block 0", page.text)
        self.assertEqual(page.rows_with("fault"), [f"L{line_of(b'lt.data_copy %x')}"])
        parties = [f"L{line_of(text)}" for text in (b"%result =", b"lt.relu")]
        self.assertEqual(page.rows_with("party"), parties)

    def test_clean_run_marks_nothing(self):
        page = Parsed(self.explain())
        self.assertEqual(page.rows_with("fault") + page.rows_with("party"), [])
        self.assertEqual(len(page.rows_with("op")), 4)

    def test_every_link_stays_on_the_page(self):
        text = self.explain(mask=100)
        attributes = [attributes for _, attributes in Parsed(text).tags]
        links = {a[name] for a in attributes for name in ("href", "src") if name in a}
        self.assertTrue(links)
        self.assertLessEqual(links, {"#" + a["id"] for a in attributes if "id" in a})
        self.assertNotRegex(text, r"url\(|@import")

    def test_markup_in_the_source_and_its_name_stays_text(self):
        plain = Parsed(self.explain(mask=100, source=KERNEL + b"// plain"))
        source = KERNEL + b"// " + MARKUP.encode()
        page = Parsed(self.explain(mask=100, source=source, name=NAME_WITH_MARKUP))
        self.assertEqual(page.tags, plain.tags)
        self.assertIn(MARKUP, page.text)
        self.assertEqual(page.text.count(NAME_WITH_MARKUP), 2)

    def test_gbk_bytes_leave_the_page_valid_utf8(self):
        source = KERNEL + b"// before " + GBK + b"<b> after " + "向量".encode()
        page = Parsed(self.explain(source=source, name=os.fsdecode(GBK + b"<b>.mlir")))
        self.assertRegex(page.text, "// before .+<b> after 向量")
        self.assertIn("<b>.mlir", page.text)


# The page allows no script, so a second page holds it in a frame and measures it.
MEASURE = """<!DOCTYPE html><meta charset=utf-8>
<iframe width=1200 height=800 srcdoc="PAGE"></iframe><pre></pre>
<script>onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const colour = cell => frames[0].getComputedStyle(cell).backgroundColor;
  const box = element => element.getBoundingClientRect();
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title,
    foreignElements: all("script, img").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    highlighted: all("tr[id] .code").filter(cell => colour(cell) == colour(all(".report")[0]))
        .map(cell => cell.textContent.trim()),
    picturesBesideSource: all("tr.op").map(row =>
        box(row.querySelector("svg")).left >= box(row.querySelector(".code")).right &&
        box(row.querySelector("rect")).height > 4),
  });
};</script>"""


class Browser(WithFolder):
    def test_layout(self):
        source = KERNEL + b"// " + MARKUP.encode() + b"x" * 500
        page = self.explain(mask=100, source=source, name=NAME_WITH_MARKUP)
        outer = self.folder / "measure.html"
        outer.write_text(MEASURE.replace("PAGE", html.escape(page)), encoding="utf-8")
        command = [
            "chromium",
            "--headless",
            # Its sandbox cannot start in most containers.
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={self.folder / 'profile'}",
            "--dump-dom",
            outer.as_uri(),
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
        self.assertEqual(
            json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", done.stdout)[1])),
            {
                "title": NAME_WITH_MARKUP,
                "foreignElements": 0,
                "overflow": 0,
                "highlighted": ["lt.data_copy %x, %result count(128) : memref<256xf16>, !result"],
                "picturesBesideSource": [True] * 4,
            },
        )


unittest.main()
