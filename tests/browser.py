"""Asking a real browser about a page."""

import html
import json
import os
import subprocess

_PROBE = """<script>
const wait = setInterval(() => {
  if (!(%s)) return;
  clearInterval(wait);
  document.title = JSON.stringify({errors, found: %s});
}, 50);
</script></body>"""
_LISTEN = "<head><script>const errors = []; addEventListener('error', event => errors.push(event.message));</script>"


def probed(tool, page, folder, expression, ready="true"):
    """The value of a JavaScript expression, once the page is `ready`. The page must raise no error."""
    text = page.read_text("utf-8").replace("<head>", _LISTEN, 1)
    (copy := folder / "probed.html").write_text((_PROBE % (ready, expression)).join(text.rsplit("</body>", 1)), "utf-8")
    flags = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run"]
    flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={folder / 'profile'}", "--virtual-time-budget=8000", "--dump-dom", copy.as_uri()]
    dom = subprocess.run([tool("chromium"), *flags], capture_output=True, encoding="utf-8", check=True, timeout=240)
    said = json.loads(html.unescape(dom.stdout.partition("<title>")[2].partition("</title>")[0]))
    assert said["errors"] == []
    return said["found"]
