import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import SAMPLE, speech

from demeanor import InputError
from demeanor.media.text import read_lines, read_text

SRT = """1
00:00:01,000 --> 00:00:03,500
Ana María: I was so glad,
really glad.

2
00:01:04,000 --> 00:01:06,000
Ben: Here is the thing: 42
"""
EXPECTED = [
    (1, 3.5, "Ana María", "I was so glad, really glad."),
    (64, 66, "Ben", "Here is the thing: 42"),
]
FORMS = {
    "srt": SRT,
    "windows": "\ufeff" + SRT.replace("\n", "\r\n"),
    "no blank lines": SRT.replace("\n\n", "\n"),
    "double spaced": SRT.replace("\n", "\n\n"),
    "title": "Interview 3\n\n" + SRT,
    "markup": SRT.replace("so glad", "<i>so</i> {\\an8}glad"),
    "zoom": "WEBVTT\n\n" + SRT.replace(",000", ".000").replace(",500", ".500"),
    "teams": """WEBVTT

NOTE made by Teams

1f0c/9-0
00:01.000 --> 00:03.500 align:start
<v Ana Mar&#237;a>I was so glad,
really glad.</v>

NOTE
a remark

1f0c/12-0
0:1:4.0 --> 0:1:6.0
<v.loud Ben>Here is the thing: 42</v>
""",
}


def parsed(tmp_path, text, name="a.vtt", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return [
        (line.span.start, line.span.end, line.name, line.text)
        for line in read_lines(tmp_path / name)
    ]


@pytest.mark.parametrize("form", FORMS)
def test_forms(tmp_path, form):
    assert parsed(tmp_path, FORMS[form]) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert parsed(tmp_path, SRT, "A.SRT", encoding) == EXPECTED


def test_a_line_without_a_name_continues_the_turn(tmp_path):
    lines = parsed(
        tmp_path,
        "Ana: Hello.\nHow are you?\nBen: Fine.\nANA: Good.\nAnd one more thing: sit.",
        "a.txt",
    )
    assert [line[2] for line in lines] == ["Ana", "Ana", "Ben", "Ana", "Ana"]
    assert lines[-1][3] == "And one more thing: sit."


def test_a_colon_in_prose_is_no_name(tmp_path):
    lines = parsed(tmp_path, "It rained.\nWarning: the road is shut.\nWe stayed in.", "a.txt")
    assert {line[2] for line in lines} == {None}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("WEBVTT\n\nhello", "no cue"),
        (SRT.replace("00:01:06,000", "00:00:06,000"), "line 7: the cue ends before"),
        (SRT.replace("00:01:06,000", "soon"), "line 7: cannot read the times"),
    ],
)
def test_refusals_name_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        parsed(tmp_path, text)


@given(
    st.lists(
        st.sampled_from([*SRT.splitlines(), "<v A>", "<v", "NOTE", ":", "-->", "\x1b"]) | st.text(),
        max_size=12,
    )
)
def test_any_text_is_read_or_refused(tmp_path_factory, rows):
    try:
        lines = parsed(tmp_path_factory.getbasetemp(), "\n".join(rows), "fuzz.txt")
    except InputError:
        return
    assert lines and all(0 <= start <= end and text for start, end, _, text in lines)


def test_a_transcript_alone(analyzer, tmp_path):
    (tmp_path / "a.srt").write_text(SRT, encoding="utf-8")
    result = analyzer.analyze(tmp_path / "a.srt")
    names = {person.id: person.name for person in result.people}
    assert [(s.start, s.end, names[s.person], s.text) for s in result.segments] == EXPECTED
    assert result.segments[0].words.emotion == "joy" and result.source.duration == 66


@pytest.mark.parametrize("names", [("Ben: ", "Eve: "), ("", "")])
def test_a_transcript_stands_in_for_recognition(analyzer, tmp_path, names):
    cues = (
        "00:00.000 --> 00:03.600\n{}What now?\n\n00:04.000 --> 00:09.400\n{}I am furious.".format(
            *names
        )
    )
    (tmp_path / "a.vtt").write_text(cues)
    result = analyzer.analyze(SAMPLE, transcript=tmp_path / "a.vtt")
    question, answer = speech(result)
    assert (answer.start, answer.end, answer.text, answer.words.emotion) == (
        4,
        9.4,
        "I am furious.",
        "anger",
    )
    assert answer.voice and answer.face and question.voice and question.face is None
    assert [person.name for person in result.people] == [
        name[:3] or None for name in reversed(names)
    ]


def test_a_short_utf8_file_is_never_garbled(tmp_path):
    text = "item,rater,rating\na,x,1.5\na,y,3\nb,x,\u22122\nb,y,4\n"
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read_text(tmp_path / "a.csv") == text
