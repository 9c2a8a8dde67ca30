import pytest


@pytest.mark.parametrize(
    ("text", "emotion", "polarity"),
    [
        ("I am so happy for you!", "joy", "positive"),
        ("i miss her so much it hurts", "sadness", "negative"),
        ("How dare you speak to me like that!", "anger", "negative"),
        ("I'm terrified of what comes next.", "fear", "negative"),
        ("The meeting is on the second floor.", "neutral", "neutral"),
    ],
)
def test_plain_cases(analyzer, text, emotion, polarity):
    [segment] = analyzer.analyze_text(text).segments
    assert (segment.words.emotion, segment.words.polarity) == (emotion, polarity)
    assert (segment.start, segment.end, segment.face, segment.voice) == (0, 0, None, None)
    assert segment.fused.probabilities == pytest.approx(segment.words.probabilities, abs=1e-3)


def test_negation(analyzer):
    unhappy, fine = analyzer.analyze_text(
        "My boss is not happy.\nThe exam was hardly a disaster."
    ).segments
    assert unhappy.words.polarity == "negative" and fine.words.polarity != "negative"


@pytest.mark.parametrize(
    "text", ["Ich bin heute sehr traurig.", "Estoy muy feliz de verte.", "我今天很难过"]
)
def test_other_languages_are_not_scored_as_english(analyzer, text):
    result = analyzer.analyze_text(text)
    assert (result.segments[0].text, result.segments[0].words, result.segments[0].fused) == (
        text,
        None,
        None,
    )
    assert "not in English" in result.notes[0]


@pytest.mark.parametrize("text", ["...", "12345", "https://example.org/a"])
def test_text_without_words_is_null(analyzer, text):
    assert analyzer.analyze_text(text).segments[0].words is None


def test_a_long_line_is_read_by_sentences_to_its_end(analyzer):
    result = analyzer.analyze_text("The table is by the door. " * 30 + "I am terrified.")
    assert len(result.segments) == 31 and result.segments[-1].words.emotion == "fear"
