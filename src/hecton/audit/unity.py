"""Types whose source a checkout does not hold: C#'s own, and Unity's. Sizes are for a 64-bit target.

Unity's were worked out from its source: the engine's of 6000.0, Collections 2.6, Entities 1.4, Mathematics 1.3 and
Burst 1.6. The engine's is published as the Editor builds it, so a player's sizes are those less the safety
fields. A package's own source, where the project has it, comes before this table.
"""

from __future__ import annotations

from functools import cache

from msgspec import Struct
from msgspec.structs import replace


class Shape(Struct, frozen=True):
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
    scalar: str = ""  # "float" or "int", if that is all it is made of
    varies: bool = False  # may differ in the Editor
    missing: bool = False  # its name was not found


def plain(size: int, alignment: int, scalar: str = "") -> Shape:
    return Shape(size, alignment, alignment, scalar=scalar)


def reference(what: str) -> Shape:
    return Shape(unknown="the runtime chooses the layout of a struct that holds a managed reference", managed=what)


_KEYWORDS = (
    "bool:Boolean byte:Byte sbyte:SByte char:Char short:Int16 ushort:UInt16 int:Int32 uint:UInt32 long:Int64 "
    "ulong:UInt64 float:Single double:Double decimal:Decimal nint:IntPtr nuint:UIntPtr string:String "
    "object:Object dynamic:Object"
)
KEYWORDS = dict(pair.replace(":", " System.").split() for pair in _KEYWORDS.split())

