// The parts of Unity's and URP's API that Hecton's scripts use, with the signatures of Unity 6.0's source. They let Mono compile
// the scripts and drive the components. They prove nothing about the engine itself. Transforms here only ever move, and turn
// without their children.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        public HideFlags hideFlags { get; set; }
        public static T Instantiate<T>(T original) where T : Object { return original; }
        public static T Instantiate<T>(T original, Transform parent) where T : Object
        {
            var copy = new GameObject { name = original.name };
            copy.AddComponent<Animator>().runtimeAnimatorController = new RuntimeAnimatorController { name = "ANIM_" };
            GameObject.Copies.Add(copy);
            return copy as T;
        }
        public static void Destroy(Object obj) { GameObject.Copies.Remove(obj as GameObject); (obj as GameObject)?.transform.parent?.gameObject.Children.Remove((GameObject)obj); }
        public static void DestroyImmediate(Object obj) { }
    }

    public sealed class GameObject : Object
    {
        public static readonly List<GameObject> Copies = new List<GameObject>();
        readonly List<Component> components = new List<Component>();
        public readonly List<GameObject> Children = new List<GameObject>();
        public Transform transform { get; private set; }
        public int layer { get; set; }
        public bool activeSelf { get; private set; } = true;
        public void SetActive(bool value) { activeSelf = value; }
        public SceneManagement.Scene scene { get; set; }
        public GameObject() { transform = AddComponent<Transform>(); }
        public static GameObject CreatePrimitive(PrimitiveType type) { return null; }
        public Component AddComponent(Type componentType)
        {
            var made = (Component)Activator.CreateInstance(componentType);
            made.gameObject = this;
            components.Add(made);
            return made;
        }
        public T AddComponent<T>() where T : Component { return (T)AddComponent(typeof(T)); }
        public T GetComponent<T>() { return components.OfType<T>().FirstOrDefault(); }
        public T GetComponentInChildren<T>() { return GetComponentsInChildren<T>().FirstOrDefault(); }
        public T[] GetComponentsInChildren<T>(bool includeInactive = false)
        {
            return components.OfType<T>().Concat(Children.SelectMany(child => child.GetComponentsInChildren<T>())).ToArray();
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; set; }
        public Transform transform { get { return gameObject.transform; } }
        public T GetComponent<T>() { return gameObject.GetComponent<T>(); }
        public T GetComponentInChildren<T>() { return gameObject.GetComponentInChildren<T>(); }
        public T[] GetComponentsInChildren<T>() { return gameObject.GetComponentsInChildren<T>(); }
    }

    public class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 localPosition { get; set; }
        public Vector3 position
        {
            get { return parent == null ? localPosition : parent.position + localPosition; }
            set { localPosition = parent == null ? value : value - parent.position; }
        }
        public Quaternion rotation { get; set; } = Quaternion.LookRotation(new Vector3(0, 0, 1));
        public Quaternion localRotation { get; set; }
        public Vector3 localScale { get; set; }
        public Vector3 TransformPoint(Vector3 position) { return position; }
        public Vector3 eulerAngles { get; set; }
        public Vector3 forward { get { return rotation.Forward; } }
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { this.position = position; this.rotation = rotation; }
        public Vector3 InverseTransformPoint(Vector3 position) { return position; }
        public void SetParent(Transform parent, bool worldPositionStays) { (this.parent = parent).gameObject.Children.Add(gameObject); }
        public bool IsChildOf(Transform parent) { return parent == this; }
        public void LookAt(Vector3 worldPosition) { }
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 operator *(Vector2 a, float d) { return new Vector2(a.x * d, a.y * d); }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public float sqrMagnitude { get { return x * x + y * y + z * z; } }
        public static float Dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
        public static Vector3 operator +(Vector3 a, Vector3 b) { return new Vector3(a.x + b.x, a.y + b.y, a.z + b.z); }
        public static Vector3 operator -(Vector3 a, Vector3 b) { return a + -b; }
        public static Vector3 operator -(Vector3 a) { return a * -1; }
        public static Vector3 operator *(Vector3 a, float d) { return new Vector3(a.x * d, a.y * d, a.z * d); }
    }

    public struct Quaternion
    {
        public Vector3 Forward, Up;
        public static Quaternion LookRotation(Vector3 forward) { return new Quaternion { Forward = forward }; }
        public static Quaternion LookRotation(Vector3 forward, Vector3 upwards) { return new Quaternion { Forward = forward, Up = upwards }; }
        public static Quaternion FromToRotation(Vector3 fromDirection, Vector3 toDirection) { return LookRotation(toDirection); }
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) { return lhs; }
        public static Quaternion Euler(float x, float y, float z) { return LookRotation(new Vector3(0, 0, 1)); }
        public static Vector3 operator *(Quaternion rotation, Vector3 point) { return point; }
    }

    public struct Color
    {
        public static Color cyan, green, yellow, red;
        public float r, g, b, a;
        public Color(float r, float g, float b) { this.r = r; this.g = g; this.b = b; a = 1; }
        public Color gamma { get { return this; } }
        public static Color operator *(Color a, Color b) { return new Color(a.r * b.r, a.g * b.g, a.b * b.b); }
        public static Color operator *(Color a, float b) { return a * new Color(b, b, b); }
    }

    public struct Mathf
    {
        public static float Min(float a, float b) { return Math.Min(a, b); }
        public static float Max(float a, float b) { return Math.Max(a, b); }
        public static float Exp(float power) { return (float)Math.Exp(power); }
        public static float Clamp(float value, float min, float max) { return Max(min, Min(max, value)); }
        public static float Lerp(float a, float b, float t) { return a + (b - a) * t; }
    }

    public struct Vector4 { public Vector4(float x, float y, float z, float w) { } }
    public struct Matrix4x4 { public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33; }
    public struct Bounds { public Vector3 max; public Bounds(Vector3 center, Vector3 size) { max = center + size * 0.5f; } }
    public struct Rect { public Rect(float x, float y, float width, float height) { } }
    public struct LOD { public Renderer[] renderers; public float screenRelativeTransitionHeight; }
    public struct RenderParams
    {
        public MaterialPropertyBlock matProps; public int layer; public bool receiveShadows; public Camera camera; public Bounds worldBounds;
        public MotionVectorGenerationMode motionVectorMode; public Rendering.ShadowCastingMode shadowCastingMode; public Material material;
        public RenderParams(Material mat) : this() { material = mat; }
    }

    public class Event { }
    public class Behaviour : Component { public bool enabled { get; set; } = true; }
    public class MonoBehaviour : Behaviour { }
    public class TextAsset : Object { public byte[] bytes { get; set; } }
    public sealed class Camera : Behaviour
    {
        public static Camera main { get; set; }
        public float fieldOfView, nearClipPlane, farClipPlane;
        public CameraType cameraType = CameraType.Game; public SceneManagement.Scene scene; public RenderTexture targetTexture;
        public void Render() { }
    }
    public sealed class Light : Behaviour { public float intensity; public Color color; }
    public sealed class Mesh : Object { public Bounds bounds; public int[] triangles; public int vertexCount; public Vector3[] vertices, normals; public Color32[] colors32; public Rendering.IndexFormat indexFormat; }
    public struct Color32 { public byte r, g, b, a; }
    public sealed class Resources
    {
        public static string[] Folders = new string[0];
        public static T Load<T>(string path) where T : Object
        {
            string file = Folders.Select(folder => folder + "/" + path + ".bytes").FirstOrDefault(System.IO.File.Exists);
            return file == null ? null : new TextAsset { name = file, bytes = System.IO.File.ReadAllBytes(file) } as T;
        }
        public static void UnloadAsset(Object assetToUnload) { }
    }
    public sealed class MeshFilter : Component { public Mesh sharedMesh; }
    public class Renderer : Component { public Material[] sharedMaterials; public bool enabled; }
    public class MeshRenderer : Renderer { }
    public class SkinnedMeshRenderer : Renderer { public Mesh sharedMesh; public Transform[] bones = new Transform[0]; }
    public struct AnimatorStateInfo { public bool loop; }
    public class Collider : Component { public bool isTrigger; }
    public class BoxCollider : Collider { }
    public class SphereCollider : Collider { }
    public class CapsuleCollider : Collider { }
    public class MeshCollider : Collider { public bool convex; public Mesh sharedMesh; }
    public class CharacterController : Collider
    {
        public float radius = 0.4f;
        public CollisionFlags Move(Vector3 motion) { transform.position += motion; return CollisionFlags.None; }
    }
    public sealed class AnimationClip : Object { public float length; }
    public class RuntimeAnimatorController : Object { public AnimationClip[] animationClips; }
    public class Animator : Behaviour
    {
        public static readonly Dictionary<int, float> Highest = new Dictionary<int, float>();
        public RuntimeAnimatorController runtimeAnimatorController { get; set; }
        public static int StringToHash(string name) { Highest[name.GetHashCode()] = 0; return name.GetHashCode(); }
        public void SetFloat(int id, float value, float dampTime, float deltaTime) { Highest[id] = Math.Max(Highest[id], value); }
        public void SetInteger(int id, int value) { SetFloat(id, value, 0, 0); }
        public bool IsInTransition(int layerIndex) { return false; }
        public AnimatorStateInfo GetCurrentAnimatorStateInfo(int layerIndex) { return new AnimatorStateInfo { loop = true }; }
        public bool HasState(int layerIndex, int stateID) { return true; }
        public void Play(int stateNameHash, int layer, float normalizedTime) { }
    }
    public sealed class AudioClip : Object { }
    public sealed class AudioListener : Behaviour { }
    public sealed class AudioSource : Behaviour { public static void PlayClipAtPoint(AudioClip clip, Vector3 position) { } }
    public class Texture : Object { public int width, height; }
    public sealed class Texture2DArray : Texture { }
    public sealed class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) { }
        public void ReadPixels(Rect source, int destX, int destY) { }
    }
    public static class ImageConversion { public static byte[] EncodeToPNG(this Texture2D tex) { return null; } }
    public class RenderTexture : Texture
    {
        public static RenderTexture active;
        public static RenderTexture GetTemporary(int width, int height, int depthBuffer) { return null; }
        public static void ReleaseTemporary(RenderTexture temp) { }
    }
    public sealed class Shader : Object { public static int PropertyToID(string name) { return 0; } public static void SetGlobalVector(string name, Vector4 value) { } }
    public sealed class MaterialPropertyBlock
    {
        public void SetFloatArray(int nameID, float[] values) { }
        public void SetVector(int nameID, Vector4 value) { }
    }
    public class Material : Object
    {
        public Shader shader; public int renderQueue;
        public Material(Shader shader) { }
        public bool IsKeywordEnabled(string keyword) { return false; }
        public bool HasTexture(string name) { return false; }
        public Texture GetTexture(string name) { return null; }
        public void SetTexture(string name, Texture value) { }
        public void SetFloat(string name, float value) { }
    }
    public class LODGroup : Component
    {
        public float size; public Vector3 localReferencePoint;
        public LOD[] GetLODs() { return null; }
        public void ForceLOD(int index) { }
    }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class ExecuteAlways : Attribute { }

    public enum LogType { Error, Assert, Warning, Log, Exception }
    public enum HideFlags { HideAndDontSave }
    public enum CameraType { Game = 1, SceneView = 2 }
    public enum MeshTopology { Triangles }
    public enum MotionVectorGenerationMode { Camera, Object }
    public enum PrimitiveType { Sphere }
    public enum TextureFormat { RGB24 }
    public enum CollisionFlags { None }
    public enum CursorLockMode { None, Locked }
    public enum KeyCode { Space, F, LeftShift, LeftControl }
    public class Cursor { public static CursorLockMode lockState; }
    public class Physics { public static void SyncTransforms() { } public static bool Raycast(Vector3 origin, Vector3 direction, float maxDistance) { return false; } }
    public sealed class RenderSettings { public static Color ambientLight; }
    public class Input
    {
        public static float Ahead;
        public static float GetAxisRaw(string axisName) { return axisName == "Vertical" ? Ahead : 0; }
        public static bool GetKey(KeyCode key) { return false; }
        public static bool GetKeyDown(KeyCode key) { return false; }
    }
    public class Time { public static float deltaTime; public static int frameCount; }
    public sealed class SystemInfo { public static Rendering.GraphicsDeviceType graphicsDeviceType; }
    public class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);
        public static event LogCallback logMessageReceived;
        public static string unityVersion; public static bool isBatchMode, isPlaying = true;
    }
    public static class JsonUtility
    {
        public static T FromJson<T>(string json) { return default(T); }
        public static string ToJson(object obj, bool prettyPrint) { return null; }
    }
    public class Debug
    {
        public static readonly List<string> Lines = new List<string>();
        public static void Log(object message, Object context = null) { Lines.Add((string)message); }
        public static void LogWarning(object message, Object context = null) { Log(message); }
        public static void LogError(object message, Object context = null) { Log(message); }
    }
    public sealed class Gizmos
    {
        public static Color color; public static int Lines, Balls;
        public static void DrawLine(Vector3 from, Vector3 to) { Lines++; }
        public static void DrawWireSphere(Vector3 center, float radius) { Balls++; }
    }
    public class Graphics
    {
        /// <summary>The last matrix of an instance is its only one, or the one of the frame before.</summary>
        public static readonly List<Matrix4x4> Drawn = new List<Matrix4x4>(200000), Last = new List<Matrix4x4>(200000);
        public static int Calls, ShadowCalls;
        public static void Clear() { Drawn.Clear(); Last.Clear(); Calls = ShadowCalls = 0; }
        public static void RenderPrimitives(in RenderParams rparams, MeshTopology topology, int vertexCount, int instanceCount = 1) { Calls++; }
        public static unsafe void RenderMeshInstanced<T>(in RenderParams rparams, Mesh mesh, int submeshIndex, T[] instanceData, int instanceCount = -1)
            where T : struct
        {
            if (instanceCount > 511 || rparams.material == null) throw new ArgumentException();
            Calls++;
            ShadowCalls += (int)rparams.shadowCastingMode;
            var pin = System.Runtime.InteropServices.GCHandle.Alloc(instanceData, System.Runtime.InteropServices.GCHandleType.Pinned);
            int each = typeof(T) == typeof(Matrix4x4) ? 1 : 2;
            for (int index = 0; submeshIndex == 0 && index < instanceCount; index++)
            {
                Drawn.Add(((Matrix4x4*)pin.AddrOfPinnedObject())[index * each]);
                Last.Add(((Matrix4x4*)pin.AddrOfPinnedObject())[index * each + each - 1]);
            }
            pin.Free();
        }
    }

    namespace SceneManagement
    {
        public struct Scene
        {
            public bool IsValid() { return false; }
            public GameObject[] GetRootGameObjects() { return null; }
            public static bool operator ==(Scene lhs, Scene rhs) { return true; }
            public static bool operator !=(Scene lhs, Scene rhs) { return false; }
            public override bool Equals(object other) { return true; }
            public override int GetHashCode() { return 0; }
        }
    }

    namespace Rendering
    {
        public enum IndexFormat { UInt16, UInt32 }
        public enum GraphicsDeviceType { Null }
        public enum ShadowCastingMode { Off, On }
        public enum BlendMode { Zero, One, DstColor, OneMinusSrcAlpha = 10 }
        public enum CompareFunction { LessEqual = 4, Always = 8 }
        public struct ScriptableRenderContext { }
        public class ContextContainer { }
        public static class CoreUtils { public static void Destroy(Object obj) { } }
        public static class RenderPipelineManager
        {
            public static event Action<ScriptableRenderContext, Camera> beginCameraRendering;
            public static void Draw(Camera camera) { beginCameraRendering(new ScriptableRenderContext(), camera); }
        }
        namespace RenderGraphModule { public class RenderGraph { } }
        namespace Universal
        {
            public enum RenderPassEvent { AfterRenderingSkybox = 400 }
            public enum ScriptableRenderPassInput { Depth = 1 }
            public struct RenderingData { }
            public abstract class ScriptableRenderer { public void EnqueuePass(ScriptableRenderPass pass) { } }
            public class UniversalAdditionalCameraData { public ScriptableRenderer scriptableRenderer; }
            public static class CameraExtensions
            {
                static readonly UniversalAdditionalCameraData Data = new UniversalAdditionalCameraData();
                public static UniversalAdditionalCameraData GetUniversalAdditionalCameraData(this Camera camera) { return Data; }
            }
            public abstract class ScriptableRenderPass
            {
                public RenderPassEvent renderPassEvent { get; set; }
                public void ConfigureInput(ScriptableRenderPassInput passInput) { }
                public virtual void RecordRenderGraph(RenderGraphModule.RenderGraph renderGraph, ContextContainer frameData) { }
                [Obsolete] public virtual void Execute(ScriptableRenderContext context, ref RenderingData renderingData) { }
            }
        }
    }
}

