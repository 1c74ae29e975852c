"""The other tests here mean something only if input reaches a page as a person's does, and faults are noticed."""

from tests.pages.servers import serving

PROBE = """<!doctype html><body style="margin: 0">
<div style="width: 200px; height: 100px; background: #f00; touch-action: none"></div>
<input id="words"><input type="file"><a download="saved.txt" href="data:,kept">Save</a><button>Throw</button>
<script>
  const seen = [];
  for (const type of ["pointerdown", "pointerup", "click"]) document.querySelector("div").addEventListener(
    type, event => seen.push([type, event.pointerType, event.clientX, event.isTrusted].join(" ")));
  onkeydown = event => seen.push([event.key, event.repeat].join(" "));
  document.querySelector("button").onclick = () => { Promise.reject(Error("refused")); throw Error("thrown"); };
</script>"""


def probing(page, folder):
    (folder / "probe.html").write_text(PROBE)
    page.goto(folder / "probe.html")


def test_mouse_finger_and_keys_reach_the_page(page, tmp_path):
    probing(page, tmp_path)
    for press, kind in ((page.click, "mouse"), (page.tap, "touch")):
        press("div")
        page.wait("seen.length == 3")
        assert page.js("seen.splice(0)") == [f"{e} {kind} 100 true" for e in ("pointerdown", "pointerup", "click")]
    page.drag(("div", 0.1, 0.5), ("div", 0.9, 0.5), touch=True)
    assert page.js("seen.splice(0)") == ["pointerdown touch 20 true", "pointerup touch 180 true"]
    page.hold("ArrowRight", repeats=1)
    assert page.js("seen.splice(0)") == ["ArrowRight false", "ArrowRight true"]
    page.fill("#words", "old")
    page.fill("#words", "(w-3)^2 + É")
    assert page.js("words.value") == "(w-3)^2 + É"


def test_files_and_pictures_pass(page, tmp_path):
    probing(page, tmp_path)
    page.upload("[type=file]", tmp_path / "probe.html")
    assert page.js("document.querySelector('[type=file]').files[0].text()") == PROBE
    page.click("a")
    page.wait(lambda: [file.read_text() for file in page.downloads.glob("saved.txt")] == ["kept"])
    page.resize(375, 667)
    assert page.screenshot().size == (375, 667)
    assert page.screenshot("div").getcolors() == [(200 * 100, (255, 0, 0))]


def test_a_pages_errors_and_requests_are_noticed(page, tmp_path):
    probing(page, tmp_path)
    with serving(tmp_path) as address:
        for host in ("127.0.0.1", "localhost"):
            page.goto(url := address.replace("127.0.0.1", host) + "probe.html")
            assert url in page.requests
    page.click("button")
    page.wait(lambda: sorted(page.errors) == ["Error: refused", "Error: thrown"])
    page.clear()
    assert not page.errors
