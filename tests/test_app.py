"""The server, on loopback, through its API and in Chromium."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from making import ANSWER, HOSTILE, SAMPLE, served, sound, wav
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

PATIENCE = 120_000


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("jobs")


@pytest.fixture(scope="module")
def client(data):
    with served(data) as running:
        yield running


def upload(client, name, content):
    return (
        client.post("/api/jobs", params={"name": name}, content=content).raise_for_status().json()
    )


def ended(client, job):
    for _ in range(2400):
        if (job := client.get(f"/api/jobs/{job['id']}").json())["state"] not in (
            "queued",
            "running",
        ):
            break
        time.sleep(0.05)
    return job


def socket_of(client, **options):
    return connect(f"ws://{client.base_url.netloc.decode()}/api/live", proxy=None, **options)


def test_twenty_uploads_at_once_all_finish_though_the_server_is_killed(tmp_path):
    with served(tmp_path) as first, ThreadPoolExecutor(20) as pool:
        jobs = list(pool.map(lambda n: upload(first, f"{n}.txt", f"I have {n} wishes."), range(20)))
    with served(tmp_path) as second:
        assert [ended(second, job)["state"] for job in jobs] == ["done"] * 20
        assert (
            second.get(f"/api/jobs/{jobs[7]['id']}/result").json()["segments"][0]["text"]
            == "I have 7 wishes."
        )


def test_cancel_retry_and_delete(client, data):
    job = upload(client, "../../a.mp4", SAMPLE.read_bytes())
    address = f"/api/jobs/{job['id']}"
    assert client.post(f"{address}/cancel").json()["state"] == "cancelled"
    assert client.get(f"{address}/result").status_code == 409
    client.post(f"{address}/retry")
    assert ended(client, job)["state"] == "done"
    assert client.get(f"{address}/export/vtt").text.startswith("WEBVTT")
    assert (
        client.get(f"{address}/files/preview.mp4", headers={"range": "bytes=0-9"}).status_code
        == 206
    )
    assert client.get(f"{address}/files/..%2Fjob.json").status_code == 404
    assert client.delete(address).status_code == 204
    assert client.get(address).status_code == 404 and not list(data.glob(f"*{job['id']}"))


def test_an_uploaded_playlist_opens_nothing(client, tmp_path):
    own = wav(tmp_path / "own.wav", sound(*ANSWER))
    for name, text in {
        "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{own}\n#EXT-X-ENDLIST\n",
        "a.mp4": f"ffconcat version 1.0\nfile {own}\n",
    }.items():
        job = ended(client, upload(client, name, text))
        assert job["state"] == "failed" and job["error"].startswith(f"{name}: not a video")


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.test"},
        {"origin": "http://other.test"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_other_pages_can_neither_read_nor_drive_it(client, headers):
    assert client.get("/api/jobs", headers=headers).status_code == 403
    assert client.post("/api/jobs?name=a.txt", content="x", headers=headers).status_code == 403


def test_a_token_guards_every_door(tmp_path):
    with served(tmp_path, "--token", "sesame") as guarded:
        assert guarded.get("/api/jobs").status_code == guarded.get("/?token=no").status_code == 401
        with pytest.raises(InvalidStatus):
            socket_of(guarded)
        assert guarded.get("/api/jobs", headers={"authorization": "Bearer sesame"}).json() == []
        guarded.get("/?token=sesame")
        assert guarded.get("/api/jobs").status_code == 200


def test_bad_requests_get_one_line(client):
    assert "fps" in client.post("/api/jobs?name=a.txt&fps=0", content="x").json()["detail"]
    assert client.post("/api/jobs?name=a.txt", files={"file": b"x"}).status_code == 415
    assert client.post("/api/text", json={"text": "x" * 2_000_000}).status_code == 413
    assert "text" in client.post("/api/text", json={}).json()["detail"]
    assert "/api/jobs/{job_id}/result" in client.get("/openapi.json").json()["paths"]


def test_the_websocket_turns_sound_into_events(client):
    with pytest.raises(InvalidStatus):
        socket_of(client, origin="http://other.test")
    with socket_of(client) as socket:
        assert json.loads(socket.recv())["type"] == "ready"
        socket.send(b"S" + (sound(*ANSWER) * 32767).astype("<i2").tobytes())
        socket.send("end")
        assert "wonderful" in " ".join(json.loads(event).get("text", "") for event in socket)
    with socket_of(client) as socket:
        socket.send(b"Fnonsense")
        assert [json.loads(event)["type"] for event in socket] == ["ready", "error"]


def watched(browser):
    page, trouble = browser.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    return page, trouble


def test_from_upload_to_a_corrected_report(client, browser):
    (page, trouble), name = watched(browser), "<img src=x onerror=alert(1)>.mp4"
    page.goto(str(client.base_url))
    page.set_input_files(
        "#files", {"name": name, "mimeType": "video/mp4", "buffer": SAMPLE.read_bytes()}
    )
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("video")).to_have_js_property("readyState", 4, timeout=PATIENCE)
    page.get_by_label("Name of P1").fill(HOSTILE)
    page.get_by_label("Name of P1").press("Enter")
    expect(page.locator(".person h2").first).to_contain_text(HOSTILE, timeout=PATIENCE)
    page.get_by_role("button", name="sadness", exact=True).click()
    link = page.locator("#profiles a").get_attribute("href")
    assert client.get(link).json()["channels"]
    page.get_by_label("Who is the same person as P1").select_option("P2")
    page.get_by_role("button", name="Merge").first.click()
    expect(page.locator(".person")).to_have_count(1, timeout=PATIENCE)
    expect(page.locator("#profiles a")).to_contain_text(HOSTILE)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and trouble == []


def test_the_live_page_reads_a_fake_camera(client, chromium, ffmpeg, tmp_path):
    camera, microphone = tmp_path / "a.y4m", tmp_path / "a.wav"
    part = ["-v", "error", "-ss", "4", "-t", "6", "-i", os.fspath(SAMPLE)]
    subprocess.run([ffmpeg, *part, "-r", "10", camera, "-ar", "48000", microphone], check=True)
    page, trouble = watched(
        chromium(
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={camera}",
            f"--use-file-for-fake-audio-capture={microphone}",
        )
    )
    page.goto(f"{client.base_url}/live")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#readings")).to_contain_text("joy", timeout=PATIENCE)
    expect(page.locator("#trails circle")).to_have_count(1, timeout=PATIENCE)
    expect(page.locator("#said")).to_contain_text("wonderful", timeout=PATIENCE)
    page.get_by_role("button", name="Stop").click()
    assert trouble == [] and page.inner_text("#problem") == ""