namespace UnityEditor
{
    using UnityEngine;

    [Flags] public enum ImportAssetOptions { ForceUpdate = 1, ForceSynchronousImport = 8, ImportRecursive = 256 }
    public sealed class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public sealed class Selection { public static Transform activeTransform; }
    public sealed class EditorApplication { public static void Exit(int returnValue) { } }
    public sealed class PrefabUtility { public static bool IsPrefabAssetMissing(Object instanceComponentOrGameObject) { return false; } }
    public sealed class GameObjectUtility { public static int GetMonoBehavioursWithMissingScriptCount(GameObject go) { return 0; } }
    public sealed class ShaderUtil { public static bool allowAsyncCompilation { get; set; } public static bool ShaderHasError(Shader shader) { return false; } }
    public class Handles
    {
        public static readonly List<string> Labels = new List<string>();
        public static void Label(Vector3 position, string text) { Labels.Add(text); }
    }
    public sealed class AssetDatabase
    {
        public static string GetAssetPath(Object assetObject) { return assetObject.name; }
        public static string GUIDToAssetPath(string guid) { return null; }
        public static string[] GetDependencies(string pathName, bool recursive) { return null; }
        public static void ImportAsset(string path, ImportAssetOptions options) { }
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object { return null; }
    }
    public class PreviewRenderUtility
    {
        public Camera camera; public Light[] lights;
        public GameObject InstantiatePrefabInScene(GameObject prefab) { return null; }
        public void BeginStaticPreview(Rect r) { }
        public void Render(bool allowScriptableRenderPipeline = false, bool updatefov = true) { }
        public Texture2D EndStaticPreview() { return null; }
        public void Cleanup() { }
    }
    namespace SceneManagement
    {
        public enum OpenSceneMode { Single }
        public sealed class EditorSceneManager
        {
            public static bool SaveCurrentModifiedScenesIfUserWantsTo() { return true; }
            public static UnityEngine.SceneManagement.Scene OpenScene(string scenePath, OpenSceneMode mode) { return new UnityEngine.SceneManagement.Scene(); }
        }
    }
}
