"""Each emotion's colour, in the page and in the overlay. They differ in lightness too."""

COLOURS = {
    "neutral": "#aab3bd", "joy": "#f2b705", "sadness": "#2f6db5", "anger": "#c62f2f",
    "fear": "#7b4ba8", "surprise": "#4cc3e0", "disgust": "#5c7f1e", "contempt": "#8a5a3c",
    "trust": "#3fbf95", "anticipation": "#f0883e", "uncertain": "#dde1e6",
}  # fmt: skip
