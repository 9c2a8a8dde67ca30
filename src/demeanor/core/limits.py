"""What Demeanor refuses, so that time and memory stay in proportion."""

MAX_HOURS = 24  # of one recording
MAX_FRAME_PIXELS = 8192 * 4320
MAX_PICTURE_PIXELS = 210_000_000
MAX_TEXT_BYTES = 50_000_000
MAX_LINES = 500_000  # of one text; each takes some 18 kB of memory
MAX_FACES = 50  # followed at once in a video; a picture has no limit
MAX_UPLOAD_BYTES = 50 * 10**9
MAX_LIVE = 4  # connections to one server, each with its own models
MAX_SENSOR_BYTES = 300_000_000  # of one text file
MAX_SENSOR_HOURS = 48
