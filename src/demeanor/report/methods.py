"""A paragraph for a paper's methods section, from what a result records of its making."""

from demeanor.core.result import Result

OPENING = "Expressed emotion was estimated with Demeanor"
_FUSION = {
    "reliability": "a product of their calibrated probabilities, weighted by each channel's "
    "reliability at that moment",
    "product": "a weighted product of their calibrated probabilities",
    "sum": "a weighted sum of their calibrated probabilities",
    "vote": "a majority vote",
}


def methods(result: Result) -> str:
    options, versions = result.options, dict(result.versions)
    fusion = _FUSION.get(options.fusion, f"a trained model ({options.fusion})")
    language = f"set to {options.language}" if options.language else "detected"
    speakers = f"given ({options.speakers})" if options.speakers else "estimated"
    sentences = [
        f"{OPENING} {versions.pop('demeanor')}.",
        f"Faces were followed with MediaPipe's detector and mesh, and their expression was "
        f"classified {options.fps:g} times a second.",
        f"Speech was found with Silero VAD and, unless a transcript was supplied, transcribed with "
        f"Whisper ({options.speech_model}; the language was {language}).",
        f"Speakers were told apart by voice or channel (their number was {speakers}), and matched "
        "to faces by mouth movement.",
        "Each person's time was cut at pauses into segments of about six seconds, in which the "
        f"tone of voice and the words were classified. The channels were fused by {fusion}.",
        "Readings were adapted with profiles." * bool(result.profiles),
        "Stress estimated from body signals contributed to arousal." * options.sensor_arousal,
        "The estimates describe how an expression would be perceived, not what a person felt.",
        f"Model versions: {', '.join(f'{name} {version}' for name, version in versions.items())}.",
    ]
    return " ".join(filter(None, sentences))
