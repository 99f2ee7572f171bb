"""Types whose source a checkout does not hold: C#'s own, and Unity's. Sizes are for a 64-bit target."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Shape:
    """What a type is like as a field of a struct."""

    size: int | None = None
    alignment: int | None = None
    natural_alignment: int = 1  # what its widest part needs, whatever `Pack` says
    unknown: str = ""  # why there is no size
    managed: str = ""  # the managed reference that it is or holds
    boolean: bool = False
    lanes: bool = False  # read by shaders as whole float4 lanes
    container: bool = False  # is or holds a native container
    defect: str = ""  # the rule that a cyclic or too deep type breaks
    depth: int = 0


def plain(size: int, alignment: int) -> Shape:
    return Shape(size, alignment, alignment)


def reference(what: str) -> Shape:
    return Shape(unknown="the runtime chooses the layout of a struct that holds a managed reference", managed=what)


_KEYWORDS = (
    "bool:Boolean byte:Byte sbyte:SByte char:Char short:Int16 ushort:UInt16 int:Int32 uint:UInt32 long:Int64 "
    "ulong:UInt64 float:Single double:Double decimal:Decimal nint:IntPtr nuint:UIntPtr string:String "
    "object:Object dynamic:Object"
)
KEYWORDS = dict(pair.replace(":", " System.").split() for pair in _KEYWORDS.split())

# namespace, size, alignment, names
_VALUES = (
    ("System", 1, 1, "Boolean Byte SByte"),
    ("System", 2, 2, "Char Int16 UInt16 Half"),
    ("System", 4, 4, "Int32 UInt32 Single"),
    ("System", 8, 8, "Int64 UInt64 Double IntPtr UIntPtr DateTime TimeSpan"),
    ("System", 16, 8, "Decimal"),
    ("System", 16, 4, "Guid"),
    ("System.Runtime.InteropServices", 8, 8, "GCHandle"),
    ("System.Numerics", 8, 4, "Vector2"),
    ("System.Numerics", 12, 4, "Vector3"),
    ("System.Numerics", 16, 4, "Vector4 Quaternion Plane"),
    ("System.Numerics", 64, 4, "Matrix4x4"),
    ("Unity.Mathematics", 2, 2, "half"),
    ("Unity.Mathematics", 4, 4, "Random"),
    ("Unity.Mathematics", 16, 4, "quaternion"),
    ("Unity.Mathematics", 24, 4, "AABB MinMaxAABB"),
    ("Unity.Mathematics", 28, 4, "RigidTransform"),
    ("Unity.Mathematics", 48, 4, "AffineTransform"),
    ("Unity.Mathematics.Geometry", 16, 4, "Plane"),
    ("Unity.Mathematics.Geometry", 24, 4, "MinMaxAABB"),
    ("UnityEngine", 4, 4, "Color32 LayerMask KeyCode ForceMode Space LightType"),
    ("UnityEngine", 8, 4, "Vector2 Vector2Int RangeInt"),
    ("UnityEngine", 12, 4, "Vector3 Vector3Int"),
    ("UnityEngine", 16, 4, "Vector4 Quaternion Color Rect RectInt Plane BoundingSphere Ray2D"),
    ("UnityEngine", 16, 8, "Hash128"),
    ("UnityEngine", 24, 4, "Bounds BoundsInt Ray"),
    ("UnityEngine", 28, 4, "Pose"),
    ("UnityEngine", 32, 4, "BoneWeight"),
    ("UnityEngine", 44, 4, "RaycastHit"),
    ("UnityEngine", 64, 4, "Matrix4x4"),
    ("UnityEngine.Rendering", 4, 4, "BatchID BatchMeshID BatchMaterialID"),
    ("Unity.Entities", 4, 4, "TypeIndex UnityObjectRef`1 BlobPtr`1"),
    ("Unity.Entities", 8, 4, "Entity BlobArray`1 BlobString"),
    ("Unity.Entities", 16, 4, "Hash128"),
    ("Unity.Transforms", 32, 4, "LocalTransform"),
    ("Unity.Transforms", 64, 4, "LocalToWorld PostTransformMatrix"),
    ("Unity.Collections", 4, 4, "Allocator BitField32"),
    ("Unity.Collections", 8, 8, "BitField64"),
    ("Unity.Burst", 8, 8, "FunctionPointer`1"),
)
_CLASSES = {
    "System": "String Object Array Type Delegate Exception Random Uri Action Action`1 Action`2 Action`3 Action`4 "
    "Func`1 Func`2 Func`3 Func`4 Func`5 Predicate`1 EventHandler EventHandler`1 IDisposable WeakReference "
    "Lazy`1 Memory`1 ReadOnlyMemory`1 ArraySegment`1 Span`1 ReadOnlySpan`1",
    "System.Text": "StringBuilder",
    "System.IO": "Stream",
    "System.Threading": "CancellationToken Thread",
    "System.Threading.Tasks": "Task Task`1",
    "System.Collections": "ArrayList Hashtable BitArray IEnumerator IEnumerable IList",
    "System.Collections.Generic": "List`1 Dictionary`2 HashSet`1 Queue`1 Stack`1 LinkedList`1 SortedList`2 "
    "SortedDictionary`2 SortedSet`1 IList`1 IEnumerable`1 IEnumerator`1 ICollection`1 IDictionary`2 "
    "IReadOnlyList`1 IReadOnlyCollection`1 IReadOnlyDictionary`2 IComparer`1",
    "UnityEngine": "Object GameObject Component Behaviour MonoBehaviour ScriptableObject Transform RectTransform "
    "Mesh Material MaterialPropertyBlock Shader ComputeShader ComputeBuffer GraphicsBuffer Texture Texture2D "
    "Texture3D Texture2DArray RenderTexture Cubemap Sprite Camera Light Renderer MeshRenderer MeshFilter "
    "SkinnedMeshRenderer SpriteRenderer LineRenderer Rigidbody Rigidbody2D Collider Collider2D BoxCollider "
    "SphereCollider CapsuleCollider MeshCollider CharacterController AudioClip AudioSource Animator "
    "AnimationClip AnimationCurve Gradient ParticleSystem Terrain TextAsset Coroutine",
    "UnityEngine.Events": "UnityEvent UnityEvent`1 UnityAction UnityAction`1",
    "Unity.Entities": "World SystemBase",
}
# These carry safety handles in the Editor and not in a player, and change between package versions.
_CONTAINERS = {
    "Unity.Collections": "NativeArray`1 NativeSlice`1 NativeList`1 NativeQueue`1 NativeRingQueue`1 "
    "NativeReference`1 NativeHashMap`2 NativeHashSet`1 NativeMultiHashMap`2 NativeParallelHashMap`2 "
    "NativeParallelHashSet`1 NativeParallelMultiHashMap`2 NativeStream NativeBitArray NativeText",
    "Unity.Collections.LowLevel.Unsafe": "UnsafeList`1 UnsafePtrList`1 UnsafeQueue`1 UnsafeRingQueue`1 "
    "UnsafeHashMap`2 UnsafeHashSet`1 UnsafeParallelHashMap`2 UnsafeParallelHashSet`1 "
    "UnsafeParallelMultiHashMap`2 UnsafeStream UnsafeBitArray UnsafeAppendBuffer UnsafeText",
    "Unity.Entities": "DynamicBuffer`1 ComponentLookup`1 BufferLookup`1 ComponentTypeHandle`1 BufferTypeHandle`1 "
    "SharedComponentTypeHandle`1 EntityTypeHandle EntityCommandBuffer EntityManager EntityQuery "
    "EntityStorageInfoLookup ComponentDataFromEntity`1 BufferFromEntity`1 RefRO`1 RefRW`1",
    "UnityEngine.Jobs": "TransformAccessArray",
}
# Unmanaged, but of a size or alignment that differs between versions.
_VARIABLE = {"Unity.Jobs": "JobHandle", "UnityEngine": "RaycastCommand Keyframe", "System.Drawing": "Color"}


def _mathematics() -> dict[str, Shape]:
    shapes = {}
    for scalar, width in (("bool", 1), ("half", 2), ("int", 4), ("uint", 4), ("float", 4), ("double", 8)):
        for rows in (2, 3, 4):
            for columns in (1,) if scalar == "half" else (1, 2, 3, 4):
                name = f"Unity.Mathematics.{scalar}{rows}" + (f"x{columns}" if columns > 1 else "")
                shape = plain(width * rows * columns, width)
                shapes[name] = replace(shape, boolean=scalar == "bool", lanes=rows * width == 16)
    return shapes


def _known_types() -> dict[str, Shape]:
    shapes = _mathematics()
    for namespace, size, alignment, names in _VALUES:
        shapes.update({f"{namespace}.{name}": plain(size, alignment) for name in names.split()})
    for size in (32, 64, 128, 512, 4096):
        shapes[f"Unity.Collections.FixedString{size}Bytes"] = plain(size, 2)
        shapes[f"Unity.Collections.FixedString{size}"] = plain(size, 2)
        shapes[f"Unity.Collections.FixedList{size}Bytes`1"] = plain(size, 8)  # as of Collections 2.1
    for size in (16, 30, 62, 126, 510, 4094):
        shapes[f"Unity.Collections.FixedBytes{size}"] = plain(size, 1)
    shapes["Unity.Entities.BlobAssetReference`1"] = plain(8, 8)
    shapes["System.Boolean"] = replace(shapes["System.Boolean"], boolean=True)
    for name in ("Vector4", "Quaternion", "Color", "Matrix4x4"):
        shapes[f"UnityEngine.{name}"] = replace(shapes[f"UnityEngine.{name}"], lanes=True)
    shapes["Unity.Mathematics.quaternion"] = shapes["Unity.Mathematics.float4"]
    for table, shape in (
        (_CLASSES, reference("a managed type")),
        (_CONTAINERS, Shape(unknown="a native container's size depends on Unity's safety checks", container=True)),
        (_VARIABLE, Shape(unknown="its layout differs between versions")),
    ):
        shapes.update({f"{namespace}.{name}": shape for namespace, names in table.items() for name in names.split()})
    return shapes


KNOWN_TYPES = _known_types()
"""By full name, with `N after a generic type's."""