# namespace or outer type, size, alignment, what a shader would read it as, names
_VALUES = (
    ("System", 1, 1, "int", "Boolean Byte SByte"),
    ("System", 2, 2, "int", "Char Int16 UInt16"),
    ("System", 2, 2, "float", "Half"),
    ("System", 4, 4, "int", "Int32 UInt32"),
    ("System", 4, 4, "float", "Single"),
    ("System", 8, 8, "int", "Int64 UInt64"),
    ("System", 8, 8, "float", "Double"),
    ("System", 8, 8, "", "IntPtr UIntPtr DateTime TimeSpan"),
    ("System", 16, 8, "", "Decimal"),
    ("System", 16, 4, "", "Guid"),
    ("System.Runtime.InteropServices", 8, 8, "", "GCHandle"),
    ("System.Numerics", 8, 4, "float", "Vector2"),
    ("System.Numerics", 12, 4, "float", "Vector3"),
    ("System.Numerics", 16, 4, "float", "Vector4 Quaternion Plane"),
    ("System.Numerics", 64, 4, "float", "Matrix4x4"),
    ("Unity.Mathematics", 2, 2, "float", "half"),
    ("Unity.Mathematics", 4, 4, "int", "Random"),
    ("Unity.Mathematics", 24, 4, "float", "AABB MinMaxAABB"),
    ("Unity.Mathematics", 28, 4, "float", "RigidTransform"),
    ("Unity.Mathematics", 48, 4, "float", "AffineTransform"),
    ("Unity.Mathematics.math", 1, 1, "int", "RotationOrder ShuffleComponent"),
    ("Unity.Mathematics.Geometry", 16, 4, "float", "Plane"),
    ("Unity.Mathematics.Geometry", 24, 4, "float", "MinMaxAABB"),
    ("UnityEngine", 4, 4, "int", "Color32 LayerMask KeyCode ForceMode Space LightType MeshTopology WrapMode"),
    ("UnityEngine", 4, 4, "int", "WeightedMode MotionVectorGenerationMode GraphicsBufferHandle"),
    ("UnityEngine", 8, 4, "float", "Vector2"),
    ("UnityEngine", 8, 4, "int", "Vector2Int RangeInt"),
    ("UnityEngine", 8, 4, "", "BoneWeight1"),
    ("UnityEngine", 12, 4, "float", "Vector3"),
    ("UnityEngine", 12, 4, "int", "Vector3Int"),
    ("UnityEngine", 16, 4, "float", "Vector4 Quaternion Color Rect Plane BoundingSphere Ray2D"),
    ("UnityEngine", 16, 4, "int", "RectInt"),
    ("UnityEngine", 16, 8, "", "Hash128"),
    ("UnityEngine", 24, 4, "float", "Bounds Ray FrustumPlanes"),
    ("UnityEngine", 24, 4, "int", "BoundsInt"),
    ("UnityEngine", 28, 4, "float", "Pose"),
    ("UnityEngine", 32, 4, "", "BoneWeight"),
    ("UnityEngine", 44, 4, "", "RaycastHit"),
    ("UnityEngine", 64, 4, "float", "Matrix4x4"),
    ("UnityEngine.GraphicsBuffer", 4, 4, "int", "Target UsageFlags"),
    ("UnityEngine.Jobs", 16, 8, "", "TransformAccess"),
    ("UnityEngine.Rendering", 4, 4, "int", "BatchID BatchMeshID BatchMaterialID ShadowCastingMode IndexFormat"),
    ("UnityEngine.Rendering", 4, 4, "int", "BatchCullingViewType BatchDrawCommandFlags LightProbeUsage"),
    ("UnityEngine.Rendering", 8, 4, "int", "MetadataValue"),
    ("UnityEngine.Rendering", 8, 8, "", "BatchPackedCullingViewID"),
    ("UnityEngine.Rendering", 16, 4, "", "VertexAttributeDescriptor"),
    ("UnityEngine.Rendering", 28, 4, "", "LODParameters"),
    ("UnityEngine.Rendering", 48, 4, "", "SubMeshDescriptor"),
    ("UnityEngine.Rendering", 96, 4, "", "CullingSplit"),
    ("UnityEngine.Rendering", 108, 4, "float", "SphericalHarmonicsL2"),
    ("UnityEngine.TextCore", 16, 4, "int", "GlyphRect"),
    ("UnityEngine.TextCore", 20, 4, "float", "GlyphMetrics"),
    ("Unity.Core", 16, 8, "", "TimeData"),
    ("Unity.Entities", 4, 4, "", "TypeIndex UnityObjectRef`1 BlobPtr`1"),
    ("Unity.Entities", 8, 4, "", "Entity BlobArray`1 BlobString ComponentType LinkedEntityGroup"),
    ("Unity.Entities", 8, 8, "", "BlobAssetReference`1 EntityArchetype"),
    ("Unity.Entities", 16, 4, "", "Hash128 SystemHandle"),
    ("Unity.Entities", 16, 8, "", "ArchetypeChunk EntityQueryMask EntityGuid"),
    ("Unity.Entities", 20, 4, "", "SceneSection"),
    ("Unity.Entities", 24, 8, "", "EntityStorageInfo"),
    ("Unity.Entities", 72, 8, "", "ComponentTypeSet"),
    ("Unity.Entities.Content", 48, 8, "", "WeakObjectReference`1"),
    ("Unity.Entities.LowLevel.Unsafe", 8, 8, "", "UnsafeUntypedBlobAssetReference"),
    ("Unity.Entities.Serialization", 48, 8, "", "EntityPrefabReference EntitySceneReference UntypedWeakReferenceId"),
    ("Unity.Transforms", 8, 4, "", "Parent"),
    ("Unity.Transforms", 32, 4, "float", "LocalTransform"),
    ("Unity.Transforms", 64, 4, "float", "LocalToWorld PostTransformMatrix"),
    ("Unity.Collections", 4, 4, "int", "Allocator BitField32 NativeArrayOptions"),
    ("Unity.Collections", 8, 8, "int", "BitField64"),
    ("Unity.Collections.AllocatorManager", 4, 2, "", "AllocatorHandle"),
    ("Unity.Collections.LowLevel.Unsafe", 8, 8, "", "UnsafeAtomicCounter32"),
    ("Unity.Collections.LowLevel.Unsafe", 16, 8, "", "AtomicSafetyHandle"),
    ("Unity.Profiling", 8, 8, "", "ProfilerMarker"),
    ("Unity.Burst", 8, 8, "", "FunctionPointer`1 SharedStatic`1"),
    ("Unity.Burst.Intrinsics", 8, 8, "", "v64"),
    ("Unity.Burst.Intrinsics", 16, 8, "", "v128"),
    ("Unity.Burst.Intrinsics", 32, 8, "", "v256"),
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
    "Unity.Mathematics": "math",
    "Unity.Collections": "AllocatorManager",
    "Unity.Collections.LowLevel.Unsafe": "DisposeSentinel",
}
# namespace, then each name with its size in a player and with the Editor's safety checks
_CONTAINERS = {
    "Unity.Jobs": "JobHandle:16:24",
    "UnityEngine": "Mesh.MeshData:8:24 Mesh.MeshDataArray:16:40",
    "UnityEngine.Jobs": "TransformAccessArray:8:24",
    "Unity.Collections": "NativeArray`1:16:48 NativeArray`1.ReadOnly:16:32 NativeSlice`1:16:40 NativeList`1:8:32 "
    "NativeList`1.ParallelWriter:8:24 NativeQueue`1:8:24 NativeQueue`1.ParallelWriter:16:32 NativeRingQueue`1:8:24 "
    "NativeReference`1:16:32 NativeReference`1.ReadOnly:8:24 NativeHashMap`2:8:24 NativeHashMap`2.ReadOnly:8:24 "
    "NativeHashSet`1:8:24 NativeParallelHashMap`2:16:32 NativeParallelHashMap`2.ParallelWriter:16:32 "
    "NativeParallelHashMap`2.ReadOnly:16:32 NativeParallelHashSet`1:16:32 "
    "NativeParallelHashSet`1.ParallelWriter:16:32 NativeParallelHashSet`1.ReadOnly:16:32 "
    "NativeParallelMultiHashMap`2:16:32 NativeParallelMultiHashMap`2.ParallelWriter:16:32 "
    "NativeParallelMultiHashMap`2.ReadOnly:16:32 NativeStream:32:48 NativeStream.Reader:64:88 "
    "NativeStream.Writer:88:128 NativeBitArray:16:32 NativeText:8:24 UnsafeQueue`1:16:16",
    "Unity.Collections.LowLevel.Unsafe": "UnsafeList`1:24:24 UnsafeList`1.ParallelWriter:8:8 "
    "UnsafeList`1.ReadOnly:16:16 UnsafePtrList`1:24:24 UnsafeRingQueue`1:32:32 UnsafeHashMap`2:64:64 "
    "UnsafeHashSet`1:64:64 UnsafeParallelHashMap`2:16:16 UnsafeParallelHashSet`1:16:16 "
    "UnsafeParallelMultiHashMap`2:16:16 UnsafeStream:32:32 UnsafeBitArray:24:24 UnsafeAppendBuffer:24:24 "
    "UnsafeText:24:24",
    "Unity.Entities": "DynamicBuffer`1:16:64 ComponentLookup`1:40:56 BufferLookup`1:40:80 "
    "ComponentTypeHandle`1:40:64 BufferTypeHandle`1:32:80 SharedComponentTypeHandle`1:4:24 EntityTypeHandle:1:16 "
    "EntityCommandBuffer:32:88 EntityCommandBuffer.ParallelWriter:16:72 EntityManager:8:32 EntityQuery:16:32 "
    "EntityStorageInfoLookup:8:24 RefRO`1:8:24 RefRW`1:8:24 EnabledRefRO`1:16:32 EnabledRefRW`1:24:40 "
    "WorldUnmanaged:8:24 BufferAccessor`1:24:64",
}
# Unmanaged, but of a size that differs between versions. Those of Physics hide the engine's classes of their names.
_VARIABLE = {
    "UnityEngine": "RaycastCommand Keyframe",
    "System.Drawing": "Color",
    "Unity.Physics": "Material Collider BoxCollider SphereCollider CapsuleCollider MeshCollider Plane Ray RaycastHit",
    "Unity.Collections": "NativeMultiHashMap`2",
    "Unity.Entities": "ComponentDataFromEntity`1 BufferFromEntity`1",
}


