"""Schemathesis against a real server: every answer is one that its OpenAPI schema promises."""

import subprocess
import sys
import time

from making import SAMPLE, served

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,negative_data_rejection"
)


def test_the_api_keeps_to_its_schema(tmp_path):
    with served(tmp_path / "jobs") as client:
        job = client.post("/api/jobs?name=a.mp4", content=SAMPLE.read_bytes()).json()["id"]
        while client.get(f"/api/jobs/{job}").json()["state"] in ("queued", "running"):
            time.sleep(0.2)
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.job_id" = "{job}"\n')
        for which in "--exclude-method", "--include-method":  # the job is deleted last
            run = subprocess.run(
                [
                    sys.executable, "-m", "schemathesis.cli", "run",
                    f"{client.base_url.join('/openapi.json')}", which, "DELETE", "--seed", "1",
                    "--max-examples", "12", "--phases", "coverage,fuzzing", "--checks", CHECKS,
                    "--max-redirects", "0", "--suppress-health-check", "all", "--no-color",
                ],
                cwd=tmp_path, capture_output=True, text=True, check=False,
            )  # fmt: skip
            assert run.returncode == 0, run.stdout + run.stderr
        assert client.get(f"/api/jobs/{job}").status_code == 404
