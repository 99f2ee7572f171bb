import tomllib
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field

from hecton.files import InputError, Model, decode, load_toml, parse_quality, read_bytes
from hecton.files.models import parse_toml


class Fin(Model):
    span_m: float = Field(1.0, gt=0)
    shape: Literal["round", "forked"] = "round"


class Fish(Model):
    name: str
    fins: tuple[Fin, ...] = ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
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


@given(st.text("aé™ñ岩к“ ±½€", min_size=1, max_size=6), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_is_never_taken_for_another_encoding(name, encoding):
    text = f'name = "{name}"\r\n'
    decoded = decode(text.encode(encoding), "a")
    assert decoded.text == text and decoded.encode(text) == text.encode(encoding)


@pytest.mark.parametrize("raw", ["\ufeffint é;".encode("utf-16-be"), "int a; // 洞窟の壁。".encode("cp932")])
def test_text_goes_back_into_the_bytes_that_it_came_from(raw):
    decoded = decode(raw, "a", "surrogateescape")
    assert decoded.text.startswith("int ") and decoded.encode(decoded.text) == raw


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", '"#"', " 'a' "])
def test_a_long_dotted_key_is_refused_before_it_is_parsed(form, part):
    with pytest.raises(InputError, match="line 2 has a key of over 32 dotted parts"):
        parse_toml("# long\n" + form.format(".".join([part] * 20_000)), "a")
    assert parse_toml(form.format(".".join([part] * 32)), "a")


def test_dots_in_text_and_numbers_are_no_key():
    dots, double, single = "." * 99, '"' * 3, "'" * 3
    text = (
        f'a = "\\"{dots}" # {dots}\nb = {single}\n{dots}{single}\nc = {[0.5] * 99}\nd = {double}\\\n"{dots}{double}\n'
    )
    assert parse_toml(text, "a") == tomllib.loads(text)


@pytest.mark.parametrize("bad", ["nan", "1.5", "best"])
def test_quality_out_of_range(bad):
    assert parse_quality("High") == 0.7
    with pytest.raises(InputError, match=bad):
        parse_quality(bad)
