"""The auditor sees a project as Unity does: packages, assembly definitions and their symbols."""

import pytest

from hecton.api.audit import audit
from hecton.audit.assemblies import in_range
from hecton.files import InputError

PROJECT = {"ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 6000.0.23f1\r\n"}
USER = "using Kelp; struct S : IComponentData { Frond a; }"
CACHE = "Library/PackageCache"


def package(folder, fields, version="1.2.0"):
    return {
        f"{folder}/package.json": {"name": "com.reef.kelp", "version": version},
        f"{folder}/Runtime/Kelp.asmdef": {"name": "Kelp"},
        f"{folder}/Runtime/Frond.cs": f"namespace Kelp {{ public struct Frond : IComponentData {{ {fields} }} }}",
    }


def sizes(report):
    return {each.name: each.size for each in report.structs}


@pytest.mark.parametrize("path", ["", "Assets", "Assets/Game", "Assets/Game/S.cs"])
@pytest.mark.parametrize("place", ["Packages/kelp", f"{CACHE}/com.reef.kelp@9f3a"])
def test_packages_lend_their_types_and_are_not_judged(tree, path, place):
    report = audit(tree({**PROJECT, **package(place, "long a; bool b;"), "Assets/Game/S.cs": USER}) / path)
    assert (sizes(report), report.findings, report.files) == ({"S": 16}, [], 1)


def test_package_named_outright_is_judged(tree):
    folder = tree({**PROJECT, **package("Packages/kelp", "long a; bool b;"), "Assets/S.cs": USER})
    assert [each.subject for each in audit(folder, folder / "Packages/kelp").findings] == ["Kelp.Frond.b"]


def test_the_package_that_unity_would_use_wins(tree):
    old, new = (
        package(f"{CACHE}/com.reef.kelp@{v}", fields, v) for v, fields in (("1.0.0", "int a;"), ("2.0.0", "long a;"))
    )
    manifest = {"dependencies": {"com.reef.kelp": "1.0.0"}}
    folder = tree({**PROJECT, **old, **new, "Packages/manifest.json": manifest, "Assets/S.cs": USER})
    assert sizes(audit(folder)) == {"S": 4}
    tree(
        {
            "Packages/manifest.json": {"dependencies": {"com.reef.kelp": "file:../.local"}},
            **package(".local/k", "short a;"),
        }
    )
    assert sizes(audit(folder)) == {"S": 2}
    tree(package("Packages/kelp", "byte a;"))
    assert sizes(audit(folder)) == {"S": 1}


def test_packages_can_be_named_for_a_checkout_without_a_library(tree):
    folder = tree({**package("elsewhere/kelp", "long a;"), "code/S.cs": USER})
    assert sizes(audit(folder / "code")) == {"S": None}
    assert sizes(audit(folder / "code", packages=[folder / "elsewhere"])) == {"S": 8}


def test_package_source_comes_before_the_table_and_gives_the_editors_size(tree):
    source = (
        "namespace Unity.Collections { public struct NativeList<T> { long a, b;\n#if ENABLE_UNITY_COLLECTIONS_CHECKS\n"
    )
    files = package("Packages/collections", "") | {
        "Packages/collections/List.cs": f"{source}long safety;\n#endif\n}} }}"
    }
    user = "using Unity.Collections; struct S : IComponentData { NativeList<int> a; }"
    (found,) = audit(tree({**PROJECT, **files, "Assets/S.cs": user})).structs
    assert (found.size, found.editor_size) == (16, 24)


def test_the_rest_of_the_project_lends_types_too(tree):
    files = {"Assets/A/S.cs": "partial struct S : IComponentData { }", "Assets/B/S.cs": "partial struct S { Id a; }"}
    folder = tree({**PROJECT, **files, "Assets/Vendor/Id.cs": "struct Id { long a; }"})
    assert sizes(audit(folder / "Assets/A")) == sizes(audit(folder, exclude=["Vendor", "B"])) == {"S": 8}


def test_linked_folder_is_part_of_the_project(tree):
    folder = tree(
        {**PROJECT, "Assets/S.cs": "struct S : IComponentData { Id a; }", ".shared/Id.cs": "struct Id { long a; }"}
    )
    (folder / "Assets/Shared").symlink_to(folder / ".shared")
    (folder / "Assets/Loop").symlink_to(folder / "Assets")
    assert sizes(audit(folder)) == {"S": 8, "Id": 8}


def test_folders_that_unity_hides_are_skipped(tree):
    hidden = {f"Assets/{name}/S.cs": "struct S : IComponentData { int a; }" for name in ("Samples~", ".old", "cvs")}
    folder = tree({**hidden, "Assets/S.cs": "struct S : IComponentData { long a; }"})
    assert [each.size for each in audit(folder).structs] == [8]
    assert sizes(audit(folder / "Assets/Samples~")) == {"S": 4}