KNOWN_CONSTANTS = {"JobsUtility.CacheLineSize": 64, "JobsUtility.MaxJobThreadCount": 128}


def _mathematics() -> dict[str, Shape]:
    shapes = {}
    for scalar, width in (("bool", 1), ("half", 2), ("int", 4), ("uint", 4), ("float", 4), ("double", 8)):
        for rows in (2, 3, 4):
            for columns in (1,) if scalar == "half" else (1, 2, 3, 4):
                name = f"Unity.Mathematics.{scalar}{rows}" + (f"x{columns}" if columns > 1 else "")
                shape = plain(width * rows * columns, width, "int" if scalar in ("bool", "int", "uint") else "float")
                shapes[name] = replace(shape, boolean=scalar == "bool", lanes=rows * width == 16)
    return shapes


@cache
def known_types(checks: bool) -> dict[str, Shape]:
    """By full name, with `N after a generic type's. `checks` is for the Editor, whose safety handles take room."""
    shapes = _mathematics()
    for namespace, size, alignment, scalar, names in _VALUES:
        shapes.update({f"{namespace}.{name}": plain(size, alignment, scalar) for name in names.split()})
    for namespace, entries in _CONTAINERS.items():
        for name, player, editor in (entry.split(":") for entry in entries.split()):
            size = int(editor if checks else player)
            alignment = max(each for each in (1, 4, 8) if size % each == 0)
            shapes[f"{namespace}.{name}"] = replace(plain(size, alignment), container=True, varies=player != editor)
    for size in (32, 64, 128, 512, 4096):
        shapes[f"Unity.Collections.FixedString{size}Bytes"] = plain(size, 2)
        shapes[f"Unity.Collections.FixedString{size}"] = plain(size, 2)
        shapes[f"Unity.Collections.FixedList{size}Bytes`1"] = plain(size, 8)  # as of Collections 2.1
    for size in (16, 30, 62, 126, 510, 4094):
        shapes[f"Unity.Collections.FixedBytes{size}"] = plain(size, 1)
    shapes["System.Boolean"] = replace(shapes["System.Boolean"], boolean=True)
    for name in ("Vector4", "Quaternion", "Color", "Matrix4x4"):
        shapes[f"UnityEngine.{name}"] = replace(shapes[f"UnityEngine.{name}"], lanes=True)
    shapes["Unity.Mathematics.quaternion"] = shapes["Unity.Mathematics.float4"]
    for table, shape in (
        (_CLASSES, reference("a managed type")),
        (_VARIABLE, Shape(unknown="its layout differs between versions, and its source was not found")),
    ):
        shapes.update({f"{namespace}.{name}": shape for namespace, names in table.items() for name in names.split()})
    return shapes


def is_mathematics(key: str) -> bool:
    """These types never change, and their source is 100,000 lines."""
    return key.startswith("Unity.Mathematics.") and key in known_types(False)
