from typing import Literal

import pytest
from pydantic import Field

from hecton.files import InputError, Model, load_toml, parse_quality, read_bytes, write_atomic


class Fin(Model):
    span_m: float = Field(1.0, gt=0)
    shape: Literal["round", "forked"] = "round"


class Fish(Model):
    name: str
    fins: tuple[Fin, ...] = ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_editor_saves_the_same_settings(tmp_path, encoding):
    path = tmp_path / "poisson é.TOML"
    path.write_bytes('Name = "mérou"\r\n\r\n[[fins]]\r\nSHAPE = "Forked"\r\n'.encode(encoding))
    assert load_toml(path, Fish) == Fish(name="mérou", fins=(Fin(shape="forked"),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "a"\n[[fins]]\nspan = 2', r"fins\[0\]: unknown key 'span'; did you mean 'span_m'"),
        ('name = "a"\n[[fins]]\nspan_m = -2', r"fins\[0\].span_m: should be greater than 0, not -2"),
        ('name = "a"\n[[fins]]\nspan_m = nan', "finite"),
        ('name = "a"\nNAME = "b"', "given twice"),
        ("", "name: is required"),
        ("name = ", "not valid TOML"),
        ("# pasted\nname =\u00a0'a'", r"line 2.*name =\\xa0"),
    ],
)
def test_errors_name_file_key_and_fix(tmp_path, text, message):
    (tmp_path / "fish.toml").write_text(text)
    with pytest.raises(InputError, match=f"fish.toml: .*{message}"):
        load_toml(tmp_path / "fish.toml", Fish)


def test_oversized_file_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(bytes(100))
    with pytest.raises(InputError, match="over the limit"):
        read_bytes(tmp_path / "big", 99)


def test_failed_write_keeps_the_last_good_file(tmp_path):
    write_atomic(tmp_path / "out", "good")
    with pytest.raises(TypeError):
        write_atomic(tmp_path / "out", None)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "good")]


@pytest.mark.parametrize("bad", ["nan", "1.5", "best"])
def test_quality_out_of_range(bad):
    assert parse_quality("High") == 0.7
    with pytest.raises(InputError, match=bad):
        parse_quality(bad)
