"""Unity's files, read and checked by PyYAML and UnityPy."""

import re
from functools import cache

import yaml
from UnityPy.classes import generated
from UnityPy.helpers.MeshHelper import MeshHandler
from UnityPy.helpers.Tpk import get_typetree
from UnityPy.helpers.UnityVersion import UnityVersion

_INTEGERS = {
    "int",
    "unsigned int",
    "SInt64",
    "UInt64",
    "SInt32",
    "UInt32",
    "SInt16",
    "UInt16",
    "SInt8",
    "UInt8",
    "char",
}


def load(text):
    return yaml.load(text, yaml.CBaseLoader)


@cache
def documents(path):
    """Each object's class ID, class name and fields, by fileID."""
    header, *parts = re.split(r"^--- !u!(\d+) &(-?\d+)(?: stripped)?\n", path.read_text(), flags=re.MULTILINE)
    assert header == "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" and len(set(parts[1::3])) == len(parts) // 3
    return {
        file_id: (int(class_id), *load(body).popitem())
        for class_id, file_id, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    }


def mismatches(class_id, name, fields):
    """Every way in which an object differs from the Editor's type tree."""
    trees = get_typetree()
    root = trees.ClassInformation[class_id].getVersionedClass(UnityVersion.from_str("6000.0.40f1")).EditorRootNode

    def visit(index, value, path):
        node = trees.NodeBuffer[index]
        kind, children = (
            trees.StringBuffer[node.TypeName],
            {trees.StringBuffer[trees.NodeBuffer[i].Name]: i for i in node.SubNodes},
        )
        if kind.startswith("PPtr<"):
            yield from [path] * (list(value) not in (["fileID"], ["fileID", "guid", "type"]))
        elif kind in ("string", "TypelessData", "FastPropertyName"):
            yield from [path] * (not isinstance(value, str))
        elif "Array" in children:
            element = trees.NodeBuffer[children["Array"]].SubNodes[1]
            if trees.StringBuffer[trees.NodeBuffer[element].TypeName] in _INTEGERS:
                yield from [path] * (not re.fullmatch("[0-9a-f]*", value))
            else:
                for item in [dict([pair]) for pair in value.items()] if isinstance(value, dict) else value:
                    yield from visit(element, item, f"{path}[]")
        elif kind == "pair":
            yield from visit(children["second"], *value.values(), path)
        elif children:
            keys = [key for key in value if key not in ("serializedVersion", "_typelessdata")]
            version = 1 if kind == "ColorRGBA" else node.Version
            if keys != list(children) or int(value.get("serializedVersion", 1)) != version:
                yield f"{path}: {keys} is not version {version} of {list(children)}"
            else:
                for key, child in children.items():
                    yield from visit(child, value[key], f"{path}.{key}")
        else:
            pattern = "[01]" if kind == "bool" else r"-?\d+" if kind in _INTEGERS else r"-?(Infinity|[\d.]+(e-?\d+)?)"
            yield from [path] * (not re.fullmatch(pattern, value))

    assert trees.StringBuffer[trees.NodeBuffer[root].TypeName] == name
    return list(visit(root, fields, name))


def decoded(fields):
    """A mesh's arrays, as UnityPy finds them."""

    def whole(table):
        return {key: int(value) for key, value in table.items() if key not in ("localAABB", "serializedVersion")}

    vertices = fields["m_VertexData"]
    empty = {key: generated.PackedBitVector(m_Data=[], m_NumItems=0) for key in list(fields["m_CompressedMesh"])[:-1]}
    mesh = generated.Mesh(
        m_Name=fields["m_Name"],
        m_BindPose=[],
        m_LocalAABB=None,
        m_MeshCompression=0,
        m_MeshUsageFlags=0,
        m_CompressedMesh=generated.CompressedMesh(m_UVInfo=0, **empty),
        m_IndexFormat=int(fields["m_IndexFormat"]),
        m_IndexBuffer=bytes.fromhex(fields["m_IndexBuffer"]),
        m_SubMeshes=[generated.SubMesh(localAABB=None, **whole(entry)) for entry in fields["m_SubMeshes"]],
        m_VertexData=generated.VertexData(
            m_VertexCount=int(vertices["m_VertexCount"]),
            m_DataSize=bytes.fromhex(vertices["_typelessdata"]),
            m_Channels=[generated.ChannelInfo(**whole(channel)) for channel in vertices["m_Channels"]],
        ),
    )
    handler = MeshHandler(mesh, version=(6000, 0, 40, 1))
    handler.process()
    return handler
