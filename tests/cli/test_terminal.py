from covey.cli.terminal import tell

SENTENCE = "word " * 29 + "end."


def test_a_note_is_wrapped_to_the_screen_under_its_label(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    tell("Note", [SENTENCE])
    first, *others = lines = capsys.readouterr().err.strip().splitlines()
    assert 45 < max(map(len, lines)) <= 50
    assert all(line.startswith(" " * len("Note: ")) for line in others)
    assert " ".join([first, *others]).split() == ["Note:", *SENTENCE.split()]


def test_a_note_in_a_log_is_one_line(capsys):
    tell("Note", [SENTENCE])
    assert capsys.readouterr().err == f"Note: {SENTENCE}\n"
