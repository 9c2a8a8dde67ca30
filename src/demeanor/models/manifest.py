"""Every model that Demeanor uses: where it comes from, its licence, and its pinned checksums."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wheel:
    """Files inside their maker's own Python package."""

    requirement: str
    sha256: str
    members: tuple[str, ...]

    @property
    def version(self) -> str:
        return self.sha256[:12]


@dataclass(frozen=True)
class Hub:
    """Files on the Hugging Face hub."""

    repository: str
    revision: str
    sha256: dict[str, str]

    @property
    def version(self) -> str:
        return self.revision[:12]


class Whisper(Hub):
    """A checkpoint that is converted after download."""


@dataclass(frozen=True)
class Download:
    name: str
    job: str
    maker: str
    licence: str
    megabytes: int
    source: Wheel | Hub


FACE_FINDER = Download(
    "mediapipe-face", "finds and follows faces", "Google", "Apache-2.0", 36,
    Wheel(
        "mediapipe==0.10.21",
        "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3",
        (
            "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
            "mediapipe/modules/face_landmark/face_landmark.tflite",
        ),
    ),
)  # fmt: skip

BACKBONE = Download(
    "dinov2-small", "describes pictures", "Meta", "Apache-2.0", 88,
    Hub(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        {"model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
    ),
)  # fmt: skip


def _whisper(size: str, licence: str, megabytes: int, revision: str, *sums: str) -> Download:
    files = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
    source = Whisper(f"openai/whisper-{size}", revision, dict(zip(files, sums, strict=True)))
    return Download(f"whisper-{size}", "transcribes speech", "OpenAI", licence, megabytes, source)


WHISPERS = {
    "tiny": _whisper(
        "tiny",
        "Apache-2.0",
        151,
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
        "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    "base": _whisper(
        "base",
        "Apache-2.0",
        290,
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    "small": _whisper(
        "small",
        "Apache-2.0",
        967,
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
        "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    "medium": _whisper(
        "medium",
        "Apache-2.0",
        3056,
        "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
        "62f73550fa6db24b0c6f6c5962bd0dae80fa644e93cde9cd9c3792971b47fd28",
        "18706810eb740d1dc54d1db181358d5f8578600d0f449e51dfd4798c0223a1f5",
        "503290bc2da3923915d96a96ab96ddaa76e7ea18fbd4c5c1822a2947c82c86db",
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    "large-v3-turbo": _whisper(
        "large-v3-turbo",
        "MIT",
        1618,
        "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
        "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
        "c5b526b3e3cd64cd8940dabb45e8ba726629e22d8ed389c29b552f9140daf04a",
        "cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c",
        "297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd",
    ),
}

# Our own models, which ship in the package: the job, and the terms of the data behind each.
SHIPPED = {
    "face": ("reads expressions", "Apache-2.0; trained on research data"),
    "identity": ("tells faces apart", "Apache-2.0; trained on research data"),
    "voice": (
        "reads tone",
        "Apache-2.0; trained partly on non-commercial data",
    ),
    "speaker": ("tells voices apart", "Apache-2.0; trained partly on non-commercial data"),
    "words": ("reads text", "Apache-2.0; trained partly on non-commercial data"),
}