@pytest.mark.parametrize(
    ("files", "condition"),
    [
        ({}, "UNITY_2022_3_OR_NEWER && UNITY_6000_0_OR_NEWER && !UNITY_6000_1_OR_NEWER && !UNITY_EDITOR"),
        ({"Assets/csc.rsp": "-unsafe\n-define:DEEP;DARK\n# -define:OFF"}, "DEEP && DARK && !OFF"),
        (
            {
                "ProjectSettings/ProjectSettings.asset": "  scriptingDefineSymbols:\n"
                "    Android: A\n    Standalone: B;C\n  x: D"
            },
            "!A && B && C && !D",
        ),
        (
            {
                "Assets/Game/Game.asmdef": {
                    "name": "Game",
                    "versionDefines": [
                        {"name": "com.reef.kelp", "expression": "1.1", "define": "KELP"},
                        {"name": "com.reef.kelp", "expression": "[2.0,3.0)", "define": "KELP_2"},
                        {"name": "com.reef.absent", "expression": "", "define": "ABSENT"},
                        {"name": "Unity", "expression": "2022.3.11f1", "define": "RECENT"},
                    ],
                }
            },
            "KELP && RECENT && !KELP_2 && !ABSENT",
        ),
        (
            {
                "Assets/Core/Core.asmdef": {"name": "Core", "versionDefines": [{"name": "Unity", "define": "CORE"}]},
                "Assets/Core/Core.asmdef.meta": "fileFormatVersion: 2\nguid: 0abc\n",
                "Assets/Game/More.asmref": {"reference": "GUID:0abc"},
            },
            "CORE",
        ),
        ({"Assets/Other/Other.asmdef": {"name": "Other", "versionDefines": [{"name": "Unity", "define": "X"}]}}, "!X"),
    ],
)
def test_symbols_come_from_the_project(tree, files, condition):
    source = f"struct S : IComponentData {{\n#if {condition}\nlong a;\n#endif\n}}"
    folder = tree({**PROJECT, **package("Packages/kelp", ""), **files, "Assets/Game/Deep/S.cs": source})
    assert sizes(audit(folder)) == sizes(audit(folder / "Assets/Game/Deep")) == {"S": 8}


@pytest.mark.parametrize(
    ("expression", "inside", "outside"),
    [
        ("1.3", "1.3.0 1.10.0", "1.2.9 1.3.0-pre.4"),
        ("[1.3,3.4.1]", "1.3.0 3.4.1", "3.4.2"),
        ("(1.3.0,3.4)", "1.3.1", "1.3.0 3.4.0"),
        ("[2.4.5]", "2.4.5", "2.4.4 2.4.6"),
        ("(,2.0)", "0.1.0", "2.0.0"),
    ],
)
def test_version_ranges(expression, inside, outside):
    assert [each for each in f"{inside} {outside}".split() if in_range(each, expression)] == inside.split()


def test_editor_and_test_code_is_read_as_the_editor_does_and_costs_the_game_nothing(tree):
    source = "#if UNITY_EDITOR\nstruct S : IComponentData { bool a; }\n#endif"
    files = {f"Assets/{name}/S.cs": source for name in ("Tools", "Tests", "Game/Editor", "Havok")}
    files["Assets/Tools/Tools.asmdef"] = {"name": "Tools", "includePlatforms": ["Editor"]}
    files["Assets/Tests/Tests.asmdef"] = {"name": "Tests", "defineConstraints": ["UNITY_INCLUDE_TESTS"]}
    files["Assets/Havok/Havok.asmdef"] = {"name": "Havok", "defineConstraints": ["HAVOK || PHYSX"]}
    report = audit(folder := tree(PROJECT | files))
    assert ([each.roles for each in report.structs], report.findings) == ([["authoring", "component"]] * 3, [])
    assert report.skipped_conditions == ["HAVOK || PHYSX"]
    assert audit(folder, defines=["PHYSX"]).files == 4


def test_a_name_means_the_type_in_a_referenced_assembly(tree):
    files = {
        "Assets/Game/Game.asmdef": {"name": "Game", "references": ["Far"]},
        "Assets/Game/S.cs": "using Far; namespace Reef { struct S : IComponentData { Id a; } }",
        "Assets/Game/Near/Near.asmdef": {"name": "Near"},
        "Assets/Game/Near/Id.cs": "namespace Reef { public struct Id { int a; } }",
        "Assets/Far/Far.asmdef": {"name": "Far"},
        "Assets/Far/Id.cs": "namespace Far { public struct Id { long a; } }",
    }
    assert sizes(audit(tree(PROJECT | files)))["S"] == 8


def test_broken_definition_stops_the_audit_and_one_in_a_package_does_not(tree):
    files = PROJECT | package("Packages/kelp", "long a;") | {"Assets/S.cs": USER}
    report = audit(tree(files | {"Packages/kelp/Runtime/Kelp.asmdef": "{"}))
    assert (sizes(report), "Kelp.asmdef" in report.warnings[0]) == ({"S": 8}, True)
    with pytest.raises(InputError, match=r"Game.asmdef.*references"):
        audit(tree({"Assets/Game.asmdef": {"name": "Game", "references": 3}}))
