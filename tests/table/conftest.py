import pytest

from covey.table.read import read_table


@pytest.fixture
def file_of(tmp_path):
    """Return a function that saves text or bytes, and gives the path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read_text(file_of):
    return lambda text, **options: read_table(file_of(text), **options)


@pytest.fixture
def read_cells(read_text):
    """Return a function that reads some cells as a file's column ``x``, giving it and the notes."""

    def read(cells, sep="\t", **options):
        lines = [f'{i}{sep}"{cell}"{sep}z' for i, cell in enumerate(cells)]
        table = read_text("\n".join([f"id{sep}x{sep}other", *lines]), sep=sep, **options)
        return table["x"], " ".join(table.attrs["notes"])

    return read
